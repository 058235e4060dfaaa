// What this browser keeps, in IndexedDB and in the cache. Pages and the service worker share it.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

/** What another app has handed to this one. */
export interface Share {
  title: string;
  text: string;
  files: File[];
}

interface Schema extends DBSchema {
  /** Edits, as JSON, under `user/key`. */
  outbox: { key: string; value: string };
  /** The files that edits are to upload, under the same keys. */
  files: { key: string; value: Blob };
  /** A copy of what the server has, as JSON, under `user/workspace/name`. */
  replica: { key: string; value: string };
  shares: { key: number; value: Share };
}

export const STORES = ["outbox", "files", "replica", "shares"] as const;

/** The cache that holds the empty page, and that page's address. */
export const [SHELL_CACHE, SHELL] = ["shell", "/shell"];

let opened: Promise<IDBPDatabase<Schema>> | undefined;

export function database(): Promise<IDBPDatabase<Schema>> {
  return (opened ??= openDB<Schema>("sidelong", 1, {
    upgrade: (db) => STORES.forEach((name) => db.createObjectStore(name, { autoIncrement: name === "shares" })),
    // A later build is waiting to change the schema.
    blocking: () => void opened?.then((db) => db.close()),
    terminated: () => (opened = undefined),
  }));
}

export const under = (prefix: string): IDBKeyRange => IDBKeyRange.bound(`${prefix}/`, `${prefix}0`, false, true);
