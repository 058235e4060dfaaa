// The note editor. It edits plain Markdown and knows nothing of saving or routes: the app does those, as its Host.

import { mount } from "./mount";

declare global {
  interface Window {
    sidelongEditor: { mount: typeof mount };
  }
}

window.sidelongEditor = { mount };
