import AxeBuilder from "@axe-core/playwright";
import { expect, type Page, type TestInfo } from "@playwright/test";

/** Fails the test, without stopping it, on whatever axe finds serious. */
export async function check(page: Page, what: string): Promise<void> {
  // Halfway from one theme to the other, or while it fades in, no colour has its contrast.
  await page.evaluate(() => {
    for (const animation of document.getAnimations())
      if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
  });
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const found = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  expect.soft(found, what).toEqual([]);
}

/** Checks the page dark, on a phone and light, and saves a picture of each. */
export async function look(page: Page, info: TestInfo, name: string): Promise<void> {
  for (const [colorScheme, width, height] of [
    ["dark", 1440, 900],
    ["light", 390, 844],
    ["light", 1440, 900],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height });
    await check(page, `${name}, ${colorScheme}, ${width} px`);
    await page.screenshot({ path: info.outputPath(`${name}-${colorScheme}-${width}.png`) });
  }
}
