import { readFileSync } from "node:fs";
import { initSync, check as untyped } from "#engine";
import * as fullEngine from "#full";

initSync({ module: readFileSync("target/site/bindings/engine_bg.wasm") });
fullEngine.initSync({ module: readFileSync("target/site/bindings/full_bg.wasm") });

/** The parts of a report that tests look at. */
export interface Report {
  resources: {
    outcome: string;
    status?: string;
    message?: string;
    check?: { key: string };
    path: { kind: string; line: number; result?: boolean }[];
  }[];
  findings: { severity: string; code: string }[];
}

/** The core engine, in Node. */
export const check: (request: unknown, catalog?: object) => Report = untyped;

/** What the page tries first, on its own thread. */
export function checkPromptly(request: unknown): Report | undefined {
  return untyped(request, undefined, true);
}

/** The whole JavaScript API. */
export const full = fullEngine;
