import type { Locator } from "@playwright/test";
import { expect, test } from "./support/test";

test("a card goes from new to Done by the keyboard alone", async ({ app, page }) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("c");
  await page.keyboard.type("Ship it\n");
  await press("Escape", "ArrowDown", "ArrowDown", "ArrowDown");
  await expect(app.note("Ship it")).toBeFocused();
  await press("t");
  await page.keyboard.type("now\n");
  await press("Escape", "Shift+ArrowUp", "Shift+ArrowRight");
  await expect(app.titles("In Progress")).toHaveText(["Review PR 42", "Ship it"]);
  await expect(app.note("Ship it")).toBeFocused();
  await press("m", "ArrowDown", "ArrowDown", "Enter", "Delete", "ControlOrMeta+z");
  await expect(page.getByText(/^Undone: “/)).toBeVisible();
  await app.reload();
  await expect(app.titles("Done")).toHaveText(["Plan Q4 roadmap", "Ship it"]);
  await expect(app.note("Ship it")).toContainText("now");
});

test("the command menu finds notes and commands, and letters rest while typing", async ({ app, page }) => {
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("ROADMAP");
  await expect(page.getByRole("option").first()).toContainText("Plan Q4 roadmap");
  await page.keyboard.press("Enter");
  await app.body.click();
  await page.keyboard.type("can? n/a");
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("pin\n");
  await expect(app.note("Plan Q4 roadmap").getByRole("img", { name: "Pinned" })).toBeAttached();
  await app.expectText("can? n/a");
  await page.keyboard.press("Escape");
  await expect(app.note("Plan Q4 roadmap")).toBeFocused();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
  await page.keyboard.press("Escape");
  await page.keyboard.press("/");
  await expect(page.getByRole("searchbox")).toBeFocused();
});

test("the Enter that confirms an input method's text submits nothing, in any field", async ({ app, page, context }) => {
  const browser = await context.newCDPSession(page);
  const enter = { key: "Enter", windowsVirtualKeyCode: 229 };
  const convert = async (field: Locator) => {
    await field.fill("");
    await browser.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
    await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
    await browser.send("Input.insertText", { text: "日本" });
    // Safari sends its Enter after the conversion has ended, and only the key code tells.
    await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", ...enter });
    await expect(field).toHaveValue("日本");
    await expect(field).toBeFocused();
  };
  await convert(app.column("Done").getByLabel("Card title"));
  await convert(page.getByLabel("Column name"));
  await convert(app.chat.getByRole("textbox"));
  await page.keyboard.press("ControlOrMeta+k");
  await convert(page.getByRole("combobox"));
  await page.keyboard.press("Escape");
  await app.open("Fix login bug");
  await app.panel.getByRole("button", { name: "Add a property" }).click();
  await app.choose("Text");
  await convert(page.getByRole("textbox", { name: "Property name" }));
  await browser.send("Input.dispatchKeyEvent", { type: "keyDown", text: "\r", ...enter });
  await app.answer("Place");
  await convert(app.panel.getByLabel("Title"));
  await convert(app.panel.getByLabel("Place", { exact: true }));
  await app.settled();
  await expect(page.locator(".card .badge")).toHaveCount(0);
  await expect(page.locator(".card")).toHaveCount(4);
  await expect(page.locator(".column")).toHaveCount(3);
  await expect(app.chat.getByRole("article")).toHaveCount(0);
});

test("the focus follows the panel in and back out", async ({ app, page }) => {
  await app.note("Write release notes").focus();
  await page.keyboard.press("Enter");
  await expect(app.panel).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(app.note("Write release notes")).toBeFocused();
});

test("Escape discards a column's new name and a half-typed tag, and Enter saves", async ({ app, page }) => {
  const rename = async (name: string, key: string) => {
    await app.columnMenu("Done", "Rename");
    await page.keyboard.type(name);
    await page.keyboard.press(key);
  };
  await rename("Oops", "Escape");
  await app.open("Fix login bug");
  await app.panel.getByRole("button", { name: "Add a tag" }).click();
  await page.keyboard.type("oops");
  await page.keyboard.press("Escape");
  await expect(app.panel.getByRole("button", { name: "Add a tag" })).toBeFocused();
  await page.keyboard.press("Escape");
  await rename("Shipped", "Enter");
  await expect(app.column("Shipped")).toBeVisible();
  await expect(page.getByText(/oops/i)).toHaveCount(0);
});

test("a new note takes typing before the server has answered", async ({ app, page }) => {
  await app.visit("/notes?cards=true");
  await expect(page.getByText("4 notes")).toBeVisible();
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/api/*", (route) => held.then(() => route.continue()));
  await page.getByRole("button", { name: "New note" }).click();
  await page.keyboard.type("A new idea");
  await expect(app.panel.getByLabel("Title")).toHaveValue("A new idea");
  release();
  await expect(app.note("A new idea")).toBeVisible();
  await expect(page.getByText("5 notes")).toBeVisible();
  await page.unrouteAll({ behavior: "wait" });
});
