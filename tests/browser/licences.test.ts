import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

test("the site carries its own licences and those of what it bundles, not of its tools", () => {
  const read = (path: string) => readFileSync(path, "utf8");
  for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) {
    assert.equal(read(`dist/${name}`), read(name));
  }
  const notices = read("dist/THIRD-PARTY-LICENSES.txt");
  for (const name of ["@codemirror/view", "style-mod", "yew", "piccolo", "miniz_oxide"]) {
    assert.match(notices, new RegExp(`^${name} \\d`, "m"));
  }
  assert.ok(notices.includes(read("node_modules/@codemirror/view/LICENSE").trim()));
  assert.doesNotMatch(notices, /^(esbuild|playwright-core|clap|serde_derive) \d/m);
});
