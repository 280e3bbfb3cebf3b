import type {
  Export,
  ExportForm,
  Operation,
  Report,
  Reproduction,
  Starter,
  StateTable,
  WhatIf,
} from "./results.js";

export type * from "./results.js";

/**
 * Loads the engine, once: later calls give the same one. After a failure, call it again.
 *
 * `wasm` is the address or the contents of `healthtrace.wasm`, which is otherwise looked for
 * beside this module.
 */
export function load(wasm?: string | URL | ArrayBuffer | Uint8Array): Promise<Engine>;

/**
 * Every function is synchronous, and gives plain JSON data. Spans count UTF-8 bytes. An argument
 * of the wrong shape throws an `Error`, and so does a function with options that cannot do its job.
 */
export interface Engine {
  /** Assesses every resource in the request. Unusable text becomes a finding. */
  check(request: Request, catalog?: Catalog): Report;
  /** Reports on the scripts and the configuration, without running them on a resource. */
  lint(request: Request): Report;
  /** A report as a short reply for a ticket. */
  markdown(report: Report): string;
  /** Searches for changes that would give one resource another status. */
  whatIf(request: Request, catalog?: Catalog, options?: Options): WhatIf;
  /** Makes a patch to one resource in the text that holds it, keeping comments and layout. */
  applyPatch(request: Request, patch: Operation[], options?: Options): Patched;
  /** Runs one resource's check on the other states that the resource passes through. */
  states(request: Request, catalog?: Catalog, options?: Options): StateTable;
  /** Writes a health script for one resource, to start from. */
  starter(request: Request, catalog?: Catalog, options?: Options): Starter;
  /** Cuts one resource down to what keeps its verdict and path. */
  minimize(request: Request, catalog?: Catalog, options?: MinimizeOptions): Reproduction;
  /** Gives one resource's script in a form that Argo CD takes. */
  exportScript(request: Request, catalog?: Catalog, options?: ExportOptions): Export;
}

export interface Request {
  /** Manifests, or any text that holds some. */
  inputs?: Input[];
  /** Acts as an argocd-cm entry that matches every kind. */
  script?: Input;
  /** `useOpenLibs` for `script`. */
  open_libs?: boolean;
  /** An argocd-cm. */
  config?: Input;
  /** What `os.time()` returns, in whole seconds since 1970. The current time by default. */
  now?: number;
  /** Has `check` fill in each resource's `what_if`. */
  what_if?: boolean;
}

export interface Input {
  text: string;
  /** What locations in the text give as their `file`. */
  name?: string;
}

/** The scripts that Argo CD bundles. The package holds none of them. */
export interface Catalog {
  /** What the report calls this catalog. */
  name?: string;
  /** Every folder that has a script, like `cert-manager.io/Certificate`. By default, 3.4.3's. */
  keys?: string[];
  /** The `health.lua` of each key. Only those that resources need have to be here. */
  scripts?: Record<string, string>;
}

export interface Options {
  /** An index into the report's resources. 0 by default. */
  resource?: number;
}

export interface MinimizeOptions extends Options {
  /** Keeps every field that the check read, with its value. */
  fields_read?: boolean;
}

export interface ExportOptions extends Options {
  /** `argocd-cm` by default. */
  to?: ExportForm;
  /** `group/Kind`, `Kind` or a glob, in place of the key that the script or the resource has. */
  key?: string;
}

export interface Patched {
  /** An index into the request's inputs. */
  input: number;
  /** That input's new text. */
  text: string;
  /** The resource had to be written anew, which loses its comments and anchors. */
  rewritten: boolean;
}
