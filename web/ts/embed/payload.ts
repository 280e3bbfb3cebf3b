// From an element's attributes and code blocks to a payload.

import { download } from "../host.ts";
import type { Payload } from "../link-format.ts";
import { readLink } from "../links.ts";

const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

/** Whatever else the element gives wins over its link. Rejects with a sentence. */
export async function readPayload(element: HTMLElement): Promise<Payload> {
  const link = element.getAttribute("link");
  const [payload, script, resource] = await Promise.all([
    link === null ? ({} as Payload) : readLink(link),
    fetchText(element.getAttribute("script-src")),
    fetchText(element.getAttribute("resource-src")),
  ]);
  // Highlighters put line numbers in a <pre> of their own, and buttons beside the <code>.
  const blocks = [...element.querySelectorAll("pre:not(.linenos *, .lineno)")].map(
    (block) => (block.querySelector("code") ?? block).textContent ?? "",
  );
  payload.resource = resource ?? blocks.pop() ?? payload.resource;
  payload.script = script ?? blocks.pop() ?? payload.script ?? "";
  if (blocks.length > 0) throw "It has more code blocks than a script and a resource.";
  if (payload.resource === undefined) {
    throw "It needs a resource: a code block, resource-src or link.";
  }
  if (element.hasAttribute("open-libs")) payload.open_libs = true;
  const now = element.getAttribute("now");
  if (now !== null) {
    payload.now = Math.floor(Date.parse(now) / 1000);
    if (!(RFC_3339.test(now) && payload.now >= 0)) {
      throw `now="${now}" is not a time like 2026-01-31T12:00:00Z.`;
    }
  }
  return payload;
}

async function fetchText(url: string | null): Promise<string | undefined> {
  if (url === null) return undefined;
  const { status, text } = await download(url);
  if (status === 0) throw `${url} could not be reached, or does not allow this origin (CORS).`;
  if (status !== 200) throw `${url} answered with HTTP ${status}.`;
  if (/^\s*<(!doctype|html)/i.test(text)) throw `${url} is a web page, not the file itself.`;
  return text;
}
