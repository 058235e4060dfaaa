// What the server says of this page.

const root = document.documentElement;

export const session = JSON.parse(root.dataset.here ?? "null") as { user: string; workspace: string } | null;

/** The folder of this build's files. */
export const assets = new URL(".", (document.currentScript as HTMLScriptElement).src).pathname;

export const build = assets.split("/").at(-2) ?? "";

/** The service worker served this page, with nothing in it, because the server did not answer. */
export const isShell = root.hasAttribute("data-shell");

const QUIET_MILLIS = 15_000;

/** Does nothing if the last such reload was just now, since that one did not help. */
export function reloadOnce(): void {
  if (Date.now() - Number(sessionStorage.getItem("reloaded-at")) < QUIET_MILLIS) return;
  sessionStorage.setItem("reloaded-at", String(Date.now()));
  location.reload();
}

export function reloadIfUpgraded(): void {
  fetch(`${assets}boot.js`, { method: "HEAD", cache: "no-store" }).then(
    ({ status }) => status === 404 && reloadOnce(),
    () => {},
  );
}
