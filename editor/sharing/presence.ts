// Who else has the note open, and their cursors.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import * as Y from "yjs";
import { hostFacet, type Member } from "../contract";
import { element } from "../dom";
import { fromBase64, type Peer, TEXT, toBase64 } from "./protocol";
import type { Socket } from "./socket";

const ANNOUNCE_AFTER = 80;

const setCursors = StateEffect.define<DecorationSet>();

export const cursors = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (before, { effects, changes }) => effects.find((it) => it.is(setCursors))?.value ?? before.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

class Caret extends WidgetType {
  constructor(private readonly member: Member) {
    super();
  }

  eq({ member }: Caret): boolean {
    return this.member.id === member.id;
  }

  toDOM(): HTMLElement {
    const { name, color } = this.member;
    return element("span", { class: "md-caret", "data-name": name, "data-color": color, "aria-hidden": "true" });
  }
}

export class Presence {
  private readonly peers = new Map<number, Peer>();
  private me?: number;
  private timer?: number;

  constructor(
    private readonly view: EditorView,
    private readonly socket: Socket,
    private readonly doc: () => Y.Doc | undefined,
  ) {}

  get hasCompany(): boolean {
    return this.peers.size > 0;
  }

  take(peers: Peer[], me = this.me): void {
    this.me = me;
    const others = peers.filter(({ id }) => id !== me);
    for (const peer of others) {
      if (peer.user) this.peers.set(peer.id, peer);
      else this.peers.delete(peer.id);
    }
    if (others.length > 0) this.draw();
  }

  clear(): void {
    this.take([...this.peers.values()].map((peer) => ({ ...peer, user: null })));
  }

  draw(): void {
    const [host, doc] = [this.view.state.facet(hostFacet), this.doc()];
    const [peers, members] = [[...this.peers.values()], host.members()];
    host.present(peers.map(({ user }) => user!));
    const drawn = peers.flatMap(({ user, cursor }) => {
      const [member, [anchor, head]] = [members.find(({ id }) => id === user), doc ? places(cursor, doc) : []];
      if (!member || anchor === undefined || head === undefined) return [];
      const caret = Decoration.widget({ widget: new Caret(member), side: 1 }).range(head);
      const selected = Decoration.mark({ class: "md-selected", attributes: { "data-color": member.color } });
      return anchor === head ? [caret] : [caret, selected.range(Math.min(anchor, head), Math.max(anchor, head))];
    });
    this.view.dispatch({ effects: setCursors.of(Decoration.set(drawn, true)) });
  }

  announce(): void {
    this.timer ??= window.setTimeout(() => {
      this.timer = undefined;
      const [text, { state, root, contentDOM }] = [this.doc()?.getText(TEXT), this.view];
      if (!text) return;
      const place = (at: number) =>
        toBase64(Y.encodeRelativePosition(Y.createRelativePositionFromTypeIndex(text, at, -1)));
      const { anchor, head } = state.selection.main;
      this.socket.send(root.activeElement === contentDOM && !state.readOnly ? `${place(anchor)} ${place(head)}` : "");
    }, ANNOUNCE_AFTER);
  }

  destroy(): void {
    clearTimeout(this.timer);
  }
}

/** The room passes on whatever an editor has sent. */
function places(cursor: string, doc: Y.Doc): (number | undefined)[] {
  try {
    const relative = cursor.split(" ").map((part) => Y.decodeRelativePosition(fromBase64(part)));
    return relative.map((it) => Y.createAbsolutePositionFromRelativePosition(it, doc)?.index);
  } catch {
    return [];
  }
}
