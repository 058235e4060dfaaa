// Pictures, players and addresses.

import { all, create, verbatim } from "./nodes";
import { escape } from "./writer";

/** Parsed HTML never holds a null character. */
const PLACE = /\0(\d+)\0/g;
const EMOJI = /^(\p{Extended_Pictographic}|\p{Regional_Indicator})[\p{Extended_Pictographic}\p{Emoji_Component}]*$/u;
const LONGEST_NAME = 100;

/** As Markdown can hold it without escapes. Nothing for one that only works in the page that it came from. */
export function address(given?: string | null): string | undefined {
  const url = given?.trim().replace(/^\/\//, "https://");
  if (!url || /^(#|javascript:|data:|blob:)/i.test(url)) return;
  return url
    .replace(/[\s<>|\\`]/g, encodeURIComponent)
    .replaceAll("(", "%28")
    .replaceAll(")", "%29");
}

/** Returns the embedded pictures, and leaves a mark at the place of each. */
export function rewriteMedia(body: HTMLElement): File[] {
  for (const player of all(body, "iframe, video, audio, embed, object")) {
    const source = player.getAttribute("src") ?? player.getAttribute("data") ?? player.querySelector("source")?.src;
    if (!source || !address(source)) continue;
    const link = create(body, "a", player.title || source);
    link.setAttribute("href", source);
    player.replaceWith(create(body, "div", link));
  }
  const pictures: File[] = [];
  for (const image of all(body, "img")) {
    const source = image.getAttribute("src")?.trim() ?? "";
    const description = (image.getAttribute("alt") ?? "").replace(/\s+/g, " ").trim();
    const target = address(image.closest("a")?.getAttribute("href"));
    const name = description.replace(/[[\]\\`*<>|/]/g, "").slice(0, LONGEST_NAME);
    const file = decode(source, name);
    const place = (markdown: string) => {
      const made = verbatim(body, markdown);
      made.dataset.picture = "";
      return made;
    };
    if (EMOJI.test(description)) image.replaceWith(description);
    else if (file) {
      // The spaces keep the upload from starting a line of its own. Text stands in for what a name cannot say.
      const words = name === description && !target ? "" : description || file.name;
      image.replaceWith(" ", place(`\0${pictures.push(file) - 1}\0`), ` ${words}`);
    } else if (/^(https?:)?\/\/|^\/files\//i.test(source)) {
      // A picture from elsewhere is shown as a link, and links cannot nest.
      if (target) image.replaceWith(description || lastPart(source));
      else image.replaceWith(place(`![${escape(description)}](${address(source)})`));
    } else if (description || source) {
      // Word only names a file on the writer's disk, which a page cannot read.
      image.replaceWith(place(escape(`[${description || lastPart(source)}]`)));
    }
  }
  return pictures;
}

function lastPart(source: string): string {
  return (
    source
      .replace(/[?#;,][^]*/, "")
      .split(/[/\\]/)
      .findLast(Boolean) ?? ""
  );
}

function decode(source: string, name: string): File | undefined {
  const [head, type, subtype, parameters] = /^data:(\w+\/([\w-]+)[^;,]*)([^,]*),/i.exec(source) ?? [];
  if (!head) return;
  const data = source.slice(head.length);
  try {
    const bytes = /;base64$/i.test(parameters)
      ? Uint8Array.from(atob(decodeURIComponent(data)), (byte) => byte.charCodeAt(0))
      : decodeURIComponent(data);
    const ending = `.${subtype}`;
    return new File([bytes], name.endsWith(ending) ? name : (name || "image") + ending, { type });
  } catch {
    return undefined;
  }
}

/** Takes the marks out of the text, and says where they were. */
export function takePictures(text: string, pictures: File[]) {
  const places: { file: File; offset: number }[] = [];
  let removed = 0;
  const insert = text.replace(PLACE, (mark, index: string, at: number) => {
    places.push({ file: pictures[Number(index)], offset: at - removed });
    removed += mark.length;
    return "";
  });
  return { insert, places };
}
