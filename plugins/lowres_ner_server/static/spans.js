// The span view: a text with its marks. Offsets are code points, as everywhere on the server.

import { directionOf, orient } from "./direction.js";
import { element } from "./page.js";

const PARAGRAPH = /[^\n\r\f\v\x85\u2028\u2029]*(?:\r\n|[^])?/g;

/** The number of leading items that pass the test, in a list where those come first. */
export function bisect(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle], middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class SpanView {
  /** `direction` is the usual one of the language, and `lang` its code. Put `node` on the page. */
  constructor({ lang = "", direction = "ltr" } = {}) {
    this.node = element("div", { className: "text", lang, translate: false });
    this.usualDirection = direction;
    this.show("");
  }

  /**
   * Draw a text. A span is {start, end}, with any of `caption` (drawn after it), `colour`, `className` and `title`.
   * Where spans overlap, the earlier is drawn over the shared part.
   */
  show(text, spans = []) {
    this.spans = [...spans].sort((a, b) => a.start - b.start || b.end - a.end);
    if (text !== this.text) this.#layOut(text);
    let next = 0;
    for (const paragraph of this.paragraphs) {
      const own = [];
      while (next < this.spans.length && this.unit(this.spans[next].end) <= paragraph.from) next++;
      for (let at = next; at < this.spans.length && this.unit(this.spans[at].start) < paragraph.to; at++) {
        own.push(this.spans[at]);
      }
      // Shaping a long text anew takes seconds, so a paragraph is drawn again only if its marks have changed.
      const drawn = JSON.stringify(own, ["start", "end", "caption", "colour", "className", "title"]);
      if (drawn !== paragraph.drawn) Object.assign(paragraph, { drawn, pieces: this.#fill(paragraph, own) });
    }
    this.pieces = this.paragraphs.flatMap((paragraph) => paragraph.pieces);
    return this;
  }

  #layOut(text) {
    this.text = text;
    // JavaScript counts UTF-16 units, of which these characters have two.
    this.astral = Array.from(text.matchAll(/[\u{10000}-\u{10ffff}]/gu), (match) => match.index);
    this.length = text.length - this.astral.length;
    this.paragraphs = [];
    this.node.replaceChildren();
    for (const { 0: line, index: from } of text.matchAll(PARAGRAPH)) {
      if (!line) continue;
      const previous = this.paragraphs.at(-1)?.direction;
      const direction = /\p{L}/u.test(line) || !previous ? directionOf(line, this.usualDirection) : previous;
      const node = orient(element("div", { className: "paragraph" }), direction);
      this.paragraphs.push({ from, to: from + line.length, direction, node });
      if (direction !== "ttb") this.node.append(node);
      else if (previous === "ttb") this.node.lastChild.append(node);
      else this.node.append(element("div", { className: "columns" }, [node]));
    }
  }

  /** Fill a paragraph with its text and marks, and return its text nodes with the offset of each. */
  #fill({ from, to, direction, node }, spans) {
    const pieces = [];
    let position = from;
    const textUpTo = (end) => {
      const piece = { from: position, node: new Text(this.text.slice(position, end)) };
      if (end > position) pieces.push(piece);
      position = end;
      return piece.node;
    };
    const last = from + this.text.slice(from, to).trimEnd().length;
    node.replaceChildren();
    for (const span of spans) {
      const [start, end] = [Math.max(this.unit(span.start), position), this.unit(span.end)];
      if (start >= Math.min(end, last)) continue;
      node.append(textUpTo(start));
      const words = textUpTo(Math.min(end, last));
      node.append(mark(span, words, direction, !this.text.slice(last, end).trim()));
    }
    node.append(textUpTo(to));
    return pieces;
  }

  /** A code-point offset as an offset into `text`, and the other way round. */
  unit(point) {
    return point + bisect(this.astral, (unit, before) => unit - before < point);
  }

  point(unit) {
    return unit - bisect(this.astral, (other) => other < unit);
  }

  slice({ start, end }) {
    return this.text.slice(this.unit(start), this.unit(end));
  }

  directionAt(point) {
    const unit = this.unit(point);
    return this.paragraphs[bisect(this.paragraphs, ({ from }) => from <= unit) - 1]?.direction ?? this.usualDirection;
  }

  /** The DOM range of a stretch that is not empty. */
  range({ start, end }) {
    const [from, to] = [this.unit(start), this.unit(end)];
    const first = this.pieces[bisect(this.pieces, (piece) => piece.from <= from) - 1];
    const last = this.pieces[bisect(this.pieces, (piece) => piece.from < to) - 1];
    const range = new Range();
    range.setStart(first.node, from - first.from);
    range.setEnd(last.node, to - last.from);
    return range;
  }

  /** The offset of a DOM position. One outside the view gives the nearer end of the text. */
  offsetOf(node, offset) {
    const position = new Range();
    position.setStart(node, offset);
    const piece = this.pieces[bisect(this.pieces, (other) => position.comparePoint(other.node, 0) <= 0) - 1];
    return piece ? this.point(piece.from + (piece.node === node ? offset : piece.node.length)) : 0;
  }
}

// The mark is isolated and runs as its paragraph does, so its caption follows it and never reaches a neighbour.
// The words inside keep their own direction.
function mark(span, words, direction, isLast) {
  const own = direction === "ttb" ? "ltr" : directionOf(words.data, direction);
  const inner = element("bdi", { dir: own === "rtl" ? "rtl" : "ltr" }, [words]);
  const node = element("mark", { className: span.className ?? "", title: span.title ?? "" }, [inner]);
  if (span.colour) node.style.backgroundColor = span.colour;
  if (span.caption && isLast) node.dataset.caption = span.caption;
  node.span = span;
  return node;
}
