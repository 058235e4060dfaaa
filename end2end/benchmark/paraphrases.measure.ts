// Whether the one everyday note that a query means is in the first three, among SciFact's abstracts. The notes and queries
// are model-written, and none was used for tuning. With SIDELONG_BASELINE, that program answers first.

import { test } from "@playwright/test";
import { EMAIL, PASSWORD } from "../support/app";
import { makeToken, Mcp } from "../support/mcp";
import { PROGRAM, Server } from "../support/server";
import { BASELINE } from "./programs";
import { abstracts, importNotes, untilIndexed } from "./scifact";

/** A title, a text, a query of one word and a longer one. No query has a word of its note. */
const NOTES = [
  [
    "Boiler service",
    "The engineer comes on Thursday to check the pilot light and bleed the radiators.",
    "heating",
    "keeping our house warm in winter",
  ],
  ["Renew the passport", "The photos must be less than six months old.", "visa", "travel document expiring soon"],
  [
    "Knitting pattern",
    "Cast on ninety stitches with the thick needles for the sleeve.",
    "sweater",
    "making a woolly jumper by hand",
  ],
  [
    "Tax return",
    "Send the receipts to the accountant before April.",
    "deductions",
    "yearly income declaration paperwork",
  ],
  ["Bicycle repair", "The chain slips and the rear brake pads are worn.", "cycling", "fixing my bike"],
  [
    "Flaky test",
    "It fails one run in ten because two threads race for the same port.",
    "concurrency",
    "unreliable automated checks",
  ],
  ["Film night", "Rent the new thriller and make popcorn on Friday.", "cinema", "watching a movie at home"],
  ["Camping gear", "Air the tent, and buy gas for the stove.", "hiking", "equipment needed to sleep outdoors"],
  ["Job interview", "Prepare three stories, and print the CV.", "recruitment", "meeting a possible new employer"],
  [
    "Back up the photos",
    "Copy the albums to the external disk every month.",
    "archiving",
    "never losing our family pictures",
  ],
];

test.skip(!process.env.SIDELONG_SAMPLES, "SciFact is not part of the project");

test("paraphrases", async () => {
  test.setTimeout(0);
  const settings = { SIDELONG_EMBEDDING_MODEL: "intfloat/e5-small-v2" };
  let earlier: Server | undefined;
  for (const program of [BASELINE, PROGRAM].filter((it) => it !== undefined)) {
    const server = new Server(settings, 0, program);
    if (earlier) server.copy(earlier);
    await server.start();
    if (!earlier) {
      server.command(["user", "add", EMAIL, "--password-stdin"], PASSWORD);
      importNotes(server, "Abstracts", abstracts());
      importNotes(
        server,
        "Home",
        NOTES.map(([title, text]) => ({ title, text })),
      );
    }
    const mcp = await Mcp.connect(server, makeToken(server));
    await untilIndexed(mcp);
    const found = [0, 0];
    for (const [title, , ...queries] of NOTES) {
      for (const [kind, query] of queries.entries()) {
        const { notes } = await mcp.call("search_notes", { query, limit: 3 });
        found[kind] += Number(notes.some((note) => note.title === title));
      }
    }
    console.log(`| ${program} | ${found.map((count) => `${count} of ${NOTES.length}`).join(" | ")} |`);
    await server.stop();
    await earlier?.remove();
    earlier = server;
  }
  await earlier?.remove();
});
