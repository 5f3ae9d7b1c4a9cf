// Drawing results. Users' texts and labels enter the page only as text nodes and attribute values.

const LETTERS = {
  rtl: /[\p{sc=Arab}\p{sc=Hebr}\p{sc=Adlm}\p{sc=Nkoo}\p{sc=Rohg}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Mand}]/gu,
  ttb: /\p{sc=Mong}/gu,
};

// The first letter is no guide: a Uyghur sentence may open with "iPhone".
export function directionOf(text, usual) {
  const sample = text.slice(0, 5000);
  const letters = sample.match(/\p{L}/gu)?.length ?? 0;
  if (!letters) return usual;
  return Object.keys(LETTERS).find((way) => 3 * (sample.match(LETTERS[way])?.length ?? 0) >= letters) ?? "ltr";
}

export function orient(node, direction) {
  node.dir = direction === "rtl" ? "rtl" : "ltr";
  for (const way of Object.keys(LETTERS)) node.classList.toggle(way, way === direction);
  return node;
}

export function element(name, properties = {}, children = []) {
  const node = Object.assign(document.createElement(name), properties);
  for (const child of children) node.append(child);
  return node;
}

function coloured(node, type) {
  node.style.backgroundColor = type.colour;
  return node;
}

const percent = (score) => `${Math.round(100 * score)}%`;

export function markedText({ text, entities }, model) {
  // The server counts code points, and JavaScript strings count UTF-16 units.
  const characters = Array.from(text);
  const paragraph = element("p", { className: "text", lang: model.language.code });
  let position = 0;
  for (const entity of entities) {
    const type = model.byName.get(entity.label);
    const mark = element("mark", { title: `${type.title}, ${percent(entity.score)}` }, [entity.text]);
    mark.dataset.title = type.title;
    paragraph.append(characters.slice(position, entity.start).join(""), coloured(mark, type));
    position = entity.end;
  }
  paragraph.append(characters.slice(position).join(""));
  const direction = directionOf(text, model.direction);
  if (direction === "ttb") paragraph.tabIndex = 0; // It scrolls sideways, also by keyboard.
  return orient(paragraph, direction);
}

export function entityTable(pages, model) {
  const rows = pages.flatMap(({ text, entities }) => {
    const direction = directionOf(text, model.direction);
    return entities.map((entity) => {
      const type = model.byName.get(entity.label);
      const chip = element("bdi", { className: "chip", title: type.description }, [type.title]);
      const words = orient(element("bdi", { lang: model.language.code }, [entity.text]), direction);
      const cells = [words, coloured(chip, type), percent(entity.score)];
      return element("tr", {}, cells.map((cell) => element("td", {}, [cell])));
    });
  });
  const heads = ["Entity", "Type", "Confidence"].map((head) => element("th", { scope: "col" }, [head]));
  const parts = [element("thead", {}, [element("tr", {}, heads)]), element("tbody", {}, rows)];
  return rows.length ? element("table", {}, parts) : element("p", { className: "note" }, ["No entities."]);
}

export function csv(inputs, model) {
  const rows = inputs.flatMap(({ name, pages }) =>
    pages.flatMap(({ entities }, index) =>
      entities.map((e) => [name, index + 1, e.start, e.end, e.label, model.byName.get(e.label).title, e.text, e.score]),
    ),
  );
  const header = ["file", "part", "start", "end", "label", "type", "text", "score"];
  // Without the byte order mark Excel does not read UTF-8.
  return "\ufeff" + [header, ...rows].map((row) => row.map(cell).join(",") + "\r\n").join("");
}

function cell(value) {
  if (typeof value === "number") return value;
  // A spreadsheet runs a cell that opens like a formula, unless an apostrophe comes first.
  const inert = /^(?:[\t\r\n]|[\s\p{Cf}]*[=+\-@＝＋－＠])/u.test(value) ? `'${value}` : value;
  return `"${inert.replaceAll('"', '""')}"`;
}
