// The messages between an editor and its note's room on the server.
//
// The editor sends Yjs updates as binary messages, and its cursor as text. The room sends JSON, and updates after one byte
// that says where they come from. Its first update, after the welcome, is the whole state.

export const TEXT = "text";
/** A tool, an undo or a rename made the update, and nobody typed it. */
export const OUTSIDE = 1;
/** The room closes with this after an update that it refuses. */
export const REFUSED = 1008;

export interface Peer {
  id: number;
  /** Nobody, once they have left. */
  user: string | null;
  cursor: string;
}

export interface News {
  /** In the welcome. */
  epoch?: string;
  me?: number;
  /** Those that have changed. */
  peers?: Peer[];
  /** The oldest update that was not confirmed is stored. */
  stored?: boolean;
}

export const toBase64 = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (it) => String.fromCharCode(it)).join(""));
export const fromBase64 = (text: string): Uint8Array => Uint8Array.from(atob(text), (it) => it.charCodeAt(0));
