import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { expectTexts } from "../support/app.ts";
import { scenario } from "./harness.ts";

test("assets are named after their contents", () => {
  const assets = readdirSync("dist/assets");
  assert.ok(assets.length > 0);
  for (const name of assets) assert.match(name, /^\w+-([0-9a-f]{16}|[0-9A-Z]{8})\.\w+$/);
});

test("the Content-Security-Policy allows nothing inline and one foreign address", () => {
  const policy = /Security-Policy" content="(.*?)"/.exec(readFileSync("dist/index.html", "utf8"));
  const sources = new Set(policy?.[1]?.split("; ").flatMap((rule) => rule.split(" ").slice(1)));
  assert.match(policy?.[1] ?? "", /^default-src 'none'/);
  assert.deepEqual([...sources].sort(), [
    "'none'",
    "'self'",
    "'wasm-unsafe-eval'",
    "blob:",
    "https://raw.githubusercontent.com/argoproj/argo-cd/",
  ]);
});

scenario(
  "neither the first verdict nor editing waits for completion",
  async (app) => {
    await app.expectVerdict("Degraded");
    await app.paste("Health script", 'return { status = "Missing" }');
    await app.expectVerdict("Missing");
  },
  { before: (page) => page.route("**/completion-*", (route) => route.abort()) },
);

scenario("it keeps working offline", async (app) => {
  await app.page.context().setOffline(true);
  await app.button("Ready").click();
  await app.expectVerdict("Healthy");
  await app.loadExample(/stuck Deployment/);
  await app.expectVerdict("Degraded", /progress deadline/);
});

for (const module of ["app", "engine"]) {
  scenario(
    `it says so when the ${module}'s WebAssembly does not load`,
    ({ page }) => expectTexts(page.getByRole("alert"), [/WebAssembly .* did not load .*HTTP 403/]),
    {
      before: (page) =>
        page.route(`**/${module}-*.wasm`, (route) => route.fulfill({ status: 403 })),
    },
  );
}

scenario(
  "it works on a host that does not know the type of .wasm",
  async (app) => {
    await app.expectVerdict("Degraded");
    await app.button(/^Healthy.*→/).waitFor();
  },
  {
    before: (page) =>
      page.route("**/*.wasm", async (route) =>
        route.fulfill({ response: await route.fetch(), contentType: "application/octet-stream" }),
      ),
  },
);
