import * as manifest from "#manifest";
import { compile } from "./assets.ts";
import type { Question, Reply } from "./worker.ts";

/** How long a run may keep a newer question waiting before its worker is replaced. */
const PATIENCE_MS = 100;
/** Fuel ends every script long before this, so a worker that stays silent is stuck. */
const STUCK_SECONDS = 30;

let compiled: Promise<WebAssembly.Module> | undefined;
let workerUrl: string | undefined;

/** Downloaded and compiled once, however many workers run it. */
export function engineModule(): Promise<WebAssembly.Module> {
  compiled ??= compile(manifest.engine);
  return compiled;
}

interface Job {
  question: Question;
  resolve(report: unknown): void;
  reject(reason: string): void;
}

/** The engine in a worker. Only the newest question matters. */
export class Engine {
  #worker: Worker | undefined;
  #running: Job | undefined;
  #waiting: Job | undefined;
  #stuckTimer = 0;
  #patienceTimer = 0;

  /** Gives the report, or undefined once a newer question has come. Rejects with a sentence. */
  async check(request: unknown, catalog: object): Promise<unknown> {
    const module = await engineModule();
    return new Promise((resolve, reject) => {
      this.#running?.resolve(undefined);
      this.#waiting?.resolve(undefined);
      this.#waiting = { question: { request, catalog }, resolve, reject };
      if (this.#running) {
        this.#patienceTimer ||= window.setTimeout(() => this.#replace(module), PATIENCE_MS);
      } else {
        this.#next(module);
      }
    });
  }

  close(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #next(module: WebAssembly.Module): void {
    clearTimeout(this.#stuckTimer);
    clearTimeout(this.#patienceTimer);
    this.#patienceTimer = 0;
    this.#running = this.#waiting;
    this.#waiting = undefined;
    if (!this.#running) return;
    this.#worker ??= this.#spawn(module);
    this.#worker.postMessage(this.#running.question);
    this.#stuckTimer = window.setTimeout(
      () => this.#replace(module, `The engine gave no answer in ${STUCK_SECONDS} seconds.`),
      STUCK_SECONDS * 1000,
    );
  }

  #replace(module: WebAssembly.Module, reason = ""): void {
    this.#running?.reject(reason);
    this.close();
    this.#next(module);
  }

  #spawn(module: WebAssembly.Module): Worker {
    workerUrl ??= URL.createObjectURL(new Blob([manifest.worker], { type: "text/javascript" }));
    const worker = new Worker(workerUrl, { type: "module" });
    const receive = (reply: Reply) => {
      if (worker !== this.#worker) return;
      if ("crash" in reply) return this.#replace(module, `The engine crashed (${reply.crash}).`);
      this.#running?.resolve(reply.report);
      this.#next(module);
    };
    worker.onmessage = (event: MessageEvent<Reply>) => receive(event.data);
    worker.onerror = (event) => receive({ crash: event.message ?? "its worker did not start" });
    worker.postMessage(module);
    return worker;
  }
}
