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

  constructor(readonly page: Page) {
    this.chat = page.getByRole("complementary");
    this.chips = this.chat.getByRole("list", { name: "Context" }).getByRole("listitem");
    this.panel = page.getByRole("region", { name: "Note", exact: true });
    this.body = this.panel.getByRole("textbox", { name: "Text" });
    this.saveState = this.panel.getByRole("status");
    this.lastTurn = this.chat.getByRole("article").last();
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

  async ready(): Promise<void> {
    await expect(this.page.locator(".message-box textarea")).toBeEnabled();
  }

  /** Follows a link in the sidebar. */
  async go(name: string): Promise<void> {
    await this.page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
  }

  column(name: string): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }

  titles(column: string): Locator {
    return this.column(column).locator(".card-title");
  }

  note(title: string): Locator {
    return this.page.getByRole("main").getByRole("link", { name: title });
  }

  async open(title: string): Promise<void> {
    await this.note(title).click();
    await expect(this.panel.getByRole("textbox", { name: "Title" })).toHaveValue(title);
  }

  async addCard(column: string, title: string): Promise<void> {
    const field = this.column(column).getByRole("textbox", { name: "Card title" });
    await field.fill(title);
    await field.press("Enter");
  }

  async tag(title: string, tag: string): Promise<void> {
    await this.open(title);
    await this.panel.getByLabel("Add a tag").fill(tag);
    await this.page.keyboard.press("Enter");
    await expect(this.panel.getByRole("button", { name: `Remove ${tag}` })).toBeVisible();
    await this.page.keyboard.press("Escape");
  }

  async send(message: string): Promise<void> {
    await this.chat.getByRole("textbox").fill(message);
    await this.chat.getByRole("textbox").press("Enter");
  }

  /** Sends a message and waits for its turn to end. */
  async ask(message: string, timeout?: number): Promise<void> {
    const before = await this.chat.getByRole("article").count();
    await this.send(message);
    await expect(this.chat.getByRole("article").nth(before)).toHaveAttribute("aria-busy", "false", { timeout });
  }

  async dropFile(name: string, text: string): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([file.text], file.name));
        return transfer;
      },
      { name, text },
    );
    await this.page.getByRole("main").dispatchEvent("dragover", { dataTransfer });
    await this.page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  }
}
