import {
  type EditorState,
  type Range,
  RangeSet,
  type RangeValue,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutterLineClass } from "@codemirror/view";

/** What to draw in an editor, as web/src/marks.rs decides it. Offsets count UTF-16 units. */
export interface Marks {
  spans: { from: number; to: number; class: string }[];
  lines: { line: number; class: string; note: string }[];
}

export const noMarks: Marks = { spans: [], lines: [] };
export const setMarks = StateEffect.define<Marks>();

class LineClass extends GutterMarker {
  constructor(override elementClass: string) {
    super();
  }

  override eq(other: LineClass): boolean {
    return other.elementClass === this.elementClass;
  }
}

function draw(marks: Marks, doc: Text) {
  const text: Range<Decoration>[] = [];
  const gutter: Range<GutterMarker>[] = [];
  for (const span of marks.spans) {
    const to = Math.min(span.to, doc.length);
    // What is typed at the end of a value is most likely part of it.
    const mark = Decoration.mark({ class: span.class, inclusiveEnd: true });
    if (span.from < to) text.push(mark.range(span.from, to));
  }
  for (const mark of marks.lines) {
    const { from } = doc.line(Math.max(1, Math.min(mark.line, doc.lines)));
    const attributes: Record<string, string> = mark.note ? { "data-note": mark.note } : {};
    text.push(Decoration.line({ class: mark.class, attributes }).range(from));
    gutter.push(new LineClass(mark.class).range(from));
  }
  return { text: Decoration.set(text, true), gutter: RangeSet.of(gutter, true) };
}

/** Marks follow the text through edits until the next report replaces them. */
export const marksField = StateField.define<ReturnType<typeof draw>>({
  create: (state) => draw(noMarks, state.doc),
  update(drawn, { effects, changes, newDoc }) {
    for (const effect of effects) if (effect.is(setMarks)) return draw(effect.value, newDoc);
    return { text: drawn.text.map(changes), gutter: drawn.gutter.map(changes) };
  },
  provide: (field) => [
    EditorView.decorations.from(field, (drawn) => drawn.text),
    gutterLineClass.from(field, (drawn) => drawn.gutter),
  ],
});

/** Whether the marks that followed the last edits are already these. */
export function isDrawn(marks: Marks, state: EditorState): boolean {
  const [drawn, wanted] = [state.field(marksField), draw(marks, state.doc)];
  return isSame(drawn.text, wanted.text) && isSame(drawn.gutter, wanted.gutter);
}

/** `RangeSet.eq` passes over marks on spans. */
function isSame(one: RangeSet<RangeValue>, other: RangeSet<RangeValue>): boolean {
  const [a, b] = [one.iter(), other.iter()];
  while (a.value && b.value && a.from === b.from && a.to === b.to && a.value.eq(b.value)) {
    a.next();
    b.next();
  }
  return !a.value && !b.value;
}
