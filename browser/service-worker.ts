// Serves the app when the network does not, takes what other apps share, and shows push messages. It is the same for every build: pages fill
// the caches that it reads.

import { database, SHELL, SHELL_CACHE } from "./database";

/** The part of a worker's types that the DOM's lack. */
interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(work: Promise<unknown>): void;
}

interface PushEvent extends FetchEvent {
  data: { json(): { title: string; body: string; path: string } };
  notification: Notification;
}
const worker = self as unknown as {
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void>; openWindow(url: string): Promise<unknown> };
  registration: ServiceWorkerRegistration;
};

const PAGES = /^\/(board(\/\w+)?|today|notes|trash|activity|organise|inbox|workspace|settings|admin)?$/;
const PATIENCE_MILLIS = 5_000;
const LONGEST_TITLE = 200;

addEventListener("install", () => void worker.skipWaiting());
addEventListener("activate", (event) => (event as FetchEvent).waitUntil(worker.clients.claim()));
addEventListener("fetch", (untyped) => {
  const event = untyped as FetchEvent;
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.method === "POST" && pathname === "/share") event.respondWith(takeShare(request));
  else if (request.method !== "GET") return;
  else if (pathname.startsWith("/assets/")) event.respondWith(file(request, pathname));
  else if (request.destination === "image" && pathname.startsWith("/files/"))
    event.respondWith(picture(request, pathname));
  else if (request.mode === "navigate" && PAGES.test(pathname)) event.respondWith(page(request, pathname));
});

addEventListener("push", (untyped) => {
  const event = untyped as PushEvent;
  const { title, body, path } = event.data.json();
  event.waitUntil(worker.registration.showNotification(title, { body, data: path }));
});
addEventListener("notificationclick", (untyped) => {
  const event = untyped as PushEvent;
  event.notification.close();
  event.waitUntil(worker.clients.openWindow(event.notification.data as string));
});

async function file(request: Request, path: string): Promise<Response> {
  const build = path.split("/")[2];
  const held = await caches.match(path, { cacheName: build, ignoreVary: true });
  if (held) return held;
  const response = await fetch(request);
  // Such as the editor's grammar for a language, which is fetched only when a note needs it.
  if (response.headers.get("x-sidelong-build") === build && (await caches.has(build))) {
    const copy = response.clone();
    void caches.open(build).then((cache) => cache.put(path, copy));
  }
  return response;
}

/** One that is still waiting to be uploaded comes from the outbox. */
async function picture(request: Request, path: string): Promise<Response> {
  const waiting = async () => {
    const db = await database();
    for (const key of await db.getAllKeys("files"))
      if ((await db.get("outbox", key))?.includes(`"${path.split("/")[2]}"`)) return db.get("files", key);
  };
  const file = await waiting().catch(() => undefined);
  return file ? new Response(file) : fetch(request);
}

/** The network comes first, so that a proxy's sign-in page shows. */
async function page(request: Request, path: string): Promise<Response> {
  const answer = fetch(request);
  const silence = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MILLIS));
  const response = await Promise.race([answer, silence]).catch(() => undefined);
  if (response && ![502, 503, 504].includes(response.status)) return response;
  const shell = await caches.match(SHELL, { cacheName: SHELL_CACHE, ignoreVary: true });
  return shell && path === "/" ? Response.redirect("/board") : (shell ?? answer);
}

/** Any site can post here, so the page asks before it makes a note of this. */
async function takeShare(request: Request): Promise<Response> {
  const form = await request.formData();
  const [title, text, url] = ["title", "text", "url"].map((name) => {
    const value = form.get(name);
    return typeof value === "string" ? value.trim() : "";
  });
  const files = form.getAll("files").filter((file): file is File => file instanceof File && file.size > 0);
  const body = [text, text.includes(url) ? "" : url].filter(Boolean).join("\n\n");
  const heading = [...(title || body.split("\n")[0] || files[0]?.name || "")].slice(0, LONGEST_TITLE).join("");
  const isAllInTitle = heading === body && !URL.canParse(body);
  if (heading) await (await database()).add("shares", { title: heading, text: isAllInTitle ? "" : body, files });
  return Response.redirect("/notes?shared", 303);
}
