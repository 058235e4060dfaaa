// Each client lists the tools, reads the board and moves a card, because its model tells it to.

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { test } from "@playwright/test";
import { EMAIL, PASSWORD } from "../support/app";
import { Caller } from "../support/caller";
import { makeToken } from "../support/mcp";
import { Server } from "../support/server";
import { expect } from "../support/test";
import { ScriptedModel } from "./model";

const PROMPT = "Read my board, and finish the login bug.";
const MODULES = process.env.SIDELONG_CLIENTS ?? "";

interface Setting {
  home: string;
  mcp: string;
  token: string;
  model: string;
}

/** Each returns its command line and its environment. */
const CLIENTS: Record<string, (setting: Setting) => [string[], Record<string, string>]> = {
  "Claude Code": ({ mcp, token, model }) => {
    const sidelong = { type: "http", url: mcp, headers: { Authorization: `Bearer ${token}` } };
    const options = ["--mcp-config", JSON.stringify({ mcpServers: { sidelong } }), "--allowedTools", "mcp__sidelong"];
    return [
      [process.execPath, join(MODULES, "@anthropic-ai/claude-code/cli-wrapper.cjs"), "--print", PROMPT, ...options],
      {
        ANTHROPIC_BASE_URL: model,
        ANTHROPIC_API_KEY: "none",
        ENABLE_TOOL_SEARCH: "false",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      },
    ];
  },
  Codex: ({ mcp, token, model }) => {
    const settings = [
      'model="scripted"',
      'model_provider="scripted"',
      `model_providers.scripted={name="scripted",base_url="${model}/v1",wire_api="responses"}`,
      `mcp_servers.sidelong={url="${mcp}",bearer_token_env_var="TOKEN",required=true,default_tools_approval_mode="approve"}`,
      "analytics.enabled=false",
      "check_for_update_on_startup=false",
    ];
    const options = ["--skip-git-repo-check", ...settings.flatMap((setting) => ["--config", setting])];
    return [[join(MODULES, ".bin/codex"), "exec", ...options, PROMPT], { TOKEN: token }];
  },
  Gemini: ({ home, mcp, token, model }) => {
    const settings = {
      mcpServers: { sidelong: { httpUrl: mcp, headers: { Authorization: `Bearer ${token}` }, trust: true } },
      security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    };
    mkdirSync(join(home, ".gemini"));
    writeFileSync(join(home, ".gemini/settings.json"), JSON.stringify(settings));
    return [
      [join(MODULES, ".bin/gemini"), "--model", "scripted", "--prompt", PROMPT],
      { GOOGLE_GEMINI_BASE_URL: model, GEMINI_API_KEY: "none" },
    ];
  },
};

for (const [name, prepare] of Object.entries(CLIENTS)) {
  test(name, async () => {
    const [server, home] = [new Server({}), mkdtempSync(join(tmpdir(), "sidelong-client-"))];
    const model = new ScriptedModel([
      { tool: "get_board", input: {} },
      { tool: "move_cards", input: { ids: ["Fix login bug"], column: "Done" } },
    ]);
    try {
      await server.start();
      server.command(["user", "add", EMAIL, "--password-stdin"], PASSWORD);
      const notes = ["Fix login bug", "Review PR 42"].map((title) => ({ title, column: "To Do" }));
      await (await Caller.signIn(server.url, makeToken(server))).tool("create_notes", { notes });
      const setting = { home, mcp: `${server.url}/mcp`, token: makeToken(server, "--name", name) };
      const [[program, ...args], env] = prepare({ ...setting, model: await model.start() });
      const run = promisify(execFile)(program, args, {
        cwd: home,
        env: { PATH: process.env.PATH, HOME: home, ...env },
      });
      run.child.stdin?.end();
      const { stdout } = await run;
      console.log(
        [`${name} offered ${model.tools.length} tools`, ...model.transcript, `It printed: ${stdout}`].join("\n"),
      );
      expect(model.tools).toHaveLength(32);
      expect(model.results[0]).toContain("Review PR 42");
      const moved = "select name from notes join columns c on c.id = column_id where title = 'Fix login bug'";
      expect(server.sql(`${moved}; select surface from changes order by number desc limit 1`)).toEqual([
        "Done",
        `mcp:${name}`,
      ]);
    } finally {
      model.stop();
      await server.remove();
      rmSync(home, { recursive: true, force: true });
    }
  });
}
