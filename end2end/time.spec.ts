import { EMAIL } from "./support/app";
import { expect, GARDEN_PATH, test } from "./support/test";
import { importBoard } from "./support/trello";

for (const timezoneId of ["Pacific/Honolulu", "Pacific/Kiritimati"]) {
  test.describe(timezoneId, () => {
    test.use({ timezoneId });

    test("a due date is the same day, and its badge moves on at midnight", async ({ app, page, server }) => {
      const { output } = server.command(["import", GARDEN_PATH, "--user", EMAIL, "--time-zone", "UTC"]);
      const board = /\/board\/\w+/.exec(output)![0];
      await app.visit(board);
      await expect(app.note("Tomatoes")).toContainText("Due 9 Mar");

      const offset = timezoneId === "Pacific/Honolulu" ? "-10:00" : "+14:00";
      await page.clock.install({ time: new Date(`2026-03-08T23:50:00${offset}`) });
      await app.reload();
      await expect(app.note("Tomatoes")).toContainText("Due Tomorrow");
      await page.clock.fastForward("15:00");
      await expect(app.note("Tomatoes")).toContainText("Due Today");
    });

    test("a filter's today is the browser's, in the first HTML too", async ({ app, page, server }) => {
      const today = new Intl.DateTimeFormat("sv", { timeZone: timezoneId }).format();
      const board = importBoard(server, "Dates", { Open: [{ name: "Now", due: `${today}T12:00:00Z` }] });
      await app.visit(`${board}?is.Due=today`);
      await expect(app.titles("Open")).toHaveText(["Now"]);
      expect(await (await page.request.get(page.url())).text()).toContain('class="card-title"');
    });
  });
}

test("an unknown time zone falls back to UTC, and the chat says so", async ({ app, page, provider }) => {
  await page.evaluate(() => {
    Intl.DateTimeFormat.prototype.resolvedOptions = () =>
      ({ timeZone: "Etc/Unknown" }) as Intl.ResolvedDateTimeFormatOptions;
  });
  provider.play((sent) => {
    expect(sent.last).toContain("in UTC, because the user's time zone is not known");
    return ["Noted."];
  });
  await app.ask("What day is it?");
  await expect(app.lastTurn).toContainText("time zone was not recognised, so dates are in UTC");
});
