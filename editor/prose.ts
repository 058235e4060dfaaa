// For pages that show rendered Markdown and no editor.

import { finish } from "./rich/prose";

declare global {
  interface Window {
    sidelongProse: { finish(): void };
  }
}

window.sidelongProse = { finish: () => void finish(document) };
