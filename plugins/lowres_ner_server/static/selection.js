// A span view in which a stretch can be selected by keyboard, mouse or touch.

import { element, keyOf } from "./page.js";
import { SpanView } from "./spans.js";
import * as find from "./stops.js";

// The arrows for the next word, the previous word, the next line and the previous line.
const ARROWS = {
  ltr: ["ArrowRight", "ArrowLeft", "ArrowDown", "ArrowUp"],
  rtl: ["ArrowLeft", "ArrowRight", "ArrowDown", "ArrowUp"],
  ttb: ["ArrowDown", "ArrowUp", "ArrowRight", "ArrowLeft"],
};

export class SelectableView extends SpanView {
  /** `onSelect(selection)` hears of every change. `onLeave(step)` hears of a move past the last (1) or first (-1) word. */
  constructor({ onSelect = () => {}, onLeave = () => {}, ...options } = {}) {
    super(options);
    Object.assign(this, { onSelect, onLeave, byLetter: false });
    Object.assign(this.node, { tabIndex: 0, role: "application", ariaLabel: "Text. The arrow keys select words." });
    this.node.addEventListener("keydown", (event) => this.#key(event));
    this.node.addEventListener("pointerdown", (event) => this.#pointerDown(event));
    this.node.addEventListener("click", (event) => this.#click(event));
  }

  /** As for any view. `words`, as [start, end] pairs, replace the browser's own. The same text keeps its selection. */
  show(text, spans = [], words = null) {
    const same = text === this.text;
    super.show(text, spans);
    if (!same) Object.assign(this, { selection: null, stopsFound: new Map() });
    if (words) this.stopsFound.set(false, words.map(([start, end]) => ({ start, end })));
    this.extendable = false;
    if (!same || this.selection) paint(this);
    return this;
  }

  /** The span that is exactly selected, if any. */
  get selectedSpan() {
    return this.spans.find(({ start, end }) => start === this.selection?.start && end === this.selection.end);
  }

  /** Select {start, end}, or nothing, and scroll it to the "nearest" edge of the window or to its "center". */
  select(stretch, scroll = "nearest") {
    this.selection = stretch ? { start: stretch.start, end: stretch.end } : null;
    this.extendable = false;
    paint(this);
    this.onSelect(this.selection);
    if (this.selection) reveal(this, scroll);
  }

  get stops() {
    if (!this.stopsFound.has(this.byLetter)) this.stopsFound.set(this.byLetter, find.findStops(this, this.byLetter));
    return this.stopsFound.get(this.byLetter);
  }

  /** Select the next (1) or previous (-1) word. A span counts as one word. */
  move(step) {
    const { start, end } = this.selection ?? { start: this.length, end: 0 };
    const stop = step > 0 ? find.firstEndingAfter(this.stops, end) : find.lastStartingBefore(this.stops, start);
    if (!stop) return this.onLeave(step);
    const rest = step > 0 ? { ...stop, start: Math.max(stop.start, end) } : { ...stop, end: Math.min(stop.end, start) };
    this.select(this.#spanOver(rest) ?? rest);
  }

  /** Move the selection's "start" or "end" later (1) or earlier (-1). */
  resize(edge, step) {
    if (!this.selection) return this.move(step);
    const later = edge === "end" ? find.firstEndingAfter : find.firstStartingAfter;
    const earlier = edge === "end" ? find.lastEndingBefore : find.lastStartingBefore;
    const stop = (step > 0 ? later : earlier)(this.stops, this.selection[edge]);
    const resized = { ...this.selection, [edge]: stop?.[edge] };
    if (resized.start < resized.end) this.select(resized);
  }

  #spanOver({ start, end }) {
    return this.byLetter ? undefined : this.spans.find((span) => span.start < end && start < span.end);
  }

  #key(event) {
    if (event.metaKey || event.ctrlKey !== event.altKey) return; // Both together are AltGr.
    const key = keyOf(event);
    const arrow = ARROWS[this.directionAt(this.selection?.start ?? 0)].indexOf(key);
    const step = arrow % 2 ? -1 : 1;
    if (arrow > 1 && this.selection) {
      const stop = find.stopOnNextLine(this, this.stops, this.selection, step);
      if (stop) this.select(this.#spanOver(stop) ?? stop);
      else this.onLeave(step);
    } else if (arrow >= 0 && event.shiftKey) this.resize("end", step);
    else if (arrow >= 0) this.move(step);
    else if (key === "[" || key === "]") this.resize("start", key === "[" ? -1 : 1);
    else if (key === "Home" || key === "End") this.select(this.stops.at(key === "Home" ? 0 : -1));
    else if (key === "Escape" && this.selection) this.select(null);
    else return;
    event.preventDefault();
  }

  // The browser's own selection, made by dragging or by a long press, becomes ours.
  #pointerDown({ pointerType }) {
    this.listening?.abort();
    this.listening = new AbortController();
    const { signal } = this.listening;
    Object.assign(this, { touched: pointerType === "touch", dragged: false });
    if (this.touched) document.addEventListener("selectionchange", () => this.#adopt(), { signal });
    else document.addEventListener("pointerup", () => this.#adopt(), { signal, once: true });
  }

  #adopt() {
    const native = getSelection();
    const range = native.isCollapsed ? null : native.getRangeAt(0);
    if (!range?.intersectsNode(this.node)) return;
    const first = find.firstEndingAfter(this.stops, this.offsetOf(range.startContainer, range.startOffset));
    const last = find.lastStartingBefore(this.stops, this.offsetOf(range.endContainer, range.endOffset));
    if (!this.touched) native.removeAllRanges();
    this.dragged = first?.start < last?.end;
    if (this.dragged) this.select({ start: first.start, end: last.end });
  }

  #click(event) {
    if (this.dragged) return;
    const span = this.byLetter ? undefined : event.target.closest("mark")?.span;
    const [hit, before] = [span ?? this.#stopAt(event), this.selection];
    // A finger has no Shift key, so a tap on a second word extends the selection, and a tap inside it clears it.
    const second = this.touched && this.extendable;
    if (!hit || (second && before.start <= hit.start && hit.end <= before.end)) return this.select(null);
    const extend = before && (event.shiftKey || second);
    this.select(extend ? { start: Math.min(before.start, hit.start), end: Math.max(before.end, hit.end) } : hit);
    this.extendable = !span && !extend;
  }

  #stopAt({ clientX: x, clientY: y }) {
    const caret = document.caretPositionFromPoint?.(x, y);
    const range = caret ? null : document.caretRangeFromPoint(x, y);
    if (!caret && !range) return undefined;
    const offset = this.offsetOf(caret?.offsetNode ?? range.startContainer, caret?.offset ?? range.startOffset);
    const gap = (box) => Math.hypot(Math.max(box.left - x, x - box.right, 0), Math.max(box.top - y, y - box.bottom, 0));
    const distance = (stop) => Math.min(...Array.from(this.range(stop).getClientRects(), gap));
    const around = [find.firstEndingAfter(this.stops, offset), find.lastStartingBefore(this.stops, offset)];
    return around.filter((stop) => stop && distance(stop) < 16).sort((a, b) => distance(a) - distance(b))[0];
  }
}

/** Buttons that resize the selection of the view that `current()` gives, for touch. */
export function selectionTools(current) {
  const button = (text, ariaLabel, onclick) => element("button", { type: "button", ariaLabel, onclick }, [text]);
  const resizer = (text, label, edge, step) => button(text, label, () => current()?.resize(edge, step));
  const letters = button("By letter", "Select by letter", () => {
    const view = current();
    if (!view) return;
    view.byLetter = !view.byLetter;
    letters.ariaPressed = view.byLetter;
  });
  Object.assign(letters, { ariaPressed: false }).dataset.key = ".";
  const tools = element("span", { className: "row", role: "group", ariaLabel: "Selection" }, [
    resizer("Start +", "Start earlier", "start", -1),
    resizer("Start −", "Start later", "start", 1),
    resizer("End −", "End earlier", "end", -1),
    resizer("End +", "End later", "end", 1),
    letters,
  ]);
  tools.addEventListener("mousedown", (event) => event.preventDefault()); // The text keeps the focus.
  return tools;
}

// A highlight changes no element, so letters keep their joined forms while they are selected.
let painted = null;
function paint(view) {
  if (!view.selection && painted !== view) return;
  painted = view;
  const ranges = view.selection ? [view.range(view.selection)] : [];
  if (CSS.highlights) return CSS.highlights.set("selected", new Highlight(...ranges));
  getSelection().removeAllRanges();
  if (!view.touched) for (const range of ranges) getSelection().addRange(range);
}

// Only an element can be scrolled to, within the page's scroll padding, so one stands in for the selection.
function reveal(view, scroll) {
  const range = view.range(view.selection);
  const paragraph = range.startContainer.parentElement.closest(".paragraph");
  const [box, frame] = [range.getClientRects()[0], paragraph.getBoundingClientRect()];
  if (!box) return;
  const anchor = element("span", { className: "anchor" });
  const place = { left: box.x - frame.x, top: box.y - frame.y, width: box.width, height: box.height };
  for (const [name, pixels] of Object.entries(place)) anchor.style[name] = `${pixels}px`;
  paragraph.append(anchor);
  anchor.scrollIntoView({ block: scroll, inline: "nearest" });
  anchor.remove();
}
