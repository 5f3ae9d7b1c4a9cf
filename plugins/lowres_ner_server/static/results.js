// Drawing what `serve` found in one input: its entities, what its redaction hides, and tables of both.

import { orient } from "./direction.js";
import { element } from "./page.js";
import { SpanView } from "./spans.js";

const MOST_ROWS = 2000;
const percent = (score) => `${Math.round(100 * score)}%`;
const bdi = (text) => element("bdi", {}, [text]);

export function chip(type) {
  const node = element("bdi", { className: "chip" }, [type.title]);
  node.style.backgroundColor = type.colour;
  return node;
}

/** `parts` are the input's pages, each with its `entities`, and its `redaction` if it has one. */
export function resultSection({ name, parts }, model) {
  const options = { lang: model.language.code, direction: model.direction };
  const section = element("section", {}, name ? [element("h2", {}, [bdi(name)])] : []);
  const [entities, doubts] = [[], []];
  for (const part of parts) {
    const view = new SpanView(options).show(part.text, part.entities.map((entity) => entitySpan(entity, model)));
    const words = (stretch) =>
      orient(element("bdi", { lang: options.lang }, [view.slice(stretch)]), view.directionAt(stretch.start));
    const heading = (title) => element("h3", {}, [part.page ? `Page ${part.page}: ${title.toLowerCase()}` : title]);
    const sides = [element("div", { className: "entities" }, [heading("Entities"), view.node])];
    if (part.redaction) {
      const redacted = new SpanView(options).show(part.text, redactionSpans(part.redaction));
      sides.push(element("div", { className: "redaction" }, [heading("What the redacted text hides"), redacted.node]));
    }
    const notes = (part.notes ?? []).map((note) => element("p", { className: "notice" }, [note]));
    section.append(...notes, element("div", { className: "sides" }, sides));
    for (const entity of part.entities) {
      entities.push(() => [words(entity), chip(model.byName.get(entity.label)), percent(entity.score), part.page]);
    }
    for (const doubt of part.redaction?.doubtful ?? []) doubts.push(() => [words(doubt), doubt.reason, part.page]);
  }
  const page = parts.some((part) => part.page) ? ["Page"] : [];
  if (doubts.length) section.append(table("doubts", ["Doubtful, and not hidden", "Why", ...page], doubts));
  if (entities.length) section.append(table("found", ["Entity", "Type", "Confidence", ...page], entities));
  else section.append(element("p", { className: "note" }, ["No entities."]));
  // A column of vertical text scrolls sideways, also by keyboard.
  for (const columns of section.querySelectorAll(".columns")) columns.tabIndex = 0;
  return section;
}

function entitySpan({ start, end, label, score }, model) {
  const { title, colour } = model.byName.get(label);
  return { start, end, colour, caption: title, title: `${title}, ${percent(score)}` };
}

/** The spans of a redaction, with the fields that the server gave them. */
export function redactionSpans({ hidden, doubtful, kept = [] }) {
  const marked = (span, className, caption) => ({ ...span, className, caption, title: span.reason });
  return [
    ...hidden.map((span) => marked(span, span.unsure ? "hidden guess" : "hidden", span.placeholder)),
    ...doubtful.map((span) => marked({ ...span, doubt: true }, "doubt", "?")),
    ...kept.map((span) => marked({ ...span, kept: true }, "kept")),
  ];
}

function table(className, heads, rows) {
  const cell = (name, content, column) =>
    element(name, { className: ["Confidence", "Page"].includes(heads[column]) ? "number" : "" }, [content ?? ""]);
  const row = (name, cells) => element("tr", {}, heads.map((_, column) => cell(name, cells[column], column)));
  const body = element("tbody", {}, rows.slice(0, MOST_ROWS).map((cells) => row("td", cells())));
  const cut = `This table has the first ${MOST_ROWS} of ${rows.length}. The text above marks them all.`;
  const caption = rows.length > MOST_ROWS ? [element("caption", { className: "note" }, [cut])] : [];
  return element("table", { className }, [...caption, element("thead", {}, [row("th", heads)]), body]);
}
