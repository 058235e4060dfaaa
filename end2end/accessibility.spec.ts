import { check } from "./support/axe";
import { makeToken } from "./support/mcp";
import { SignIn } from "./support/sign-in";
import { showcase } from "./support/showcase";
import { invite, signUp } from "./support/team";
import { expect, test } from "./support/test";

for (const colorScheme of ["light", "dark"] as const) {
  test.describe(colorScheme, () => {
    test.use({ colorScheme, failingRequests: true, contextOptions: { reducedMotion: "reduce" } });

    test("axe finds nothing serious on any page", async ({ app, page, server, provider, context }) => {
      test.slow();
      await showcase(app, server);
      provider.play(
        () => [{ tool: "get_board", arguments: {} }],
        () => ["- Print the menus\n- Opening day\n- Renew the insurance"],
      );
      await app.ask("What are my tasks today?");
      provider.play(
        () => [
          {
            tool: "edit_note_text",
            arguments: { id: "Test the rye recipe", mode: "replace_all", text: "Done.", expected_version: 1 },
          },
        ],
        () => ["Replaced."],
      );
      await app.send("Replace the recipe");
      await expect(app.chat.getByRole("deletion")).toBeVisible();
      await check(page, "an approval");
      await app.chat.getByRole("button", { name: "Approve" }).click();
      await expect(app.lastTurn).toHaveAttribute("aria-busy", "false");
      await app.lastTurn.getByText("Edit notes").click();
      await app.lastTurn.getByRole("button", { name: "Edit this question" }).click();
      await app.chat.getByRole("textbox", { name: "Message" }).pressSequentially("@");
      await expect(app.chat.getByRole("option").first()).toBeVisible();
      await check(page, "a step, an edit and mentions");
      await page.keyboard.press("Backspace");
      await app.lastTurn.getByRole("button", { name: "Show the whole prompt" }).click();
      await expect(page.getByRole("dialog")).toBeVisible();
      await check(page, "a prompt");
      await page.keyboard.press("Escape");
      await app.chat.getByRole("button", { name: "Earlier conversations" }).click();
      await expect(app.chat.getByRole("button", { name: /^Options for/ })).toBeVisible();
      await check(page, "earlier conversations");
      await page.keyboard.press("Escape");
      await app.menu("Sign the lease", "Hide from AI");
      await app.columnMenu("To Do", "Limit work in progress…");
      await check(page, "a question");
      await app.answer("2");
      await app.columnMenu("Done", "Collapse");
      await page.getByRole("checkbox", { name: "Select Opening day" }).check();
      await check(page, "a board with a selection, a toast and an answer");
      await app.menu("Print the menus");
      await check(page, "a menu");
      await app.choose("Move to trash");
      for (const keys of ["ControlOrMeta+k", "?"]) {
        await page.keyboard.press(keys);
        await expect(page.getByRole("dialog")).toBeVisible();
        await check(page, keys);
        await page.keyboard.press("Escape");
      }
      await app.open("Opening day");
      await check(page, "the panel");
      await app.panel.getByRole("button", { name: "Version history" }).click();
      await expect(page.getByRole("insertion")).toBeVisible();
      await check(page, "the history");
      await page.keyboard.press("Escape");
      await app.panel.getByRole("link", { name: "Open as a full page" }).click();
      await check(page, "a note as a page");

      const pages = ["/notes", "/notes?layout=table&finished=false", "/notes?is.Gone=1", "/trash", "/organise"];
      makeToken(server);
      for (const path of [...pages, "/activity", "/board/2222222222", "/settings"]) {
        await app.visit(path);
        await check(page, path);
      }
      await page.getByRole("button", { name: "New token" }).click();
      await check(page, "a new token");
      await page.getByRole("dialog").getByLabel("Name").fill("Editor");
      await page.getByRole("button", { name: "Create token" }).click();
      await expect(page.getByRole("textbox", { name: "Token" })).toBeVisible();
      await check(page, "a token that is shown");
      const editor = new SignIn(server);
      await editor.begin();
      await page.goto(editor.address);
      await expect(page.getByRole("button", { name: "Allow" })).toBeEnabled();
      await check(page, "a consent");
      await page.goto(`${server.url}/nowhere`);
      await check(page, "an unknown address");
      await page.setViewportSize({ width: 390, height: 780 });
      await page.goto(`${server.url}/board`);
      await page.getByRole("button", { name: "Ask" }).click();
      await expect(app.chat.getByRole("log")).toBeVisible();
      await check(page, "a phone");
      await page.goto("about:blank");
      await context.clearCookies();
      for (const path of ["/login", "/setup"]) {
        await page.goto(server.url + path);
        await check(page, path);
      }
    });

    test("nor on those of a team", async ({ app, page, visitor }) => {
      test.slow();
      const night = await visitor(await invite(app, "an editor"));
      await check(night.page, "an invitation");
      await signUp(night);
      await night.menu("Review PR 42", "Assign…", "owner");
      await night.open("Review PR 42");
      await night.comment("@owner, this one");
      for (const path of ["/inbox", "/workspace", "/admin", "/board"]) {
        await app.visit(path);
        await check(page, path);
      }
      await app.open("Review PR 42");
      await check(page, "comments");
      await app.visit("/board");
      await app.press("Share this board");
      await app.press("Create a public link");
      await check(page, "sharing");
      await page.goto(await app.takeLink("Public link"));
      await check(page, "a shared board");
    });
  });
}
