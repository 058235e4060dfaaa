import { expect, test } from "./support/test";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

test.beforeEach(async ({ app }) => {
  await app.open("Fix login bug");
  await app.body.clear();
});

test("Markdown is styled as it is typed, and tasks are ticked", async ({ app, page }) => {
  await page.keyboard.type("# Plan\nBe **bold**");
  await expect(app.body.locator(".cm-line")).toHaveText(["Plan", "Be **bold**"]);
  await page.keyboard.type("\n- [ ] Call\nWrite");
  await expect(app.body.getByText("bold", { exact: true })).toHaveCSS("font-weight", "600");
  await expect(app.body).not.toContainText("*");
  await app.body.getByRole("checkbox", { name: "Call" }).check();
  await page.keyboard.press("Tab");
  await page.keyboard.press("ControlOrMeta+Enter");
  await app.expectText("# Plan\nBe **bold**\n- [x] Call\n  - [x] Write");
});

test("the slash menu makes a table, which is edited cell by cell", async ({ app, page }) => {
  await page.keyboard.type("/tab");
  await page.getByRole("option", { name: "Table" }).click();
  for (const cell of ["Fruit", "Count", "Pears"]) {
    await page.keyboard.type(cell);
    await page.keyboard.press("Tab");
  }
  await app.body.blur();
  await expect(app.body.getByRole("columnheader")).toHaveText(["Fruit", "Count"]);
  await app.body.getByRole("cell").last().click();
  await page.keyboard.type("3");
  await app.expectText("| Fruit | Count |\n| --- | --- |\n| Pears | 3 |");
});

test("code is highlighted, at the end of a long note too", async ({ app, page }) => {
  await app.paste("## Part\n\n```\n# no heading\n\nin a fence\n```\n\n".repeat(2000));
  await page.keyboard.type("```rust\nlet half = 1 /");
  await expect(app.body.locator(".code-keyword")).toHaveText("let");
  await expect(app.body.locator(".md-heading").last()).toHaveText("Part");
  await expect(page.getByRole("listbox")).toBeHidden();
});

test("a link to a note is completed and followed, and Escape closes one thing at a time", async ({ app, page }) => {
  await page.keyboard.type("/");
  await expect(page.getByRole("listbox")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("listbox")).toBeHidden();
  await page.keyboard.press("Backspace");
  await page.keyboard.type("See [[release");
  // The offers for fewer letters take no click.
  const offers = page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)");
  await offers.getByRole("option", { name: "Write release notes" }).click();
  await page.keyboard.type(" first");
  await app.expectText("See [[Write release notes]] first");
  await app.body.getByRole("link", { name: "Write release notes" }).click();
  await expect(app.panel.getByRole("textbox", { name: "Title" })).toHaveValue("Write release notes");
  await app.body.press("Escape");
  await expect(app.panel).toBeHidden();
});

test("a pasted image is shown, and one from elsewhere is never loaded", async ({ app, page }) => {
  const requested: string[] = [];
  await page.route("**/outside.png", (route) => {
    requested.push(route.request().url());
    return route.abort();
  });
  await page.keyboard.insertText("![far](https://example.com/outside.png) ![near](/files/../outside.png)\n");
  await app.body.evaluate((body, pixel) => {
    const clipboardData = new DataTransfer();
    const bytes = Uint8Array.from(atob(pixel), (byte) => byte.charCodeAt(0));
    clipboardData.items.add(new File([bytes], "dot.png", { type: "image/png" }));
    body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, PIXEL);
  await expect(app.body.locator("img[src]")).toHaveJSProperty("naturalWidth", 1);
  await expect(app.body.getByRole("link")).toHaveText(["far"]);
  expect(requested).toEqual([]);
});

test("the Enter that confirms an input method's text does nothing else", async ({ app, page, context }) => {
  const browser = await context.newCDPSession(page);
  await page.keyboard.type("- [[");
  await expect(page.getByRole("listbox")).toBeVisible();
  await browser.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
  await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await browser.send("Input.insertText", { text: "日本" });
  await app.expectText("- [[日本");
});

test("Enter goes down a table and out of it, and a code block stays closed", async ({ app, page }) => {
  await page.keyboard.type("/tab");
  await page.getByRole("option", { name: "Table" }).click();
  await page.keyboard.type("Who");
  await page.keyboard.press("Tab");
  await page.keyboard.type("What\nMe\n\n```\none\n```\n```\ntwo");
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("After");
  await app.expectText("| Who | What |\n| --- | --- |\n| Me |  |\n\n```\none\n```\n```\ntwo\n```\nAfter");
});

test("text pasted from a page keeps its structure, and code from an editor its spaces", async ({ app, page }) => {
  const list = '<ul><li><a href="https://example.com/spec">the spec</a><ul><li>inner</li></ul></li></ul>';
  await app.paste("plain", `<h1>Head</h1>${list}<table><tr><td>A|B</td><td>C</td></tr></table><p>End</p>`);
  await page.keyboard.press("Enter");
  await app.paste("a  *b", "<div><span>a  *b</span></div>");
  await app.expectText(
    "# Head\n\n- [the spec](https://example.com/spec)\n    - inner\n\n| A\\|B | C |\n| --- | --- |\n\nEnd\na  *b",
  );
});
