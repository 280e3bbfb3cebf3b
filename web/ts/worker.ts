import init, { check } from "#engine";

export interface Question {
  request: unknown;
  catalog: object;
}
export type Reply = { report: unknown } | { crash: string };

// The first message is the compiled engine, so a new worker needs no network.
self.onmessage = (first: MessageEvent<WebAssembly.Module>) => {
  const ready = init({ module_or_path: first.data });
  self.onmessage = async ({ data }: MessageEvent<Question>) => {
    try {
      await ready;
      self.postMessage({ report: check(data.request, data.catalog) } satisfies Reply);
    } catch (cause) {
      self.postMessage({ crash: String(cause) } satisfies Reply);
    }
  };
};
