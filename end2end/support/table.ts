// What a person does in a table, and files to fill one from.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { EMAIL } from "./app";
import type { Server } from "./server";

export class Grid {
  readonly grid: Locator;
  readonly headings: Locator;
  readonly titles: Locator;
  readonly totals: Locator;

  constructor(readonly page: Page) {
    this.grid = page.getByRole("grid");
    this.headings = this.grid.getByRole("columnheader");
    this.titles = this.grid.locator("tbody a");
    this.totals = this.grid.locator("tfoot");
  }

  /** The cells under a heading, from the top. */
  async column(name: string): Promise<Locator> {
    await this.headings.getByRole("button", { name, exact: true }).waitFor();
    const place = (await this.headings.allTextContents()).map((text) => text.trim()).indexOf(name);
    return this.grid.locator(`tr[data-note] > :nth-child(${place + 1})`);
  }

  /** Puts the cursor on a cell. */
  async select(name: string, row: number, extend = false): Promise<void> {
    const position = { x: 4, y: 4 };
    await (await this.column(name)).nth(row).click({ position, modifiers: extend ? ["Shift"] : [] });
  }

  async paste(text: string): Promise<void> {
    await this.grid.evaluate((grid, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      grid.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
  }

  async menu(name: string): Promise<void> {
    await this.page.getByRole("button", { name: `Column ${name}`, exact: true }).click();
  }
}

/** Returns the address of the page that shows what came in. */
export function importPath(server: Server, path: string, ...options: string[]): string {
  const { output } = server.command(["import", path, "--user", EMAIL, "--time-zone", "UTC", ...options]);
  const address = / at (\/\S+)/.exec(output);
  if (!address) throw new Error(output);
  return address[1];
}

export function importTable(server: Server, name: string, csv: string): string {
  const file = join(server.dataDir, `${name}.csv`);
  writeFileSync(file, csv);
  return importPath(server, file);
}
