// The page's one script. It runs before anything is drawn, and starts the WASM.

import * as device from "./device";
import { holdInput as hold, listenEarly } from "./early-input";
import { prepareForOffline } from "./offline";
import { assets, build, isShell, reloadIfUpgraded, reloadOnce, session } from "./page";
import { growTextAreas } from "./text-areas";

/** What wasm-bindgen makes of `src/lib.rs`. */
interface App {
  default(options: { module_or_path: Promise<Response> }): Promise<unknown>;
  start(texts: string): Promise<void>;
}

/** Leaves the line to the app's own first requests. */
const IDLE_MILLIS = 1_000;

/** The sign-in forms work without the WASM. */
const holdInput = session && !/^\/(join|reset|shared|sso)\//.test(location.pathname) ? hold : () => () => {};

Object.assign(window, { sidelongDevice: { ...device, holdInput, reloadIfUpgraded, reloadOnce, build: () => build } });
growTextAreas();
listenEarly();
void start();

async function start(): Promise<void> {
  const release = holdInput();
  try {
    const wasm = fetched("sidelong.wasm");
    const [app, texts] = await Promise.all([
      (import(`${assets}sidelong.js`) as Promise<App>).then(
        async (app) => (await app.default({ module_or_path: wasm }), app),
      ),
      fetched(`text/${document.documentElement.lang}.txt`).then((response) => response.text()),
      wasm,
      new Promise((parsed) => addEventListener("DOMContentLoaded", parsed)),
    ]);
    await app.start(texts);
  } finally {
    release();
  }
  // None of this is worth an error: it is tried again with the next page.
  device.keepReplicas().catch(() => {});
  if (session && !isShell) setTimeout(() => void prepareForOffline().catch(() => {}), IDLE_MILLIS);
}

async function fetched(name: string): Promise<Response> {
  const response = await fetch(assets + name);
  // The server was upgraded since it drew this page.
  if (response.status === 404) reloadOnce();
  if (!response.ok) throw new Error(`${name} could not be fetched`);
  return response;
}
