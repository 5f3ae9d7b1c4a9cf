// The review page's list of documents.

import { $, count, element } from "./page.js";

const FILTERS = {
  all: () => true,
  unread: (summary) => !summary.read,
  doubts: (summary) => summary.doubts > 0,
  problem: (summary) => Boolean(summary.problem),
};

/** The summary of each document, by its number. */
export const summaries = new Map();
const rows = new Map();
let [onOpen, folder] = [];

const isPending = (summary) => !summary.published && !summary.problem;

/** A document's path, without the folders that all of them share. */
export const nameOf = ({ source }) => (source.startsWith(folder) ? source.slice(folder.length) : source);

export function startList(all, open) {
  onOpen = open;
  folder = all[0]?.source ?? "";
  const shorten = () => (folder = folder.replace(/[^\\/]*.$/s, ""));
  do shorten();
  while (folder && !all.every(({ source }) => source.startsWith(folder)));
  for (const id of ["filter", "search"]) $(id).addEventListener("input", filter);
  $("rows").addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const links = [...$("rows").querySelectorAll("tr:not([hidden]) a")];
    links[links.indexOf(event.target) + step]?.focus();
  });
}

export function updateList(changed) {
  for (const summary of changed) {
    if (JSON.stringify(summary) === JSON.stringify(summaries.get(summary.number))) continue;
    summaries.set(summary.number, summary);
    drawRow(summary);
  }
  filter();
  const all = [...summaries.values()];
  const [pending, problems] = [isPending, FILTERS.problem].map((test) => all.filter(test).length);
  const files = [pending && `writing ${count(pending, "file")}…`, problems && `${count(problems, "file")} not written`];
  $("progress").textContent = [
    `${all.filter((summary) => summary.read).length} of ${count(all.length, "document")} read`,
    count(all.reduce((sum, summary) => sum + summary.doubts, 0), "doubt"),
    files.filter(Boolean).join(", ") || "all files are up to date",
  ].join(" · ");
}

export function focusRow(number) {
  (rows.get(number) ?? rows.values().next().value)?.querySelector("a").focus();
}

/** The nearest document after (1) or before (-1) this one that passes the test. It goes round the end. */
export function nextDocument(number, step, test = () => true) {
  const all = step > 0 ? [...summaries.values()] : [...summaries.values()].reverse();
  const following = all.findIndex((summary) => summary.number === number) + 1;
  return [...all.slice(following), ...all.slice(0, following)].find(test)?.number;
}

function drawRow({ number, source, output, hidden, doubts, read, problem }) {
  if (!rows.has(number)) {
    const onclick = (event) => {
      event.preventDefault();
      onOpen(number);
    };
    const name = element("td", {}, [element("a", { href: `#${number}`, onclick }), element("div", { className: "problem" })]);
    const others = ["wide", "number", "number", ""].map((className) => element("td", { className }));
    rows.set(number, $("rows").appendChild(element("tr", {}, [name, ...others])));
  }
  const [name, ...others] = rows.get(number).children;
  name.firstChild.replaceChildren(element("bdi", { dir: "ltr" }, [nameOf({ source })]));
  name.lastChild.textContent = problem;
  for (const [column, value] of [output, hidden, doubts, read ? "Yes" : "No"].entries()) others[column].textContent = value;
}

function filter() {
  const [test, name] = [FILTERS[$("filter").value], $("search").value.trim().toLowerCase()];
  for (const [number, summary] of summaries) {
    const hidden = !test(summary) || !`${nameOf(summary)}\n${summary.output}`.toLowerCase().includes(name);
    if (rows.get(number).hidden !== hidden) rows.get(number).hidden = hidden;
  }
}
