// Read from the lines, because the syntax tree covers only what is near the screen.

import type { Text } from "@codemirror/state";

export interface Heading {
  from: number;
  level: number;
  title: string;
}

const known = new WeakMap<Text, Heading[]>();

export function headingsOf(doc: Text): Heading[] {
  if (known.has(doc)) return known.get(doc)!;
  const found: Heading[] = [];
  let [from, fence] = [0, ""];
  for (const line of doc.iterLines()) {
    const mark = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (mark) fence = fence ? (mark.startsWith(fence) ? "" : fence) : mark;
    const [, hashes, title] = (!fence && /^(#{1,6}) (.*\S)/.exec(line)) || [];
    if (title) found.push({ from, level: hashes.length, title: title.replace(/[*`[\]]|~~|==/g, "").trim() });
    from += line.length + 1;
  }
  known.set(doc, found);
  return found;
}
