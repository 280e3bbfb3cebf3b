// What both engines do in their workers.

/** One of the engine's functions, and its arguments. */
export interface Question {
  name: string;
  given: unknown[];
}
export type Reply = { answer: unknown } | { refusal: string } | { crash: string };

type Init = (source: { module_or_path: WebAssembly.Module }) => Promise<unknown>;

export function serve(init: Init, functions: object): void {
  // The first message is the compiled engine, so a new worker needs no network.
  self.onmessage = (first: MessageEvent<WebAssembly.Module>) => {
    const ready = init({ module_or_path: first.data });
    self.onmessage = async ({ data }: MessageEvent<Question>) => {
      try {
        await ready;
        const answer = Reflect.get(functions, data.name)(...data.given);
        self.postMessage({ answer } satisfies Reply);
      } catch (cause) {
        // The engine throws plain errors on purpose. Any other kind leaves it broken.
        const refused = cause instanceof Error && cause.name === "Error";
        const reply: Reply = refused ? { refusal: cause.message } : { crash: String(cause) };
        self.postMessage(reply);
      }
    };
  };
}
