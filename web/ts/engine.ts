import init, { check } from "#engine";
import * as manifest from "#manifest";
import { compile, fetchAsset } from "./assets.ts";
import type { Question, Reply } from "./serve.ts";

/** How long a run may keep a newer question waiting before its worker is replaced. */
const PATIENCE_MS = 100;
/** Fuel ends every script long before this, so a worker that stays silent is stuck. */
const STUCK_SECONDS = 30;

/** The engine bounds a prompt check, but more loosely on its reruns of a script. */
const SLOWEST_PROMPT_MS = 500;

/** All that starting a worker takes. */
interface Build {
  module: WebAssembly.Module;
  workerUrl: string;
}

/** Whether the core engine on this thread is fit to ask. */
let isPrompt = false;
let compiled: Promise<WebAssembly.Module> | undefined;
let core: Promise<Build> | undefined;
let full: Promise<Build> | undefined;

/** Downloaded and compiled once, for this thread and any number of workers. */
export function engineModule(): Promise<WebAssembly.Module> {
  compiled ??= compile(manifest.engine).then(async (module) => {
    await init({ module_or_path: module });
    isPrompt = true;
    return module;
  });
  return compiled;
}

function build(module: WebAssembly.Module, worker: string): Build {
  const workerUrl = URL.createObjectURL(new Blob([worker], { type: "text/javascript" }));
  return { module, workerUrl };
}

function coreBuild(): Promise<Build> {
  core ??= engineModule().then((module) => build(module, manifest.worker));
  return core;
}

/** After a failure, the next question tries again. */
function fullBuild(): Promise<Build> {
  full ??= Promise.all([
    compile(manifest.full),
    fetchAsset(manifest.fullWorker).then((response) => response.text()),
  ]).then(
    (parts) => build(...parts),
    (cause) => {
      full = undefined;
      throw `This needs a part of healthtrace that did not load (${cause}).`;
    },
  );
  return full;
}

interface Job {
  question: Question;
  resolve(answer: unknown): void;
  reject(reason: string): void;
}

/** An engine in a worker, which starts on first use. Only the newest question matters. */
export class Engine {
  #load = coreBuild;
  #worker: Worker | undefined;
  #running: Job | undefined;
  #waiting: Job | undefined;
  #stuckTimer = 0;
  #patienceTimer = 0;

  /** One with the whole JavaScript API, where the core has only `check`. */
  static full(): Engine {
    const engine = new Engine();
    engine.#load = fullBuild;
    return engine;
  }

  /**
   * A small request is answered here and now, which puts its verdict in the same frame as the key.
   * Gives undefined for any other. After a crash or a slow answer, all go to the worker.
   */
  checkPromptly(request: unknown, catalog: object): unknown {
    if (!isPrompt) return undefined;
    try {
      const start = performance.now();
      const report = check(request, catalog, true);
      isPrompt = performance.now() - start < SLOWEST_PROMPT_MS;
      if (report) this.#abandon();
      return report;
    } catch {
      isPrompt = false;
      return undefined;
    }
  }

  check(request: unknown, catalog: object): Promise<unknown> {
    return this.call("check", [request, catalog]);
  }

  /** Gives the answer, or undefined once a newer question has come. Rejects with a sentence. */
  async call(name: string, given: unknown[]): Promise<unknown> {
    const build = await this.#load();
    return new Promise((resolve, reject) => {
      this.#running?.resolve(undefined);
      this.#waiting?.resolve(undefined);
      this.#waiting = { question: { name, given }, resolve, reject };
      if (this.#running) {
        this.#patienceTimer ||= window.setTimeout(() => this.#replace(build), PATIENCE_MS);
      } else {
        this.#next(build);
      }
    });
  }

  close(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #abandon(): void {
    if (!this.#running) return;
    this.#running.resolve(undefined);
    this.#waiting?.resolve(undefined);
    this.#running = this.#waiting = undefined;
    this.#clearTimers();
    this.close();
  }

  #clearTimers(): void {
    clearTimeout(this.#stuckTimer);
    clearTimeout(this.#patienceTimer);
    this.#patienceTimer = 0;
  }

  #next(build: Build): void {
    this.#clearTimers();
    this.#running = this.#waiting;
    this.#waiting = undefined;
    if (!this.#running) return;
    this.#worker ??= this.#spawn(build);
    this.#worker.postMessage(this.#running.question);
    this.#stuckTimer = window.setTimeout(
      () => this.#replace(build, `The engine gave no answer in ${STUCK_SECONDS} seconds.`),
      STUCK_SECONDS * 1000,
    );
  }

  #replace(build: Build, reason = ""): void {
    this.#running?.reject(reason);
    this.close();
    this.#next(build);
  }

  #spawn(build: Build): Worker {
    const worker = new Worker(build.workerUrl, { type: "module" });
    const receive = (reply: Reply) => {
      if (worker !== this.#worker) return;
      if ("crash" in reply) return this.#replace(build, `The engine crashed (${reply.crash}).`);
      if ("refusal" in reply) this.#running?.reject(reply.refusal);
      else this.#running?.resolve(reply.answer);
      this.#next(build);
    };
    worker.onmessage = (event: MessageEvent<Reply>) => receive(event.data);
    worker.onerror = (event) => receive({ crash: event.message ?? "its worker did not start" });
    worker.postMessage(build.module);
    return worker;
  }
}
