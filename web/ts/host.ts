// Everything that the Yew app imports. Its Rust twin is web/src/ui/host.rs.

import * as manifest from "#manifest";
import { assetUrl } from "./assets.ts";

export { Editor } from "./editor.ts";
export { Engine } from "./engine.ts";
export { forgetLink, pageAddress, watchLinks } from "./links.ts";
export { copyText, save } from "./output.ts";
export { recall, remember, watchRefusals } from "./storage.ts";

const DOWNLOAD_TIMEOUT_MS = 20_000;

export function site(): object {
  const { catalog, upstream } = manifest;
  return { upstream, catalog: catalog && { ...catalog, folder: assetUrl(catalog.folder) } };
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function setModal(dialog: HTMLDialogElement, open: boolean): void {
  if (open && !dialog.open) dialog.showModal();
  if (!open) dialog.close();
}

let focused: Element | null = null;

/** Call this before and after drawing: a button that has gone hands the focus to the verdict. */
export function keepFocus(): void {
  if (focused?.isConnected === false && document.activeElement === document.body) {
    document.querySelector<HTMLElement>(".statement")?.focus({ preventScroll: true });
  }
  focused = document.activeElement;
}

/** Status 0 stands for no answer at all. */
export async function download(url: string): Promise<{ status: number; text: string }> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
    return { status: response.status, text: await response.text() };
  } catch {
    return { status: 0, text: "" };
  }
}

/** Reads a file as people save them: UTF-8, UTF-16 with its mark, or else Windows-1252. */
export async function readFile(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
