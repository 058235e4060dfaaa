// Seeded numbers, and text that is made of them.

export class Random {
  private vocabulary: string[] = [];

  constructor(private seed: number) {}

  unit(): number {
    return (this.seed = (this.seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  }

  below(limit: number): number {
    return Math.floor(this.unit() * limit);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  /** Of 20,000. As in a language, a word is about as rare as its rank. */
  words(count: number): string {
    for (let rank = this.vocabulary.length; rank < 20_000; rank++) {
      const length = 2 + this.below(2 + Math.log2(rank + 1) * 0.7);
      this.vocabulary.push(Array.from({ length }, () => "etaoinshrdlucmfwypvb"[this.below(20)]).join(""));
    }
    return Array.from({ length: count }, () => this.vocabulary[Math.floor(20_000 ** this.unit())]).join(" ");
  }
}
