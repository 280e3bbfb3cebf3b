import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import {
  history,
  historyKeymap,
  indentLess,
  indentMore,
  isolateHistory,
  standardKeymap,
} from "@codemirror/commands";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { yaml } from "@codemirror/legacy-modes/mode/yaml";
import { Compartment, EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  lineNumbers,
  placeholder,
  type Tooltip,
  type ViewUpdate,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import styles from "../styles/editor.css";
import { type Marks, marksField, noMarks, setMarks } from "./marks.ts";

/** Past this many characters, edits are reported when typing pauses instead of at every key. */
const LARGE_TEXT = 100_000;
const PAUSE_MS = 150;
/** How much of the text before the cursor completion looks at. */
const COMPLETION_CONTEXT = 20_000;
/** Lines that Lua hardly ever has: a YAML or JSON key, a fence or a prompt. */
const UNLIKE_LUA = /^[ \t>{[-]{0,200}("[^"\n]{1,200}":|[\w.*/][\w.*/-]{0,200}:\s|```|\$ )/m;

/** The Rust side of an editor: `Listener` in web/src/ui/editor.rs. */
interface Listener {
  edited(text: string, pasted: boolean): void;
  relocate(text: string): Promise<boolean>;
  pointed(line: number): void;
  left(): void;
  hover(offset: number): { from: number; to: number; lines: string[] } | undefined;
  complete(before: string): Promise<{ typed: number; options: Suggestion[] } | undefined>;
  free(): void;
}

interface Suggestion {
  label: string;
  detail: string;
}

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

export class Editor {
  readonly #view: EditorView;
  readonly #listener: Listener;
  readonly #placeholder = new Compartment();
  /** Set while there are edits that the listener has not heard of. */
  #pauseTimer = 0;
  #pasted = false;
  #replacing = false;
  #closed = false;

  constructor(parent: HTMLElement, label: string, isLua: boolean, doc: string, listener: Listener) {
    this.#listener = listener;
    // In a shadow root CodeMirror adopts its style sheet. In a document it would add a <style>,
    // which the Content-Security-Policy forbids.
    const root = parent.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    this.#view = new EditorView({
      doc,
      root,
      parent: root,
      extensions: [
        lineNumbers(),
        highlightSpecialChars(),
        history(),
        parent.closest(".readonly")
          ? [EditorState.readOnly.of(true), EditorState.changeFilter.of(() => this.#replacing)]
          : [],
        StreamLanguage.define(isLua ? lua : yaml),
        syntaxHighlighting(classHighlighter),
        marksField,
        hoverTooltip((_, offset) => this.#hover(offset), { hoverTime: 150, hideOnChange: true }),
        isLua ? autocompletion({ override: [this.#complete], icons: false }) : [],
        keymap.of([
          ...standardKeymap,
          ...historyKeymap,
          { key: "Mod-]", run: indentMore },
          { key: "Mod-[", run: indentLess },
        ]),
        this.#placeholder.of([]),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of((update) => this.#updated(update)),
        EditorView.domEventHandlers({
          // The app opens a dropped file in place of the text.
          drop: (event) => Boolean(event.dataTransfer?.files.length),
          paste: (event) => isLua && this.#screenPaste(event),
          blur: () => this.#left(),
          beforeinput: typeOverSelection,
        }),
      ],
    });
    addEventListener("pagehide", this.#flush);
  }

  /** Replaces the text in one step that can be undone. */
  setText(insert: string): void {
    const { length } = this.#view.state.doc;
    this.#pasted = false;
    this.#cancelPause();
    this.#replacing = true;
    this.#view.dispatch({
      changes: { from: 0, to: length, insert },
      selection: { anchor: 0 },
      effects: setMarks.of(noMarks),
      annotations: isolateHistory.of("full"),
    });
    this.#replacing = false;
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  setPlaceholder(text: string): void {
    this.#view.dispatch({ effects: this.#placeholder.reconfigure(placeholder(text)) });
  }

  setMarks(marks: Marks): void {
    if (!this.#pauseTimer) this.#view.dispatch({ effects: setMarks.of(marks) });
  }

  /** Scrolls a line into view, unless someone is typing here. The page around it stays put. */
  reveal(line: number): void {
    this.#view.requestMeasure({
      read: (view) => {
        const { doc } = view.state;
        const block = view.lineBlockAt(doc.line(Math.max(1, Math.min(line, doc.lines))).from);
        const { scrollTop, clientHeight } = view.scrollDOM;
        const seen =
          block.top >= scrollTop && block.bottom + block.height <= scrollTop + clientHeight;
        return seen || view.hasFocus ? undefined : block.top - clientHeight / 2;
      },
      write: (top, view) => top !== undefined && view.scrollDOM.scrollTo({ top }),
    });
  }

  close(): void {
    this.#closed = true;
    this.#cancelPause();
    removeEventListener("pagehide", this.#flush);
    this.#view.destroy();
    this.#listener.free();
  }

  #updated({ state, docChanged, selectionSet, transactions }: ViewUpdate): void {
    if (this.#replacing) return;
    if (docChanged) {
      this.#pasted ||= transactions.some((change) => change.isUserEvent("input.paste"));
      this.#cancelPause();
      this.#pauseTimer = window.setTimeout(this.#flush, PAUSE_MS);
      if (state.doc.length < LARGE_TEXT) this.#flush();
    } else if (selectionSet && state.selection.main.empty && !this.#pauseTimer) {
      this.#listener.pointed(state.doc.lineAt(state.selection.main.head).number);
    }
  }

  #left(): void {
    if (this.#closed) return;
    this.#flush();
    // Going to another window, perhaps to copy a script, is not leaving.
    if (this.#view.root.activeElement !== this.#view.contentDOM) this.#listener.left();
  }

  #cancelPause(): void {
    clearTimeout(this.#pauseTimer);
    this.#pauseTimer = 0;
  }

  readonly #flush = () => {
    if (!this.#pauseTimer) return;
    this.#cancelPause();
    const pasted = this.#pasted;
    this.#pasted = false;
    this.#listener.edited(this.#view.state.doc.toString(), pasted);
  };

  /** Holds back what may be a ticket until the engine has read it, so that it never runs as Lua. */
  #screenPaste(event: ClipboardEvent): boolean {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (this.#view.state.readOnly || !UNLIKE_LUA.test(text)) return false;
    void this.#listener.relocate(text).then((moved) => {
      if (moved || this.#closed) return;
      const insertion = this.#view.state.replaceSelection(text);
      this.#view.dispatch(insertion, { userEvent: "input.paste", scrollIntoView: true });
    });
    return true;
  }

  #hover(offset: number): Tooltip | null {
    const found = this.#pauseTimer ? undefined : this.#listener.hover(offset);
    if (!found) return null;
    const dom = document.createElement("div");
    dom.role = "tooltip";
    dom.textContent = found.lines.join("\n");
    return { pos: found.from, end: found.to, above: true, create: () => ({ dom }) };
  }

  readonly #complete: CompletionSource = async ({ state, pos }) => {
    const before = state.sliceDoc(Math.max(0, pos - COMPLETION_CONTEXT), pos);
    const found = await this.#listener.complete(before);
    if (!found) return null;
    const options = found.options.map((option) => ({ ...option, apply: applyKey }));
    return { from: pos - found.typed, options, validFor: /^\w*$/ };
  };
}

/** A key in brackets takes the place of the dot as well. */
function applyKey(view: EditorView, { label }: { label: string }, start: number, to: number) {
  const from = label.startsWith("[") ? start - 1 : start;
  view.dispatch({
    changes: { from, to, insert: label },
    selection: { anchor: from + label.length },
    userEvent: "input.complete",
  });
}

/** Left to it, Chromium merges the lines with inline styles, and reports a breach of policy. */
function typeOverSelection(event: InputEvent, view: EditorView): boolean {
  // The event has no target ranges in a plain-text editor. Only Chromium's shadow roots have this.
  const selection = (view.root as Partial<Document>).getSelection?.();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  if (event.inputType !== "insertText" || !event.data || !range || range.collapsed) return false;
  // CodeMirror hears of a selection made by a script only after this event.
  if (view.state.selection.main.empty) {
    const anchor = view.posAtDOM(range.startContainer, range.startOffset);
    const head = view.posAtDOM(range.endContainer, range.endOffset);
    view.dispatch({ selection: { anchor, head } });
  }
  view.dispatch(view.state.replaceSelection(event.data), {
    userEvent: "input.type",
    scrollIntoView: true,
  });
  return true;
}
