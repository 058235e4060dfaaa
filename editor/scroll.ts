import type { TransactionSpec } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

/** Keeps the text being read in place. CodeMirror does so only while it has the focus and is not being scrolled. */
export function dispatchInPlace(view: EditorView, spec: TransactionSpec): void {
  const scroller = scrollerOf(view.dom);
  const hidden = scroller ? scroller.getBoundingClientRect().top - view.documentTop : 0;
  if (!scroller || hidden <= 0) return view.dispatch(spec);
  const first = view.lineBlockAtHeight(hidden);
  const top = view.documentTop + first.top;
  const transaction = view.state.update(spec);
  view.dispatch(transaction);
  const at = transaction.changes.mapPos(first.from, 1);
  // Scrolling brings in lines whose heights were only estimated, so it may take a few corrections.
  for (let round = 0; round < 4; round++) {
    measureNow(view);
    const drift = view.documentTop + view.lineBlockAt(at).top - top;
    if (Math.abs(drift) < 1) return;
    scroller.scrollTop += drift;
  }
}

function scrollerOf(inner: Element): Element | null {
  let outer = inner.parentElement;
  while (outer && outer.scrollTop === 0) outer = outer.parentElement;
  return outer;
}

/** Asking for a line by its height makes CodeMirror carry out a requested measurement before the next frame. */
function measureNow(view: EditorView): void {
  view.requestMeasure();
  view.lineBlockAtHeight(0);
}
