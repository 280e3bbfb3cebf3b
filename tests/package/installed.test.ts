// The tarball, installed in a project outside the checkout.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { buildSync } from "esbuild";
import { launch } from "../support/app.ts";
import { serve } from "../support/server.ts";

const project = mkdtempSync(join(tmpdir(), "healthtrace-"));
const installed = join(project, "node_modules/healthtrace");
after(() => rmSync(project, { recursive: true }));

function run(program: string, ...given: string[]): string {
  const done = spawnSync(program, given, { cwd: project, encoding: "utf8" });
  assert.equal(done.status, 0, `${done.error ?? ""}${done.stdout}${done.stderr}`);
  return done.stdout.trim();
}

function write(name: string, text: string): string {
  writeFileSync(join(project, name), text);
  return name;
}

const node = (source: string) => run(process.execPath, write("main.js", source));
const tsc = (file: string) =>
  run(resolve("node_modules/.bin/tsc"), "--strict", "--module", "nodenext", file);

write("package.json", '{"type": "module"}');
const tarball = run("npm", "pack", "--ignore-scripts", "--silent", resolve("package"));
run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);

const readme = readFileSync(join(installed, "README.md"), "utf8");
const example = /```js\n(.*?)```/s.exec(readme)?.[1] ?? "";

test("it has the project's version and licences", () => {
  const { version } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  assert.ok(readFileSync("Cargo.toml", "utf8").includes(`\nversion = "${version}"`));
  const licences = readdirSync(join(installed, "dist")).filter((name) => name.includes("LICENSE"));
  assert.deepEqual(licences, ["LICENSE-APACHE", "LICENSE-MIT", "THIRD-PARTY-LICENSES.txt"]);
});

test("the README's example runs in Node", () => {
  assert.equal(node(example), "Degraded");
});

test("a load that fails says why, and can be tried again with the bytes", () => {
  const printed = node(`
    import { readFileSync } from "node:fs";
    import { load } from "healthtrace";
    await load(new URL("absent.wasm", import.meta.url)).catch((error) => console.log(error.message));
    const engine = await load(readFileSync(new URL(import.meta.resolve("healthtrace/healthtrace.wasm"))));
    console.log(engine.check({}).version, engine === await load());`);
  assert.match(printed, /^healthtrace.wasm did not load .*absent.wasm.*\n1 true$/);
});

test("a consumer type-checks, and so do the results that it gets", () => {
  cpSync("tests/package/consumer.ts.txt", join(project, "consumer.ts"));
  tsc("consumer.ts");
  const results: [name: string, result: unknown][] = JSON.parse(
    run(process.execPath, "consumer.js"),
  );
  // A literal may neither lack a declared field nor have an undeclared one.
  const literals = results.map(
    ([name, result], index) =>
      `export const _${index}: ReturnType<Engine["${name}"]> = ${JSON.stringify(result)};`,
  );
  tsc(write("results.ts", `import type { Engine } from "healthtrace";\n${literals.join("\n")}`));
});

test("it runs in Chromium, with and without a bundler", async (context) => {
  const direct = example.replace(
    '"healthtrace"',
    '"./node_modules/healthtrace/dist/healthtrace.js"',
  );
  write("direct.js", direct);
  const withUrl = example.replace("load()", "load(new URL(wasm, import.meta.url))");
  buildSync({
    stdin: {
      contents: `import wasm from "healthtrace/healthtrace.wasm";\n${withUrl}`,
      resolveDir: project,
    },
    bundle: true,
    format: "esm",
    loader: { ".wasm": "file" },
    outfile: join(project, "bundled/main.js"),
  });
  const [server, browser] = await Promise.all([serve(project), launch()]);
  context.after(() => browser.close().finally(server.close));
  for (const script of ["direct.js", "bundled/main.js"]) {
    write(
      "index.html",
      `<link rel="icon" href="data:,"><script type="module" src="${script}"></script>`,
    );
    const page = await browser.newPage();
    const [message] = await Promise.all([page.waitForEvent("console"), page.goto(server.url)]);
    assert.equal(message.text(), "Degraded", script);
  }
});
