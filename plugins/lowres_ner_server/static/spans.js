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
    this.text = text;
    this.spans = [...spans].sort((a, b) => a.start - b.start || b.end - a.end);
    // JavaScript counts UTF-16 units, of which these characters have two.
    this.astral = Array.from(text.matchAll(/[\u{10000}-\u{10ffff}]/gu), (match) => match.index);
    this.length = text.length - this.astral.length;
    this.pieces = [];
    this.paragraphs = [];
    const blocks = [];
    let next = 0;
    for (const { 0: line, index: from } of text.matchAll(PARAGRAPH)) {
      if (!line) continue;
      const previous = this.paragraphs.at(-1)?.direction;
      const direction = /\p{L}/u.test(line) || !previous ? directionOf(line, this.usualDirection) : previous;
      const paragraph = { from, to: from + line.length, direction };
      const node = orient(element("div", { className: "paragraph" }), direction);
      next = this.#fill(node, paragraph, next);
      this.paragraphs.push(paragraph);
      if (direction !== "ttb") blocks.push(node);
      else if (previous === "ttb") blocks.at(-1).append(node);
      else blocks.push(element("div", { className: "columns" }, [node]));
    }
    this.node.replaceChildren();
    for (const block of blocks) this.node.append(block);
    return this;
  }

  /** Fill a paragraph, starting at span number `next`, and return the first span that is not finished. */
  #fill(node, { from, to, direction }, next) {
    let position = from;
    const textUpTo = (end) => {
      const piece = { from: position, node: new Text(this.text.slice(position, end)) };
      if (end > position) this.pieces.push(piece);
      position = end;
      return piece.node;
    };
    const last = from + this.text.slice(from, to).trimEnd().length;
    for (; next < this.spans.length; next++) {
      const span = this.spans[next];
      const [start, end] = [Math.max(this.unit(span.start), position), this.unit(span.end)];
      if (start >= to) break;
      if (start < Math.min(end, last)) {
        node.append(textUpTo(start));
        const words = textUpTo(Math.min(end, last));
        node.append(mark(span, words, direction, !this.text.slice(last, end).trim()));
      }
      if (end > to) break;
    }
    node.append(textUpTo(to));
    return next;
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
