// A workspace that shows most of what the app can draw.

import type { App } from "./app";
import type { Server } from "./server";
import { importBoard } from "./trello";

const BRIEF = `The shop opens on **Saturday**. This is all that must be true by then; see also [[Print the menus]].

## Before the doors open
- [x] Oven serviced
- [x] Flour and butter ordered
- [ ] Card reader tested
- [ ] Window sign painted

## First bake
| Bread | Loaves | In the oven |
| --- | --- | --- |
| Sourdough | 40 | 05:00 |
| Rye | 16 | 05:45 |

> Bake less than you think, and sell out.

\`\`\`python
water = round(flour * 0.72)  # grams
\`\`\`
`;

const design = { name: "design", color: "purple" };
const kitchen = { name: "kitchen", color: "orange" };
const money = { name: "money", color: "green" };
const urgent = { name: "urgent", color: "red" };

function inDays(days: number): string {
  return new Date(Date.now() + days * 86_400_000).toISOString().replace(/T.*/, "T00:00:00.000Z");
}

/** Leaves the app on the board, and returns its path. */
export async function showcase(app: App, server: Server): Promise<string> {
  const board = importBoard(server, "Open the bakery", {
    "To Do": [
      { name: "Print the menus", desc: "Two sides, on card. Prices from [[Opening day]].", labels: [design] },
      { name: "Renew the insurance", due: inDays(-2), labels: [money, urgent] },
      { name: "Find a second flour supplier", labels: [kitchen] },
      { name: "Photograph the loaves", due: inDays(9), labels: [design] },
    ],
    "In Progress": [
      { name: "Opening day", desc: BRIEF, due: inDays(1), labels: [kitchen] },
      { name: "Test the rye recipe", desc: "- [x] 70% water\n- [x] 75% water\n- [ ] Longer proof", labels: [kitchen] },
    ],
    Done: [
      { name: "Sign the lease", labels: [money] },
      { name: "Choose a name", desc: "- [x] Shortlist\n- [x] Ask the neighbours", labels: [design] },
    ],
  });
  await app.visit(board);
  return board;
}
