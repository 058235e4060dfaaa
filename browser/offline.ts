// Stores this build's files and an empty page, from which the service worker starts the app without a network.

import { SHELL, SHELL_CACHE } from "./database";
import { isSignedOut } from "./device";
import { assets, build, session } from "./page";

export async function prepareForOffline(): Promise<void> {
  // Over plain http there is no service worker.
  const { serviceWorker } = navigator as Partial<Navigator>;
  if (!(await serviceWorker?.register("/service-worker.js"))) return;
  const cache = await caches.open(build);
  const list = await stored(cache, `${assets}files.json`);
  const names = [...((await list.json()) as string[]), `text/${document.documentElement.lang}.txt`];
  for (const name of names) await stored(cache, assets + name);

  // Last, so that the page never names a file that is not here. A proxy's own page is never taken for ours.
  const shell = await fetch(`${SHELL}?workspace=${session?.workspace}`, { redirect: "error" });
  if (shell.headers.get("x-sidelong-build") !== build || isSignedOut()) return;
  await (await caches.open(SHELL_CACHE)).put(SHELL, shell);
  if (isSignedOut()) return void (await caches.delete(SHELL_CACHE));
  for (const name of await caches.keys()) if (name !== build && name !== SHELL_CACHE) await caches.delete(name);
}

async function stored(cache: Cache, url: string): Promise<Response> {
  const held = await cache.match(url, { ignoreVary: true });
  if (held) return held;
  const response = await fetch(url, { redirect: "error" });
  if (response.headers.get("x-sidelong-build") !== build) throw new Error(`${url} is not of this build`);
  await cache.put(url, response.clone());
  return response;
}
