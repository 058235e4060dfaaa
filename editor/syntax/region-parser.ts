import { ParseContext } from "@codemirror/language";
import { type Input, Parser, type PartialParse, Tree, type TreeFragment } from "@lezer/common";
import { region } from "./region";

/** A region of up to this many characters is parsed in one go, so that its styles never flicker on a busy machine. */
const AT_ONCE = 64_000;

/** Parses the region alone, and gives a tree for the whole note that is empty elsewhere. */
export class RegionParser extends Parser {
  constructor(private readonly markdown: Parser) {
    super();
  }

  createParse(input: Input, fragments: readonly TreeFragment[]): PartialParse {
    const { from, to } = ParseContext.get()?.state.field(region) ?? { from: 0, to: input.length };
    const parse = this.markdown.startParse(input, fragments, [{ from, to }]);
    const atOnce = to - from <= AT_ONCE;
    return {
      advance() {
        let tree = parse.advance();
        while (atOnce && !tree) tree = parse.advance();
        if (!tree) return null;
        const positions = tree.positions.map((position) => from + position);
        return new Tree(tree.type, tree.children, positions, parse.stoppedAt ?? input.length, tree.propValues);
      },
      stopAt(position) {
        if (!atOnce) parse.stopAt(position);
      },
      get parsedPos() {
        return parse.parsedPos;
      },
      get stoppedAt() {
        return parse.stoppedAt;
      },
    };
  }
}
