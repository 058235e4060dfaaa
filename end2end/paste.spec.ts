import type { App } from "./support/app";
import { expect, test } from "./support/test";

const PIXEL =
  "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const lines = (...each: string[]) => each.join("\n");
const table = (...rows: string[]) => `<table>${rows.map((row) => `<tr>${row}</tr>`).join("")}</table>`;
const span = (style: string, html: string) => `<span style="${style}">${html}</span>`;
const wordItem = (level: number, marker: string, text: string) =>
  `<p style="mso-list:l0 level${level} lfo1"><![if !supportLists]>${span("mso-list:Ignore", `${marker}&nbsp; `)}<![endif]>${text}</p>`;

/** The clipboard's plain text is always "plain". */
const CASES: Record<string, [html: string, markdown: string]> = {
  "merged cells": [
    table("<th>A<th>B<th>C", "<td rowspan=2 colspan=2>big<td>1", "<td>2", "<td rowspan=0>x<td>3<td>4", "<td>5"),
    lines("| A | B | C |", "| --- | --- | --- |", "| big | ← | 1 |", "| ↑ | ← | 2 |", "| x | 3 | 4 |", "| ↑ | 5 |  |"),
  ],
  "a caption, and no header": [
    "<table><caption>Stock</caption><tr><td>Pears<td align=right>3<tr><td>Figs<td align=right>12</table>",
    lines("Stock", "", "|  |  |", "| --- | ---: |", "| Pears | 3 |", "| Figs | 12 |"),
  ],
  "Excel's classes and overflowing text": [
    "<style><!-- .xl1 {font-weight:700} .xl2 {text-decoration:line-through} --></style>" +
      table(
        "<td class=xl1>Was<td class=xl1>Is",
        "<td class=xl2>5<td>4",
        "<td colspan=2 style='mso-ignore:colspan'>Long",
      ),
    lines("| Was | Is |", "| --- | --- |", "| ~~5~~ | 4 |", "| Long |  |"),
  ],
  "blocks in cells": [
    table(
      "<th>a<br>b<th><code>x|y</code> <code>p\\|q</code>",
      `<td><ul><li>one<li><input type=checkbox checked>two</ul><td>${table("<td>1<td>2", "<td>3|<td>4")}`,
    ),
    lines("| a; b | `x\\|y` `p\\`\\|`q` |", "| --- | --- |", "| • one; ☑ two | (1 \\| 2) (3\\| \\| 4) |"),
  ],
  "cells without their table": ["<tr><td>1</td><td>2</td></tr>", "| 1 | 2 |\n| --- | --- |"],
  "one column": [table("<td>1", "<td>2"), "1\n2"],
  "superscripts and subscripts": [
    "10<sup>6</sup> H<sub>2</sub>O 2<sup>-n</sup> 3<sup>1</sup><sup>.5</sup> e<sup>x<sup>2</sup></sup> V<sub>DD</sub>",
    "10⁶ H₂O 2⁻ⁿ 3^(1.5) e^(x²) V\\_(DD)",
  ],
  "Google Docs' styles": [
    `<b style="font-weight:normal"><p>m${span("vertical-align:super", "2")} ${span("text-decoration:line-through", "old ")}` +
      `${span("font-weight:700", "bo")}${span("font-weight:700", "ld")} ${span("font-style:italic", "it")} ` +
      `${span("font-family:'Courier New';white-space:pre-wrap", "a  b")}</p></b>`,
    "m² ~~old~~ **bold** *it* `a  b`",
  ],
  "marks around blocks, and beside letters": [
    "<del><p>one</p><p>two</p></del><p><b>Note:</b>this</p>",
    "~~one~~\n\n~~two~~\n\n**Note:\u2060**this",
  ],
  "text that looks like Markdown": [
    "<p><i>x</i> ~5~ &lt;b&gt; &amp;lt; a_b https://example.com/~a_<i></i>b<br>1) no<br><br># no</p><h2>C<br>#</h2>",
    "*x* \\~5\\~ \\<b> \\&lt; a_b https://example.com/~a_b\n1\\) no\n\n\\# no\n\n## C \\#",
  ],
  "Wikipedia's links and citations": [
    'See!<a href="https://example.com/A_(b)">A</a><sup><a href="#cite">[1]</a></sup><span style="display:none">key</span>',
    "See\\![A](https://example.com/A_%28b%29)\\[1\\]",
  ],
  "inline code": [
    "<p><code>a  b&nbsp;c</code>, <code>`x`</code>, <code> y </code>, <code> </code>, <kbd>*</kbd></p>",
    "`a  b c`, `` `x` ``, `  y  `, ` `, `*`",
  ],
  "code blocks": [
    '<div class="highlight-source-yaml"><pre>-   a\n\n\n1.  b<br>&nbsp; ```\n</pre></div><pre><div>c</div><div>\td</div></pre>',
    lines("````yaml", "-   a", "", "", "1.  b", "  ```", "````", "", "```", "c", "\td", "```"),
  ],
  "code in an item": ["<ul><li><pre>a\n  b</pre></li></ul>", lines("- ```", "  a", "    b", "  ```")],
  "an editor's colours": [
    `<div style="font-family:monospace;white-space:pre">${span("font-style:italic", "x")}</div>`,
    "plain",
  ],
  tasks: [
    "<ul><li><p><input type=checkbox checked> GitHub</p></li><li>[ ]  Notion</li>" +
      `<li role=checkbox aria-checked=true><img src="${PIXEL}"><p>Docs</p></li><ul><li><p>inner</p></li></ul></ul>`,
    lines("- [x] GitHub", "- [ ] Notion", "- [x] Docs", "    - inner"),
  ],
  numbers: [
    "<ol start=99><li>a<li><li>c<ol start=3><li>d</ol></ol><ol><li>again</ol>",
    lines("99. a", "100. ", "101. c", "", "     3. d", "", "1) again"),
  ],
  "labels that Markdown cannot count": [
    "<ol reversed><li>a<li>b</ol><hr><ol type=I start=4><li>c</ol>",
    lines("- 2\\. a", "- 1\\. b", "", "---", "", "- IV. c"),
  ],
  "Word's lists": [
    wordItem(1, "2.", "Two") + wordItem(2, "o", "Inner") + wordItem(1, "3.", "Three"),
    lines("2. Two", "    - Inner", "3. Three"),
  ],
  "lists of Word on the web": [
    "<div><ol><li data-aria-level=1>a</ol></div><div><ul><li data-aria-level=2>b</ul></div>" +
      "<div><ol start=2><li data-aria-level=1>c</ol></div>",
    lines("1. a", "    - b", "", "2. c"),
  ],
  "words out of a code block": ["<pre>a  *b*</pre>", "`a  *b*`"],
  "definitions and details": [
    "<dl><dt>Term<dd>Meaning</dl><details><summary>More</summary>Folded <q>words</q></details>",
    "**Term**\n\nMeaning\n\n**More**\n\nFolded “words”",
  ],
  formulas: [
    '<span class=mwe-math-element><span style="display:none"><math alttext="{\\displaystyle a^{2}}"></math></span>' +
      '<img src="https://example.com/a.svg"></span> and <math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>',
    "$a^{2}$ and `(1/(x^2))`",
  ],
  "pictures that cannot be uploaded": [
    '<figure><img src="https://example.com/a.png" alt="Far"><figcaption>Seen</figcaption></figure>' +
      '<p><img src="file:///C:/clip.png"> <img src="data:image/png;base64,?" alt="Broken"> <img src="e.png" alt="🎉"></p>',
    "![Far](https://example.com/a.png)\n\nSeen\n\n\\[clip.png\\] \\[Broken\\] 🎉",
  ],
};

/** The editor copies its source, whatever it shows. */
async function source(app: App): Promise<string> {
  await app.body.press("ControlOrMeta+a");
  return app.body.evaluate((body) => {
    const clipboardData = new DataTransfer();
    body.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true }));
    return clipboardData.getData("text/plain");
  });
}

async function start(app: App, text = ""): Promise<void> {
  await app.body.press("ControlOrMeta+a");
  await app.body.press("Backspace");
  if (text) await app.paste(text);
}

test.beforeEach(({ app }) => app.open("Fix login bug"));

test("pasted HTML keeps its meaning as Markdown", async ({ app }) => {
  for (const [name, [html, markdown]] of Object.entries(CASES)) {
    await start(app);
    await app.paste("plain", html);
    expect.soft(await source(app), name).toBe(markdown);
  }

  const surroundings: [before: string, html: string, markdown: string][] = [
    ["Words", table("<th>A<th>B"), "Words\n\n| A | B |\n| --- | --- |"],
    ["> ", "<pre>a\n b</pre>", "> ```\n> a\n>  b\n> ```"],
    ["- a\n- ", "<ul><li>b<li>c</ul>", "- a\n- b\n- c"],
    ["| A |\n| --- |\n| 1", "0<sup>6</sup><br>a|b", "| A |\n| --- |\n| 10⁶; a\\|b"],
    ["```\n", "<b>bold</b>", "```\nplain"],
  ];
  for (const [before, html, markdown] of surroundings) {
    await start(app, before);
    await app.paste("plain", html);
    expect.soft(await source(app)).toBe(markdown);
  }

  await start(app);
  await app.body.evaluate((body) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "if a:\r\n    b");
    clipboardData.setData("vscode-editor-data", JSON.stringify({ version: 1, mode: "python" }));
    body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  expect(await source(app)).toBe("```python\nif a:\n    b\n```");
});

test("embedded pictures are attached in place, and the editor and the server draw the same", async ({
  app,
  visitor,
}) => {
  const picture = (name: string) => `<img src="${PIXEL}" alt="${name}">`;
  await start(app);
  await app.paste(
    "plain",
    `<p><b>Note:</b>see${picture("One")}${picture("Two")}<s>this</s></p>` +
      table(`<td rowspan=2>${picture("Three")}<td><code>a|b</code>`, "<td>10<sup>6</sup>") +
      "<p>End</p>",
  );
  await expect(app.body.getByRole("img")).toHaveCount(3);
  const cells = ["", "a|b", "↑", "10⁶"];
  await expect(app.body.getByRole("cell")).toHaveText(cells);
  await expect(app.body.locator(".md-strong")).toContainText("Note:");
  await expect(app.body.locator(".md-struck")).toHaveText("this");
  expect((await source(app)).replace(/\(\/files\/.*?\)/g, "")).toBe(
    lines(
      "**Note:\u2060**see ![One.png] ![Two.png] ~~this~~",
      "",
      "|  |  |",
      "| --- | --- |",
      "| ![Three.png] | `a\\|b` |",
      "| ↑ | 10⁶ |",
      "",
      "End",
    ),
  );

  await expect(app.saveState).toHaveText("Saved");
  await app.visit("/board");
  await app.press("Share this board");
  await app.press("Create a public link");
  const guest = await visitor(await app.takeLink("Public link"));
  await guest.note("Fix login bug").click();
  const prose = guest.page.locator(".prose");
  await expect(prose.locator("td")).toHaveText(cells);
  await expect(prose.locator("strong, del")).toContainText(["Note:", "this"]);
  await expect(prose.locator("td img")).toHaveJSProperty("naturalWidth", 1);
});
