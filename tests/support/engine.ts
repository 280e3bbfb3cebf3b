import { readFileSync } from "node:fs";
import { initSync, check as untyped } from "#engine";

initSync({ module: readFileSync("target/site/bindings/engine_bg.wasm") });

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

/** The built engine, in Node. */
export const check: (request: unknown, catalog?: object) => Report = untyped;
