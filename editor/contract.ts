// What the app and the editor ask of each other. The Rust side binds to these names.

import { Facet } from "@codemirror/state";

export interface Host {
  text: string;
  /** After every change made by the user, synchronously, with the whole text. Never for `setText`. */
  changed(text: string): void;
  /** Whenever the selected text changes, with its beginning. Empty for none, and on `destroy`. */
  selected(text: string): void;
  /** For `[[` completion, best first. An empty query gives recent notes. */
  findNotes(query: string): Promise<FoundNote[]>;
  /** The target is the trimmed part of `[[target|label]]` before the bar, or the id in a `note:` address. */
  openNote(target: string): void;
  /** Where to POST the file's bytes, or nothing if the app has refused it. A 200 answers `{ markdown }`. */
  uploadAddress(file: File): Promise<string | undefined>;
  /** For a file that arrived after `destroy`, with this editor's last text without it and with it. */
  insertedLate(before: string, after: string, markdown: string): void;
  /** Once for each upload that was sent, even after `destroy`. Status 0 means that no answer came. */
  uploadEnded(name: string, status: number, body: string): void;
}

export interface FoundNote {
  title: string;
  detail: string;
  /** What goes between the brackets. */
  link: string;
}

export interface Editor {
  /** Takes in text from elsewhere. The cursor, the scroll position and the undo history survive. */
  setText(text: string): void;
  setReadOnly(readOnly: boolean): void;
  /** Link targets that name no note, in any case. */
  setMissingLinks(targets: string[]): void;
  /** Takes the focus and, given UTF-16 offsets, sets the selection. */
  focus(anchor?: number, head?: number): void;
  /** Uploads and inserts at the cursor, or at the end if the editor never had the focus. */
  attach(files: FileList | File[]): void;
  pickFiles(): void;
  destroy(): void;
}

export const hostFacet = Facet.define<Host, Host>({ combine: (hosts) => hosts[0] });
