// The sentence that is being labelled: a span view whose spans can be added, removed, retyped and resized.

import { SelectableView } from "./selection.js";

const overlap = (a, b) => a.start < b.end && b.start < a.end;

export class Editor extends SelectableView {
  /** `onChange()` hears of every change to `entities`, a list of {start, end, label}. */
  constructor({ onChange, ...options }) {
    super(options);
    Object.assign(this, { onChange, entities: [], history: [], types: [], words: [] });
  }

  open({ text, words }, entities) {
    Object.assign(this, { words, history: [] });
    this.show(text, [], words).select(null);
    this.#set(entities.map(({ start, end, label }) => ({ start, end, label })));
  }

  /** Spans of a type that was removed go with it. */
  setTypes(types) {
    this.types = types;
    this.#set(this.entities);
  }

  /** Give the selection this type, in place of the spans that it touches. */
  label(label) {
    if (this.selection) this.#change([...this.#others(), { ...this.selection, label }]);
  }

  remove() {
    if (this.touchesSpan) this.#change(this.#others());
  }

  get touchesSpan() {
    return this.#others().length < this.entities.length;
  }

  /** A selected span follows its selection, as far as its neighbours. */
  resize(edge, step) {
    const span = this.selectedSpan;
    const others = this.#others();
    super.resize(edge, step);
    if (!span || this.selectedSpan === span) return;
    if (others.some((other) => overlap(other, this.selection))) this.select(span);
    else this.#change([...others, { ...this.selection, label: span.label }]);
  }

  nextSpan() {
    this.select(this.spans.find(({ start }) => start >= (this.selection?.end ?? 0)) ?? this.spans[0]);
  }

  undo() {
    this.#set(this.history.pop());
  }

  #others() {
    return this.entities.filter((span) => !this.selection || !overlap(span, this.selection));
  }

  #change(entities) {
    this.history.push(this.entities);
    this.#set(entities);
  }

  #set(entities) {
    const types = new Map(this.types.map((type) => [type.name, type]));
    this.entities = entities.filter(({ label }) => types.has(label));
    const marks = this.entities.map((span) => {
      const { colour, title } = types.get(span.label);
      return { ...span, caption: span.label, colour, title };
    });
    this.show(this.text, marks, this.words);
    this.onChange();
  }
}
