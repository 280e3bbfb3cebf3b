// embed.js: defines the element, and fetches nothing else until one is in view. It is a classic
// script, so that it works wherever a docs tool lets one be listed.

import * as manifest from "#manifest";
import type * as Mount from "./mount.ts";

const NAME = "healthtrace-embed";
const own = document.currentScript ?? document.querySelector('script[src$="embed.js"]');
const site = new URL(".", (own as HTMLScriptElement).src);

const sheet = new CSSStyleSheet();
sheet.replaceSync(":host(:not([hidden])) { display: block; min-height: 1px; margin: 1em 0 }");

class HealthtraceEmbed extends HTMLElement {
  readonly #root = this.attachShadow({ mode: "open" });
  readonly #observer = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) void this.#start();
  });
  /** Aborted when the element leaves the document. */
  #life: AbortController | undefined;

  connectedCallback(): void {
    if (this.#life) return;
    this.#life = new AbortController();
    this.#root.adoptedStyleSheets = [sheet];
    this.#root.replaceChildren(document.createElement("slot"));
    const observe = () => this.#observer.observe(this);
    // Until then, its code blocks may not all have been parsed.
    if (document.readyState !== "loading") observe();
    else document.addEventListener("DOMContentLoaded", observe, { signal: this.#life.signal });
  }

  disconnectedCallback(): void {
    // An element that is only being moved keeps its edits.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#observer.disconnect();
      this.#life?.abort();
      this.#life = undefined;
    });
  }

  async #start(): Promise<void> {
    this.#observer.disconnect();
    const signal = this.#life?.signal;
    if (!signal) return;
    try {
      const { mount }: typeof Mount = await import(new URL(`assets/${manifest.embed}`, site).href);
      await mount(this, this.#root, site, signal);
    } catch (cause) {
      if (signal.aborted) return;
      const message = document.createElement("p");
      message.role = "alert";
      message.textContent =
        typeof cause === "string"
          ? `healthtrace cannot show this example. ${cause}`
          : `healthtrace did not load from ${site} (${cause}). That site must allow other ` +
            "origins (CORS), and this one must allow WebAssembly.";
      this.#root.replaceChildren(document.createElement("slot"), message);
    }
  }
}

/** An iframe cannot size itself, so it asks. */
function resizeFrame({ origin, source, data }: MessageEvent): void {
  const height: unknown = data?.healthtraceHeight;
  if (origin !== site.origin || typeof height !== "number") return;
  for (const frame of document.querySelectorAll("iframe")) {
    if (frame.contentWindow === source) frame.height = String(height);
  }
}

// Instant navigation runs a page's scripts again on every visit.
if (!customElements.get(NAME)) {
  customElements.define(NAME, HealthtraceEmbed);
  addEventListener("message", resizeFrame);
}
