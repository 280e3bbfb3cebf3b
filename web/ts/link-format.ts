// Version 1 links through the browser's own zlib, so that a verdict does not wait for the full
// engine. The reader that has the last word, and every message, is in crates/report/src/share.

/** `Payload` in crates/report/src/share. */
export interface Payload {
  script?: string;
  resource?: string;
  open_libs?: boolean;
  now?: number;
  selected?: { index?: number; kind?: string; namespace?: string; name?: string };
  tag?: string;
}

/** Well within the format's limit, which is the full engine's to enforce. */
const MOST_BYTES = 1 << 20;
const LATEST_TIME = 253_402_300_799;

export async function linkTo(site: URL, payload: Payload): Promise<string> {
  const json = new Blob([JSON.stringify(payload)]).stream();
  const packed = await new Response(json.pipeThrough(new CompressionStream("deflate"))).blob();
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${site}#v1.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Rejects unless the link is just as healthtrace writes them. */
export async function readIntactLink(link: string): Promise<Payload> {
  const data = /^(?:[^#]*#)?v1\.([\w-]+)$/.exec(link)?.[1] ?? "";
  const base64 = data
    .replace(/(?<=[-_])AA$/, "")
    .replaceAll("-", "+")
    .replaceAll("_", "/");
  const packed = new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]).stream();
  let size = 0;
  const capped = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  const json = packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(capped);
  const bytes = await new Response(json).arrayBuffer();
  const payload: Payload = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  if (!isWellTyped(payload)) throw new TypeError();
  return payload;
}

function isWellTyped(payload: Payload): boolean {
  const { script = "", resource, open_libs = false, now = 0, selected, tag = "" } = payload;
  const { index, kind, namespace, name } = selected ?? {
    index: 0,
    kind: "",
    namespace: "",
    name: "",
  };
  const isUpTo = (most: number, value = -1) =>
    Number.isInteger(value) && value >= 0 && value <= most;
  return (
    [script, resource, tag, kind, namespace, name].every((text) => typeof text === "string") &&
    typeof open_libs === "boolean" &&
    isUpTo(LATEST_TIME, now) &&
    isUpTo(MOST_BYTES, index)
  );
}
