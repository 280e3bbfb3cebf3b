// The cases recorded from Argo CD, on the engine that the page runs.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { check, checkPromptly, type Report } from "../support/engine.ts";

interface Case {
  id: string;
  resource?: string;
  script?: string;
  config?: string;
  open_libs?: boolean;
  needs_catalog?: boolean;
  expect: Record<string, unknown>;
}

const DEFAULT_RESOURCE = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: demo\n";
/** Set by `cargo xtask test` when it finds an argocd. */
const bundledScripts = process.env.HEALTHTRACE_BUNDLED_SCRIPTS;

function run({ resource = DEFAULT_RESOURCE, script, config, open_libs = false }: Case): Report {
  const source = (text?: string) => (text === undefined ? undefined : { text });
  const request = {
    inputs: [source(resource)],
    script: source(script),
    config: source(config),
    open_libs,
    now: Math.floor(Date.now() / 1000),
  };
  const report = check(request);
  const prompt = checkPromptly(request);
  if (prompt) assert.deepEqual(prompt, report);
  const [first] = report.resources;
  if (!bundledScripts || first?.outcome !== "unavailable" || !first.check) return report;
  const lua = readFileSync(join(bundledScripts, first.check.key, "health.lua"), "utf8");
  return check(request, { scripts: { [first.check.key]: lua } });
}

function compare(found: Case): void {
  const { resources, findings } = run(found);
  if (found.expect.outcome === "rejected") {
    assert.ok(
      findings.some(({ severity }) => severity === "error"),
      "no finding is an error",
    );
    return;
  }
  const seen = resources.map((resource) => {
    const tests = resource.path.filter(({ kind }) => kind === "condition");
    const all: Record<string, unknown> = {
      ...resource,
      conditions: tests.map(({ line, result }) => [line, result]),
    };
    return Object.fromEntries(Object.keys(found.expect).map((field) => [field, all[field]]));
  });
  assert.deepEqual(seen, [found.expect]);
}

for (const file of readdirSync("tests/cases").filter((name) => name.endsWith(".jsonl"))) {
  const lines = readFileSync(join("tests/cases", file), "utf8").split("\n").filter(Boolean);
  // Tickets are for tickets.test.ts.
  const cases = lines.map((line): Case => JSON.parse(line)).filter((found) => !("paste" in found));
  if (cases.length === 0) continue;
  test(file, (t) => {
    const runnable = cases.filter((found) => bundledScripts || !found.needs_catalog);
    const differences = runnable.flatMap((found) => {
      try {
        compare(found);
        return [];
      } catch (difference) {
        return [`${found.id}: ${difference}`];
      }
    });
    t.diagnostic(`${runnable.length - differences.length} of ${cases.length} cases agree`);
    assert.ok(differences.length === 0, differences.join("\n"));
  });
}
