// What the full engine adds to the core.

import assert from "node:assert/strict";
import { test } from "node:test";
import { check, full } from "../support/engine.ts";

const widget = (name: string) => `apiVersion: example.com/v1
kind: Widget
metadata:
  name: ${name}
spec:
  colour: red
status:
  conditions:
  - type: Ready
    status: "False" # since Monday
    message: Out of paint
`;
const inputs = [{ text: `${widget("first")}---\n${widget("second")}` }];
const request = { inputs, script: { text: full.starter({ inputs }).script }, now: 0 };
const second = { resource: 1 };

test("both engines give the same report", () => {
  assert.deepEqual(full.check(request), check(request));
});

test("a suggestion, applied to the text, gives its status and keeps the rest", () => {
  const { suggestions } = full.whatIf(request, {}, second);
  assert.deepEqual(full.check({ ...request, what_if: true }).resources[1].what_if, suggestions);
  assert.deepEqual(JSON.parse(JSON.stringify(suggestions)), suggestions);
  assert.equal(suggestions[0].status, "Healthy");
  assert.deepEqual(full.applyPatch(request, suggestions[0].patch, second), {
    input: 0,
    text: `${widget("first")}---\n${widget("second").replace("False", "True")}`,
    rewritten: false,
  });
});

test("the table of states is the chosen resource's", () => {
  const [given, ...others] = full.states(request, {}, second).rows;
  assert.match(given.yaml, /name: second/);
  assert.ok(others.length > 2);
});

test("a reproduction drops what was not read", () => {
  for (const fields_read of [false, true]) {
    const { yaml } = full.minimize(request, {}, { fields_read });
    assert.match(yaml, /type: Ready/);
    assert.doesNotMatch(yaml, /colour/);
  }
});

test("an export gives the verdict of its script", () => {
  const [config] = full.exportScript(request).files;
  assert.equal(check({ inputs, config }).resources[0]?.message, "Out of paint");
  assert.ok(full.exportScript(request, {}, { to: "folder" }).files.length > 2);
});

test("lint needs no resource, and Markdown takes a report", () => {
  assert.equal(full.lint({ script: { text: "return (" } }).findings[0].code, "lua-syntax");
  assert.match(full.markdown(check(request)), /Out of paint/);
});

test("a tool that cannot do its job says why", () => {
  assert.throws(() => full.states({ inputs }), /example\.com\/Widget/);
  assert.throws(() => full.starter(request, {}, { resource: 2 }), /no resource at index 2/);
  assert.throws(() => full.exportScript(request, {}, { to: "xml" }), /cannot read the options/);
});
