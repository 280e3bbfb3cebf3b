import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import type { Locator, Response } from "playwright-core";
import { App, largeWidget, launch, widget } from "../support/app.ts";
import { serve } from "../support/server.ts";
import { measured, percentile } from "./measure.ts";

declare global {
  /** In the page: the milliseconds since a key last went down. */
  var sinceKey: () => number;
}

const KEYS = "abcdefghijklmnopqrstuvwxyz".repeat(4);
const FRAME_MS = 16;

const server = await serve("dist");
const browser = await launch();
try {
  const app = new App(await browser.newPage());
  await app.page.addInitScript(() => {
    addEventListener(
      "keydown",
      ({ timeStamp }) => {
        globalThis.sinceKey = () => performance.now() - timeStamp;
      },
      true,
    );
  });
  await firstLoad(app);
  await keystrokeToVerdict(app);
  await largeResource(app);
  await longPath(app);
} finally {
  await browser.close();
  server.close();
}

async function firstLoad(app: App): Promise<void> {
  const responses: Response[] = [];
  app.page.on("response", (response) => responses.push(response));
  await app.page.goto(server.url);
  await app.expectVerdict("Degraded");
  let [engine, rest] = [0, 0];
  // These are asked for only after the verdict, and the browser tests get one without them.
  const isFirst = (url: string) => url.startsWith("http") && !/\/(full|completion)-/.test(url);
  for (const response of responses.filter((found) => isFirst(found.url()))) {
    const body = await (await fetch(response.url())).arrayBuffer();
    const kilobytes = gzipSync(body, { level: 9 }).length / 1000;
    if (response.url().includes("/engine-")) engine += kilobytes;
    else rest += kilobytes;
  }
  measured("First load, gzipped", engine + rest, "KB", 700);
  measured("Of which the engine", engine, "KB");
  measured("Of which the app, editors and styles", rest, "KB");
}

/** The time from each key until `element` has changed, and until the frame that shows it is drawn. */
function timeChanges(element: Locator) {
  return element.evaluateHandle((watched) => {
    const samples = { changed: [] as number[], drawn: [] as number[] };
    let last = globalThis.sinceKey;
    new MutationObserver(() => {
      const since = globalThis.sinceKey;
      if (since === last) return;
      last = since;
      samples.changed.push(since());
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => samples.drawn.push(since());
      requestAnimationFrame(() => port2.postMessage(0));
    }).observe(watched, { subtree: true, childList: true, characterData: true });
    return samples;
  });
}

function report(name: string, { changed, drawn }: { changed: number[]; drawn: number[] }): void {
  assert.equal(changed.length, KEYS.length);
  measured(`${name}: median`, percentile(changed, 50), "ms");
  measured(`${name}: 95th percentile`, percentile(changed, 95), "ms", FRAME_MS);
  measured(`${name}, with its frame drawn: 95th percentile`, percentile(drawn, 95), "ms");
}

/** Types at the end of the condition's message, so that every key changes the verdict. */
async function keystrokeToVerdict(app: App): Promise<void> {
  await app.editor("Resource").press("ControlOrMeta+End");
  await app.page.keyboard.press("ArrowLeft");
  const times = await timeChanges(app.page.locator(".message"));
  for (const [index, key] of [...KEYS].entries()) {
    await app.page.keyboard.press(key, { delay: 50 });
    await app.page.waitForFunction(([{ changed }, done]) => changed.length > done, [
      times,
      index,
    ] as const);
  }
  report("Keystroke to verdict", await times.jsonValue());
}

/** The editor's own observer is older than this one, so it has dealt with the key by then. */
async function largeResource(app: App): Promise<void> {
  const script = 'return { status = "Healthy", message = obj.status.phase }';
  await app.enter(script, largeWidget(1 << 20));
  await app.expectVerdict("Healthy", "Running");
  const times = await timeChanges(app.editor("Resource"));
  // Every eighth key is followed by a pause, so that the next comes during an evaluation.
  for (const [index, key] of [...KEYS].entries()) {
    await app.page.keyboard.press(key, { delay: index % 8 === 7 ? 200 : 60 });
  }
  await app.expectVerdict("Healthy", `Running${KEYS}`);
  report("Keystroke in a 1 MiB resource", await times.jsonValue());
}

async function longPath(app: App): Promise<void> {
  await app.enter("for i = 1, 10000 do if i > 0 then end end return {}", widget());
  await app.page.getByText(/^\d{5} steps$/).waitFor();
  const frames = await app.page.getByRole("tree").evaluate(async (list) => {
    const stamps: number[] = [];
    for (let frame = 0; frame <= 120; frame++) {
      list.scrollBy(0, -200);
      stamps.push(await new Promise(requestAnimationFrame));
    }
    return stamps.slice(1).map((stamp, index) => stamp - (stamps[index] ?? 0));
  });
  measured(
    "Frame while scrolling the longest path: 95th percentile",
    percentile(frames, 95),
    "ms",
    20,
  );
  measured("The longest of those frames", Math.max(...frames), "ms", 100);
}
