// Firefox and WebKit as their makers ship them, driven over WebDriver. Playwright drives only builds of its own.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect } from "@playwright/test";
import { Builder, By, type WebDriver, type WebElement } from "selenium-webdriver";
import { freePort } from "./ports";

const { SIDELONG_FIREFOX, SIDELONG_GECKODRIVER = "geckodriver" } = process.env;

export const ENGINES = {
  Firefox: {
    command: [SIDELONG_GECKODRIVER],
    capabilities: { browserName: "firefox", "moz:firefoxOptions": { binary: SIDELONG_FIREFOX, args: ["--headless"] } },
  },
  WebKit: {
    command: ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1100x24", "WebKitWebDriver"],
    capabilities: { browserName: "MiniBrowser" },
  },
};

export type Engine = keyof typeof ENGINES;

export class OtherBrowser {
  private constructor(readonly driver: WebDriver) {}

  static async run(engine: Engine, work: (browser: OtherBrowser) => Promise<void>): Promise<void> {
    const [{ command, capabilities }, port] = [ENGINES[engine], await freePort()];
    const url = `http://127.0.0.1:${port}`;
    // In a group of its own, so that the browser and the display end with it.
    const child = spawn(command[0], [...command.slice(1), `--port=${port}`], { detached: true, stdio: "ignore" });
    await once(child, "spawn");
    try {
      await expect(() => fetch(`${url}/status`)).toPass({ timeout: 30_000 });
      const driver = await new Builder()
        .usingServer(url)
        .withCapabilities({ ...capabilities, unhandledPromptBehavior: "accept" })
        .build();
      await driver.manage().setTimeouts({ implicit: 15_000 });
      await driver.manage().window().setRect({ width: 1440, height: 1000 });
      await work(new OtherBrowser(driver)).finally(() => driver.quit());
    } finally {
      process.kill(-child.pid!);
    }
  }

  find(selector: string): Promise<WebElement> {
    return this.driver.findElement(By.css(selector));
  }

  async click(selector: string): Promise<void> {
    await (await this.find(selector)).click();
  }

  /** Into whatever has the focus. */
  type(...keys: string[]): Promise<void> {
    return this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  }

  chord(modifier: string, key: string): Promise<void> {
    return this.driver.actions().keyDown(modifier).sendKeys(key).keyUp(modifier).perform();
  }

  async expectTexts(selector: string, texts: unknown[]): Promise<void> {
    const read = (selector: string) => Array.from(document.querySelectorAll(selector), (it) => it.textContent.trim());
    await expect.poll(() => this.driver.executeScript(read, selector)).toEqual(texts);
  }

  async ready(): Promise<void> {
    // WebKit gives up a search when the page changes.
    await expect(() => this.find(".message-box textarea:enabled")).toPass({ timeout: 30_000 });
  }

  async reload(): Promise<void> {
    await this.driver.navigate().refresh();
    await this.ready();
  }
}
