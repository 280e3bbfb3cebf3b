import assert from "node:assert/strict";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { settled } from "./app.ts";

/** Checks the whole page, or what the selector `within` finds. */
export async function expectNoViolations(page: Page, view: string, within = "html"): Promise<void> {
  // axe-core throws when an answer replaces an element that it is looking at.
  await settled(page);
  const run = `${axe.source}; axe.run(${JSON.stringify(within)})`;
  const { violations } = await page.evaluate<axe.AxeResults>(run);
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${view}: ${id} at ${node.target}: ${node.failureSummary}`),
  );
  assert.deepEqual(found, []);
}
