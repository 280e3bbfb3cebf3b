// Whole tickets, with verdicts recorded from Argo CD, on the engine that the page runs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { check } from "../support/engine.ts";

interface Ticket {
  id: string;
  paste: string;
  expect: { resources: Record<string, unknown>[]; codes: string[]; absent?: string[] };
}

test("triage.jsonl", () => {
  const lines = readFileSync("tests/cases/triage.jsonl", "utf8").split("\n").filter(Boolean);
  assert.ok(lines.length > 0);
  for (const { id, paste, expect } of lines.map((line): Ticket => JSON.parse(line))) {
    const { resources, findings } = check({ inputs: [{ text: paste }] });
    const seen = resources.map((resource, index) => {
      const fields = Object.keys(expect.resources[index] ?? {});
      return Object.fromEntries(fields.map((field) => [field, Reflect.get(resource, field)]));
    });
    const isFound = (code: string) => findings.some((finding) => finding.code === code);
    assert.deepEqual(
      { id, seen, codes: [...expect.codes, ...(expect.absent ?? [])].filter(isFound) },
      { id, seen: expect.resources, codes: expect.codes },
    );
  }
});
