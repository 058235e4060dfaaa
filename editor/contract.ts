// What the app and the editor ask of each other. The Rust side binds to these names.

import { Facet } from "@codemirror/state";

export interface Host extends Sharing {
  text: string;
  title(): string;
  members(): Member[];
  /** The headings of the note that a link's target names. */
  headings(target: string): Promise<string[]>;
  /** Sanitised HTML, or nothing if the target names no note and no saved view. */
  embed(target: string): Promise<string | undefined>;
  /** One for each line, which is read as quick add reads it. */
  makeCards(lines: string[]): { id: string; title: string }[];
  trashCards(ids: string[], areGone: boolean): void;
  /** Finishes it, or opens it again. */
  toggleCard(id: string): void;
  /** After every change made by the user outside the Yjs document, synchronously, with the whole text. */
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

/** Those that return a boolean say whether the app still takes the text from the Yjs document. */
export interface Sharing {
  /** Nothing while the server does not have the note. */
  roomAddress(): string | undefined;
  /** Nothing while the app has typing that must be saved first. */
  versionToJoin(): number | undefined;
  /** Returns the text that the unsaved typing began from. */
  join(epoch: string): string;
  unlink(): void;
  setConnected(isConnected: boolean): boolean;
  /** With all the updates that the room has not confirmed, in Base64. */
  typed(text: string, update: string): boolean;
  othersTyped(text: string): boolean;
  allStored(hasCompany: boolean): void;
  /** The ids of the people in the other editors. */
  present(users: string[]): void;
}

export interface Member {
  id: string;
  name: string;
  email: string;
  color: string;
}

export interface LinkedCard {
  id: string;
  title: string;
  /** Its column, assignees and due date, in words. */
  state: string;
  finished: boolean;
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
  /** The cards that the text links to. */
  setCards(cards: LinkedCard[]): void;
  print(): void;
  /** Takes the focus and, given UTF-16 offsets, sets the selection. */
  focus(anchor?: number, head?: number): void;
  /** Uploads and inserts at the cursor, or at the end if the editor never had the focus. */
  attach(files: FileList | File[]): void;
  pickFiles(): void;
  destroy(): void;
}

export const hostFacet = Facet.define<Host, Host>({ combine: (hosts) => hosts[0] });
