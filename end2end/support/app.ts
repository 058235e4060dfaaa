// What a person does in the app, by the names that they see.

import { expect, type Locator, type Page } from "@playwright/test";

export const EMAIL = "owner@example.com";
export const PASSWORD = "correct horse";

export class App {
  readonly chat: Locator;
  readonly chips: Locator;
  readonly panel: Locator;
  readonly body: Locator;
  readonly saveState: Locator;
  readonly lastTurn: Locator;
  readonly toasts: Locator;

  constructor(readonly page: Page) {
    this.chat = page.getByRole("complementary");
    this.chips = this.chat.getByRole("list", { name: "Context" }).getByRole("listitem");
    this.panel = page.getByRole("region", { name: "Note", exact: true });
    this.body = this.panel.locator(".cm-content");
    this.saveState = page.locator(".save-state");
    this.lastTurn = this.chat.getByRole("article").last();
    this.toasts = page.locator(".toasts");
  }

  /** Follows the printed address and creates the admin, who has the example board. */
  async setUp(address: string): Promise<void> {
    await this.page.goto(address);
    await this.page.locator("[name=email]").fill(EMAIL);
    await this.page.locator("[name=password]").fill(PASSWORD);
    await this.page.keyboard.press("Enter");
    await this.ready();
  }

  async signIn(email = EMAIL, password = PASSWORD): Promise<void> {
    await this.page.getByLabel("Email").fill(email);
    await this.page.getByLabel("Password").fill(password);
    await this.page.getByRole("button", { name: "Sign in" }).click();
  }

  /** Loads a page afresh. */
  async visit(path: string): Promise<void> {
    await this.page.goto(new URL(path, this.page.url()).href);
    await this.ready();
  }

  async reload(): Promise<void> {
    await this.visit(this.page.url());
  }

  /** Waits until the page answers to clicks and keys. */
  async awake(): Promise<void> {
    await expect(this.page.locator(".shell:not([aria-busy])")).toBeAttached();
  }

  /** Waits for the assistant too, which takes the server, and for the code that comes late, with the toasts. */
  async ready(): Promise<void> {
    await expect(this.toasts).toBeAttached();
    await expect(this.page.locator(".message-box textarea")).toBeEnabled();
  }

  /** The same page, in a new tab. */
  async anotherTab(): Promise<App> {
    const other = new App(await this.page.context().newPage());
    await other.page.goto(this.page.url());
    await other.ready();
    return other;
  }

  /** Waits until the page could be left without a warning: the server has every edit but typing, or is out of reach. */
  async settled(): Promise<void> {
    const mayLeave = () => window.dispatchEvent(new Event("beforeunload", { cancelable: true }));
    await expect.poll(() => this.page.evaluate(mayLeave)).toBe(true);
  }

  /** Waits until the server has this Markdown for the open note, as its first HTML shows. */
  async expectText(markdown: string): Promise<void> {
    const stored = async () => {
      const html = await (await fetch(location.href)).text();
      return new DOMParser().parseFromString(html, "text/html").querySelector<HTMLTextAreaElement>(".plain")?.value;
    };
    await expect.poll(() => this.page.evaluate(stored)).toBe(markdown);
  }

  /** Holds back the next such request, until the function that this returns is called. */
  async holdBack(pattern: string): Promise<() => void> {
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    await this.page.route(pattern, (route) => released.then(() => route.continue()), { times: 1 });
    return release;
  }

  /** Follows a link in the sidebar. */
  async go(name: string): Promise<void> {
    const link = this.page.locator(".sidebar").getByRole("link", { name, exact: true, includeHidden: true });
    await link.waitFor({ state: "attached" });
    if (await this.page.locator(".sidebar-more:not([open])").getByText(name, { exact: true }).count())
      await this.more();
    await link.click();
  }

  /** Unfolds what the sidebar puts away. */
  async more(): Promise<void> {
    await this.page.locator(".sidebar-more summary").click();
  }

  column(name: string): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }

  titles(column: string): Locator {
    return this.column(column).locator(".card-title");
  }

  note(title: string): Locator {
    return this.page.getByRole("main").getByRole("link", { name: new RegExp(`^(Pinned ?)?${title}`) });
  }

  async open(title: string): Promise<void> {
    await this.note(title).click();
    await expect(this.panel.getByRole("textbox", { name: "Title" })).toHaveValue(title);
    await this.body.waitFor();
  }

  /** Picks from the open menu, and from each that follows. */
  async choose(...items: string[]): Promise<void> {
    for (const item of items)
      await this.page.getByRole("dialog").locator("li").getByText(item, { exact: true }).first().click();
  }

  /** Opens the menu of a note, a tag or a property. */
  async menu(name: string, ...items: string[]): Promise<void> {
    await this.page.getByRole("button", { name: `Options for ${name}`, exact: true }).click();
    await this.choose(...items);
  }

  async columnMenu(name: string, ...items: string[]): Promise<void> {
    await this.column(name).getByRole("button", { name: "Column options" }).click();
    await this.choose(...items);
  }

  async filter(...items: string[]): Promise<void> {
    await this.page.getByRole("button", { name: "Filter", exact: true }).click();
    await this.choose(...items);
  }

  /** Answers the open question. */
  async answer(value: string): Promise<void> {
    await this.page.locator("dialog form input").fill(value);
    await this.page.keyboard.press("Enter");
  }

  /** Fills in the open form by its labels, and sends it. */
  async fillIn(answers: Record<string, string>): Promise<void> {
    for (const [label, value] of Object.entries(answers))
      await this.page.getByLabel(label, { exact: true }).fill(value);
    await this.page.keyboard.press("Enter");
  }

  async press(name: string | RegExp): Promise<void> {
    await this.page.getByRole("button", { name, exact: true }).last().click();
  }

  /** Reads a link in the open sheet, and closes that. */
  async takeLink(name: string): Promise<string> {
    const link = await this.page.getByRole("dialog").getByRole("textbox", { name }).inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }

  async comment(text: string): Promise<void> {
    const field = this.panel.getByRole("textbox", { name: "Comment" });
    await field.fill(text);
    await this.panel.getByRole("button", { name: "Comment", exact: true }).click();
    await expect(field).toHaveValue("");
    await this.settled();
  }

  async addCard(column: string, title: string): Promise<void> {
    const field = this.column(column).getByRole("textbox", { name: "Card title" });
    await field.fill(title);
    await field.press("Enter");
  }

  async tag(title: string, tag: string): Promise<void> {
    await this.open(title);
    await this.panel.getByRole("button", { name: "Add a tag" }).click();
    await this.page.getByRole("dialog").getByRole("combobox").fill(tag);
    await this.page.keyboard.press("Enter");
    await this.page.keyboard.press("Escape");
    await this.settled();
    await this.page.keyboard.press("Escape");
  }

  /** Defines a property from the open note, and returns its field. */
  async addProperty(kind: string, name: string): Promise<Locator> {
    await this.panel.getByRole("button", { name: "Add a property" }).click();
    await this.choose(kind);
    await this.answer(name);
    return this.panel.getByLabel(name, { exact: true });
  }

  async send(message: string): Promise<void> {
    await this.chat.getByRole("textbox").fill(message);
    await this.chat.getByRole("textbox").press("Enter");
  }

  /** Sends a message and waits for its turn to end. */
  async ask(message: string, timeout?: number): Promise<void> {
    await expect(this.chat.locator("article[aria-busy=true]")).toHaveCount(0);
    const before = await this.chat.getByRole("article").count();
    await this.send(message);
    await expect(this.chat.getByRole("article").nth(before)).toHaveAttribute("aria-busy", "false", { timeout });
  }

  async paste(text: string, html?: string): Promise<void> {
    await this.body.evaluate(
      (body, { text, html }) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", text);
        if (html) clipboardData.setData("text/html", html);
        body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
      },
      { text, html },
    );
  }

  async dropFile(name: string, text: string, on = this.page.getByRole("main")): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([file.text], file.name));
        return transfer;
      },
      { name, text },
    );
    await on.dispatchEvent("dragover", { dataTransfer });
    await on.dispatchEvent("drop", { dataTransfer });
  }
}
