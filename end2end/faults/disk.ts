// A small filesystem in memory, which can be filled without harm to anything else.

import { spawnSync } from "node:child_process";
import { appendFileSync, chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export class Disk {
  readonly folder = mkdtempSync(join(tmpdir(), "sidelong-disk-"));
  /** Only root may mount one. For anybody else this is a plain folder. */
  readonly canFill: boolean;
  private readonly filler = join(this.folder, "filler");

  constructor(megabytes: number) {
    this.canFill = spawnSync("mount", ["-t", "tmpfs", "-o", `size=${megabytes}m`, "tmpfs", this.folder]).status === 0;
    chmodSync(this.folder, 0o755);
  }

  fill(): void {
    const block = Buffer.alloc(8 << 20);
    try {
      while (this.canFill) appendFileSync(this.filler, block);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
    }
  }

  free(): void {
    rmSync(this.filler);
  }

  remove(): void {
    if (this.canFill) spawnSync("umount", ["--lazy", this.folder]);
    rmSync(this.folder, { recursive: true });
  }
}
