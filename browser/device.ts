// What the WASM asks of the device: storage, locks and sending. `src/platform/device.rs` is the other half.

import { database, type Share, SHELL_CACHE, STORES, under } from "./database";
import { session } from "./page";

const SEND_WITHIN_MILLIS = 60_000;

type Message = { user: string; key: string; json?: string } | "signed out";

const user = session?.user ?? "";
const scope = `${user}/${session?.workspace}`;
const channel = new BroadcastChannel("sidelong");
/** Both are missing over plain http. */
const { locks } = navigator as Partial<Navigator>;
const { caches } = globalThis as Partial<typeof globalThis>;

/** Once the device has been cleared, this page stores no more of what it holds. */
let cleared: "replica" | "all" | undefined;

export const isSignedOut = (): boolean => cleared === "all";

channel.addEventListener("message", ({ data }: MessageEvent<Message>) => {
  if (data !== "signed out" || !session) return;
  cleared = "all";
  document.body.hidden = true;
  location.replace("/login");
});

// The outbox

export const entries = async (): Promise<string[]> => (await database()).getAll("outbox", under(user));

export const entry = async (key: string): Promise<string | undefined> =>
  (await database()).get("outbox", `${user}/${key}`);

/** Without `json` it removes the entry. Other tabs are told. */
export async function setEntry(key: string, json?: string): Promise<void> {
  if (isSignedOut()) return;
  channel.postMessage({ user, key, json } satisfies Message);
  const transaction = (await database()).transaction(["outbox", "files"], "readwrite", { durability: "strict" });
  const [outbox, files, id] = [transaction.objectStore("outbox"), transaction.objectStore("files"), `${user}/${key}`];
  await Promise.all([...(json ? [outbox.put(json, id)] : [outbox.delete(id), files.delete(id)]), transaction.done]);
}

export function onEntry(hear: (key: string, json?: string) => void): void {
  channel.addEventListener("message", ({ data }: MessageEvent<Message>) => {
    if (data !== "signed out" && data.user === user) hear(data.key, data.json);
  });
}

export const keepFile = async (key: string, file: Blob): Promise<unknown> =>
  (await database()).put("files", file, `${user}/${key}`);

/** Resolves to the status and the body. The status is 0 for a redirect, which only a proxy's sign-in gives. */
export async function post(url: string, json: string | undefined, key: string): Promise<[number, string]> {
  const response = await fetch(url, {
    method: "POST",
    redirect: "manual",
    ...(json
      ? { body: json, headers: { "content-type": "application/json" }, signal: timeLimit(json.length) }
      : { body: await (await database()).get("files", `${user}/${key}`) }),
  });
  return [response.status, await response.text()];
}

/** Allows for a line of 10 KB a second. */
const timeLimit = (bytes: number): AbortSignal => AbortSignal.timeout(SEND_WITHIN_MILLIS + Math.round(bytes / 10));

// Locks. Without them two tabs may send the same edit, which its idempotency key makes harmless.

/** Resolves to the function that releases it. */
export function lock(name: string): Promise<() => void> {
  return new Promise((granted) => {
    if (!locks) return granted(() => {});
    void locks.request(`${user}/${name}`, () => new Promise<void>((release) => granted(release)));
  });
}

/** Resolves when another tab adds a key to local storage. Never without locks, since its closing could not be awaited. */
export function newInStorage(): Promise<void> {
  const done = new AbortController();
  return new Promise<void>((resolve) =>
    addEventListener("storage", ({ oldValue }) => locks && oldValue === null && resolve(), { signal: done.signal }),
  ).then(() => done.abort());
}

// The replica

export const records = async (): Promise<string[]> => (await database()).getAll("replica", under(scope));

/** An empty JSON removes its record. The entries that these records show go in the same transaction. */
export async function saveRecords(names: string[], jsons: string[], confirmed: string[]): Promise<void> {
  const db = await database();
  if (cleared) return;
  const transaction = db.transaction(["replica", "outbox", "files"], "readwrite");
  const replica = transaction.objectStore("replica");
  await Promise.all([
    ...names.map((name, at) =>
      jsons[at] ? replica.put(jsons[at], `${scope}/${name}`) : replica.delete(`${scope}/${name}`),
    ),
    ...confirmed.map((key) => transaction.objectStore("outbox").delete(`${user}/${key}`)),
    ...confirmed.map((key) => transaction.objectStore("files").delete(`${user}/${key}`)),
    transaction.done,
  ]);
}

/** Removes the replicas of all but these workspaces of this person, or of other people without `workspaces`. */
export async function keepReplicas(workspaces?: string[]): Promise<void> {
  if (workspaces && !workspaces.includes(session?.workspace ?? "")) cleared ??= "replica";
  const kept = workspaces?.map((workspace) => `${user}/${workspace}/`) ?? (session ? [`${user}/`] : []);
  const { store, done } = (await database()).transaction("replica", "readwrite");
  const others = (await store.getAllKeys()).filter((key) => !kept.some((prefix) => key.startsWith(prefix)));
  await Promise.all([...others.map((key) => store.delete(key)), done]);
  if (others.length > 0) await caches?.delete(SHELL_CACHE);
}

/** Removes all that the app has stored, and takes every other tab to the sign-in page. */
export async function signOut(): Promise<void> {
  cleared = "all";
  channel.postMessage("signed out" satisfies Message);
  for (const key of Object.keys(localStorage)) if (key.startsWith(user)) localStorage.removeItem(key);
  await caches?.delete(SHELL_CACHE);
  const db = await database();
  // Somebody else's unsent edits stay, for when they sign in again.
  await Promise.all(
    STORES.map((name) => (["outbox", "files"].includes(name) ? db.delete(name, under(user)) : db.clear(name))),
  );
}

// Shares

export async function latestShare(): Promise<(Share & { id: number }) | undefined> {
  const latest = await (await database()).transaction("shares").store.openCursor(null, "prev");
  return latest ? { ...latest.value, id: latest.key } : undefined;
}

export const hasShare = async (id: number): Promise<boolean> => (await (await database()).count("shares", id)) > 0;

export const removeShare = async (id: number): Promise<void> => (await database()).delete("shares", id);

/** Subscribes this browser to push messages from the server that has this key. Returns where and how to send them, as JSON. */
export async function subscribe(applicationServerKey: string): Promise<string> {
  const { pushManager } = (await navigator.serviceWorker.getRegistration())!;
  const { endpoint, keys } = (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey })).toJSON();
  return JSON.stringify({ endpoint, ...keys });
}
