// Real files from outside the project, in the folder that SIDELONG_SAMPLES names.

import { join } from "node:path";
import { test } from "@playwright/test";

/** Without that folder the running test is reported as skipped, and in CI it fails. */
export function sample(name: string): string {
  const folder = process.env.SIDELONG_SAMPLES ?? "";
  if (!folder && process.env.CI) throw new Error("SIDELONG_SAMPLES must be set in CI");
  test.skip(!folder, "SIDELONG_SAMPLES is not set");
  return join(folder, name);
}
