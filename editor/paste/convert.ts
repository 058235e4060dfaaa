// Each step rewrites one kind of thing into the few elements that `writer.ts` knows.

import { isFromEditor, rewriteCode } from "./code";
import { rewriteInline } from "./inline";
import { rewriteLists } from "./lists";
import { rewriteMath } from "./math";
import { rewriteMedia } from "./media";
import { parse, tidy } from "./page";
import { rewriteScripts } from "./scripts";
import { rewriteTables, unwrapLayout } from "./tables";
import { write, writeCell } from "./writer";

export interface Converted {
  /** With a mark at each picture's place, for `takePictures`. */
  markdown: string;
  pictures: File[];
}

/** Without any of these, the clipboard's plain text says as much. */
const STRUCTURE = "a, h1, h2, h3, h4, h5, h6, li, blockquote, hr, strong, em, del, [data-markdown]";
/** Not counting embedded pictures. */
const LONGEST_HTML = 2_000_000;

/** Nothing if the plain text should be pasted instead. */
export function convert(html: string, inCell: boolean): Converted | undefined {
  if (!html || html.replace(/;base64,[\w+/=]+/g, "").length > LONGEST_HTML) return;
  const body = parse(html);
  if (isFromEditor(body)) return;
  const hasTable = body.querySelector("table") !== null;
  if (inCell && body.querySelector("td + td, th + th, th + td, tr + tr")) return;
  rewriteMath(body);
  tidy(body);
  rewriteLists(body);
  const pictures = rewriteMedia(body);
  const hasScripts = rewriteScripts(body);
  unwrapLayout(body);
  const root = body.ownerDocument.createElement(inCell ? "td" : "div");
  root.append(body);
  rewriteCode(root);
  rewriteInline(body);
  if (!hasTable && !hasScripts && !body.querySelector(STRUCTURE)) return;
  if (!rewriteTables(body)) return;
  const markdown = inCell ? writeCell(root) : write(root);
  return markdown ? { markdown, pictures } : undefined;
}
