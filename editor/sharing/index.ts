// Keeps the editor's text and the note's Yjs document the same. Until it has joined, the app saves the text whole.
//
// Others' changes stay out of the editor's history, so Ctrl-Z takes back only one's own typing.

import type { ChangeSet, ChangeSpec } from "@codemirror/state";
import { type EditorView, type PluginValue, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import * as Y from "yjs";
import { type Host, hostFacet } from "../contract";
import { changesBetween, isByUser, takeOutsideChanges, wholeText, withLineFeeds } from "../text";
import { flash, flashes } from "./flashes";
import { cursors, Presence } from "./presence";
import { type News, TEXT, toBase64 } from "./protocol";
import { Socket } from "./socket";

/** A change beside the letters that an input method is composing would end that, so it waits. Phones leave a word open for ever. */
const COMPOSING_FOR = 5_000;

class Session implements PluginValue {
  composedAt = 0;
  private readonly host: Host;
  private readonly socket: Socket;
  private readonly presence: Presence;
  private doc?: Y.Doc;
  private epoch = "";
  /** Our updates that the room has not confirmed, the oldest first. */
  private unstored: Uint8Array[] = [];
  private isConnected = false;
  /** What the app's version was on connecting, and the epoch that the room has named since. */
  private opening: { version?: number; epoch?: string } = {};

  constructor(private readonly view: EditorView) {
    this.host = view.state.facet(hostFacet);
    this.socket = new Socket({
      address: () => {
        this.opening = { version: this.host.versionToJoin() };
        return this.doc || this.opening.version !== undefined ? this.host.roomAddress() : undefined;
      },
      isBusy: () => view.compositionStarted && Date.now() - this.composedAt < COMPOSING_FOR,
      news: (news) => this.hear(news),
      update: (update, isOutside) => (this.isConnected ? this.receive(update, isOutside) : this.begin(update)),
      closed: (isRefusal) => {
        this.isConnected = false;
        this.presence.clear();
        if (isRefusal) this.host.unlink();
        if (!this.host.setConnected(false)) this.doc = undefined;
      },
    });
    this.presence = new Presence(view, this.socket, () => (this.isConnected ? this.doc : undefined));
  }

  update({ transactions, selectionSet, focusChanged }: ViewUpdate): void {
    const typed = transactions.filter(isByUser);
    if (this.doc) for (const { changes } of typed) this.write(this.doc, changes);
    if (typed.length > 0) this.report();
    if (typed.length > 0 || selectionSet || focusChanged) this.presence.announce();
  }

  /** The app has given the editor another text. */
  leave(): void {
    if (!this.doc) return;
    this.doc = undefined;
    this.isConnected = false;
    queueMicrotask(() => this.socket.restart());
  }

  destroy(): void {
    this.socket.destroy();
    this.presence.destroy();
    this.host.unlink();
  }

  private hear({ epoch, me, peers, stored }: News): void {
    if (epoch) this.opening.epoch = epoch;
    if (peers) this.presence.take(peers, me);
    if (stored && this.unstored.shift() && this.unstored.length === 0) this.host.allStored(this.presence.hasCompany);
  }

  /** Each connection starts from the room's whole state, so nothing that the server has lost lives on here. */
  private begin(state: Uint8Array): void {
    const [fresh, { version, epoch = "" }] = [new Y.Doc(), this.opening];
    Y.applyUpdate(fresh, state);
    const isBack = this.doc !== undefined;
    if (isBack ? !this.resume(fresh, epoch) : version === undefined || version !== this.host.versionToJoin())
      return this.socket.restart(isBack);
    [this.doc, this.epoch, this.isConnected] = [fresh, epoch, true];
    const [mine, theirs] = [this.view.state.field(wholeText), fresh.getText(TEXT).toJSON()];
    if (isBack) {
      this.show(changesBetween(mine, theirs));
      for (const update of this.unstored) this.socket.send(update);
    } else {
      // What was typed before joining moves past what others have typed meanwhile.
      const base = withLineFeeds(this.host.join(epoch));
      const [own, others] = [changesBetween(base, mine), changesBetween(base, theirs)];
      this.unstored = [];
      this.show(others.map(own, true));
      if (!own.empty) {
        this.write(fresh, own.map(others));
        this.report();
      }
    }
    this.presence.announce();
    this.presence.draw();
  }

  private resume(fresh: Y.Doc, epoch: string): boolean {
    if (epoch !== this.epoch) return false;
    for (const update of this.unstored) Y.applyUpdate(fresh, update);
    return !fresh.store.pendingStructs && !fresh.store.pendingDs && this.host.setConnected(true);
  }

  private receive(update: Uint8Array, isOutside: boolean): void {
    const [doc, changes] = [this.doc!, [] as ChangeSpec[]];
    const collect = ({ delta }: Y.YTextEvent) => {
      let at = 0;
      for (const { retain = 0, delete: removed = 0, insert } of delta) {
        if (removed || insert) changes.push({ from: at, to: at + removed, insert: insert as string | undefined });
        at += retain + removed;
      }
    };
    doc.getText(TEXT).observe(collect);
    Y.applyUpdate(doc, update);
    doc.getText(TEXT).unobserve(collect);
    const set = this.view.state.changes(changes);
    this.show(set);
    if (isOutside) flash(this.view, set);
  }

  private show(changes: ChangeSet): void {
    if (changes.empty) return;
    takeOutsideChanges(this.view, changes);
    if (!this.host.othersTyped(this.view.state.field(wholeText))) this.leave();
  }

  private write(doc: Y.Doc, changes: ChangeSet): void {
    doc.once("update", (update: Uint8Array) => {
      if (this.isConnected) this.socket.send(update);
      this.unstored = this.isConnected ? [...this.unstored, update] : [Y.mergeUpdates([...this.unstored, update])];
    });
    doc.transact(() =>
      changes.iterChanges((from, to, at, _, inserted) => {
        doc.getText(TEXT).delete(at, to - from);
        doc.getText(TEXT).insert(at, inserted.toString().replaceAll("\0", "\ufffd"));
      }),
    );
  }

  private report(): void {
    const text = this.view.state.field(wholeText);
    if (!this.doc) this.host.changed(text);
    else if (!this.host.typed(text, toBase64(Y.mergeUpdates(this.unstored)))) this.leave();
  }
}

const session = ViewPlugin.fromClass(Session, {
  eventObservers: {
    compositionupdate() {
      this.composedAt = Date.now();
    },
  },
});

export const sharing = [session, cursors, flashes];

export function stopSharing(view: EditorView): void {
  view.plugin(session)?.leave();
}
