// What `cargo xtask dist` knows and the bundle cannot. Addresses are relative to the bundle.

/** The Yew app's WebAssembly. */
export const app: string;
/** The core engine's WebAssembly. */
export const engine: string;
/** The source of worker.ts, bundled. */
export const worker: string;
/** The full engine's WebAssembly. */
export const full: string;
/** full-worker.ts, bundled. */
export const fullWorker: string;
/** Argo CD's repository, up to the tag. */
export const upstream: string;
/** The bundled scripts beside the page, if it was built with a catalog. */
export const catalog: { folder: string; keys: string[] } | null;
/** embed.css, bundled. */
export const embedStyles: string;
/** embed/mount.ts, bundled. Only embed.js, which is built after it, is told of it. */
export const embed: string;
