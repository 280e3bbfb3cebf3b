// Session storage, so that pasted text survives a reload and goes when the tab does. The Rust twin
// of this is in web/src/ui/storage.rs.

/** Storing a megabyte takes several frames, so it waits for typing to pause or the page to go. */
const PAUSE_MS = 1000;

const waiting = new Map<string, string>();
const refused = new Set<string>();
let timer = 0;
let isLeaving = false;
let onRefusal = () => {};

export function recall(key: string): string | undefined {
  try {
    return waiting.get(key) ?? sessionStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, text: string): void {
  waiting.set(key, text);
  clearTimeout(timer);
  if (isLeaving) store();
  else timer = window.setTimeout(store, PAUSE_MS);
}

/** `listener` hears when storage stops holding everything. */
export function watchRefusals(listener: () => void): void {
  onRefusal = listener;
  for (const type of ["pagehide", "pageshow"]) {
    addEventListener(type, () => {
      isLeaving = type === "pagehide";
      store();
    });
  }
  // A tab in the background can be discarded without another event.
  addEventListener("visibilitychange", store);
}

function store(): void {
  for (const [key, text] of waiting) {
    try {
      // An older text must not come back in place of one that did not fit.
      sessionStorage.removeItem(key);
      sessionStorage.setItem(key, text);
      refused.delete(key);
    } catch {
      if (refused.size === 0) onRefusal();
      refused.add(key);
    }
  }
  waiting.clear();
}
