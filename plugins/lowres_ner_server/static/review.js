// The page of `review`. It draws a decision only from the server's answer, which comes once that is on disk.

import { $, bindShortcuts, call, count, element, showError } from "./page.js";
import { ask } from "./review-choice.js";
import { DocumentView } from "./review-document.js";
import { focusRow, nameOf, nextDocument, startList, summaries, updateList } from "./review-list.js";
import { selectionTools } from "./selection.js";
import { inTurn } from "./turns.js";

const folder = await call("documents").catch((error) => {
  showError("The documents", error);
  return new Promise(() => {});
});
const shown = new DocumentView(folder, {
  onSelect: describe,
  onPicture: (id, keep) => inTurn("Not saved", () => decide("picture", { id, keep })),
});
const bdi = (text) => element("bdi", {}, [text]);
const current = () => ($("document").hidden ? undefined : shown.data.number);
let [updates, polling] = [0, null];

const fitBar = () => document.documentElement.style.setProperty("--bar", `${$("bar").offsetHeight}px`);

function say(...parts) {
  $("status").replaceChildren(...parts);
  fitBar();
}

/** Show what the selection is, and the decisions that fit it. */
function describe() {
  const selection = current() && shown.selection;
  const span = selection && shown.view.selectedSpan;
  $("decisions").hidden = $("tools").hidden = !selection;
  $("join").hidden = $("part").hidden = !(span?.label === "PERSON");
  $("read").hidden = !current();
  if (!selection) return say(current() ? "Select words to hide them or to keep them visible." : "");
  const state = span?.placeholder ? `is hidden as ${span.placeholder}` : span?.kept ? "is kept visible" : "is visible";
  const why = span?.reason ? `: ${span.reason}` : "";
  say(bdi(shown.view.slice(selection).slice(0, 80)), span ? ` ${state}${why}.` : " is selected.");
}

function update({ summaries: changed, writing }) {
  updates += 1;
  updateList(changed);
  if (current()) {
    const { source, output, hidden, doubts, read, problem, published } = summaries.get(current());
    const file = problem ? `Not written: ${problem}` : `${published ? "Written" : "Being written"} as ${output}`;
    $("source").textContent = nameOf({ source });
    $("summary").textContent = `${hidden} hidden · ${count(doubts, "doubt")} · ${read ? "Read" : "Not read yet"} · ${file}`;
    $("summary").className = problem ? "notice" : "note";
    $("unread").hidden = !read;
  }
  clearTimeout(polling);
  if (writing) polling = setTimeout(refresh, 700);
}

async function refresh() {
  const before = updates;
  const answer = await call("documents").catch(() => null);
  if (!answer) return;
  // The answer to a decision has come meanwhile, and is newer.
  if (before !== updates) return refresh();
  update(answer);
  if (answer.failure && !$("errors").firstChild) showError("Not written", { message: answer.failure });
}

function go(number) {
  if (location.hash.slice(1) !== `${number ?? ""}`) history.pushState(null, "", number ? `#${number}` : location.pathname);
  [$("list").hidden, $("document").hidden] = [Boolean(number), !number];
}

function draw(answer) {
  const data = answer.document;
  const moved = current() !== data.number;
  go(data.number);
  shown.show(data);
  update(answer);
  if (moved) {
    scrollTo(0, 0);
    shown.view?.node.focus({ preventScroll: true });
  }
  describe();
}

async function open(number) {
  if (number) return draw(await call(`documents/${number}`));
  go();
  describe();
  focusRow(shown.data?.number);
  await refresh();
}

async function decide(route, fields) {
  const { number, version } = shown.data;
  if (fields.everywhere) say("Looking through every document…");
  const answer = await call(`documents/${number}/${route}`, { version, ...fields }).catch(async (error) => {
    describe();
    if (error.status === 409) await open(number);
    throw error;
  });
  draw(answer);
  $("status").prepend(answer.changed > 1 ? `Saved, in ${answer.changed} documents. ` : "Saved. ");
}

function decideOnSelection(route, fields = {}) {
  const { selection } = shown;
  const label = shown.view.selectedSpan?.label;
  const usual = folder.labels.includes(label) ? label : folder.labels[0];
  inTurn("Not saved", () => decide(route, { ...selection, label: usual, ...fields }));
}

function join() {
  const { placeholder } = shown.view.selectedSpan;
  const names = new Map();
  for (const span of shown.spans.filter((other) => other.label === "PERSON" && other.placeholder !== placeholder)) {
    const name = shown.views[span.page].slice(span);
    if (name.length > (names.get(span.placeholder)?.length ?? 0)) names.set(span.placeholder, name);
  }
  const people = Array.from(names, ([value, name]) => ({ value, content: [`${value} `, bdi(name)] }));
  const onChoice = (into) => inTurn("Not saved", () => decide("join", { placeholder, into }));
  ask(`${placeholder} is the same person as:`, people, onChoice, { anyPerson: Boolean(summaries.get(current()).case) });
}

/** The selection goes, so that a key meant for the next find does not act on the last one. */
function foundNone(message) {
  shown.view?.select(null);
  say(message);
}

async function goToDoubt(step) {
  let doubt = current() && shown.next("doubt", step);
  if (!doubt) {
    const number = nextDocument(current(), step, (summary) => summary.doubts > 0);
    if (!number) return foundNone("No doubts are left. A missed name may raise none, so read each document too.");
    await open(number);
    doubt = shown.next("doubt", step, null);
  }
  if (doubt) shown.select(doubt);
}

async function undo() {
  const answer = await call("undo", {});
  if (!answer.document) return say("There is nothing to undo.");
  draw(answer);
  $("status").prepend("Undone. ");
}

async function markRead() {
  await decide("read", { read: true });
  await open(nextDocument(current(), 1, (summary) => !summary.read && summary.output));
  $("status").prepend("Marked as read. ");
}

const navigation = (action) => () => inTurn("Not opened", action);
const actions = {
  hide: () => decideOnSelection("hide"),
  "hide-all": () => decideOnSelection("hide", { everywhere: true }),
  keep: () => decideOnSelection("keep"),
  "keep-all": () => decideOnSelection("keep", { everywhere: true }),
  part: () => decideOnSelection("part"),
  type: () => {
    const types = folder.labels.map((value) => ({ value, content: [value] }));
    ask("Hide as:", types, (label) => decideOnSelection("hide", { label }));
  },
  join,
  undo: () => inTurn("Not undone", undo),
  read: () => inTurn("Not saved", markRead),
  unread: () => inTurn("Not saved", () => decide("read", { read: false })),
  "next-doubt": navigation(() => goToDoubt(1)),
  "previous-doubt": navigation(() => goToDoubt(-1)),
  "next-guess": () => {
    const guess = shown.next("unsure", 1) ?? shown.next("unsure", 1, null);
    if (guess) shown.select(guess);
    else foundNone("Nothing in this document is hidden on a guess.");
  },
  next: navigation(() => open(nextDocument(current(), 1))),
  previous: navigation(() => open(nextDocument(current(), -1))),
  "to-list": navigation(() => open()),
};
for (const [id, action] of Object.entries(actions)) $(id).addEventListener("click", action);
$("bar").addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
$("tools").append(selectionTools(() => shown.view));
new ResizeObserver(fitBar).observe($("bar"));
bindShortcuts();
startList(folder.summaries, (number) => inTurn("Not opened", () => open(number)));
update(folder);
const openAddress = navigation(() => open([...summaries.keys()].find((number) => `#${number}` === location.hash)));
addEventListener("popstate", () => location.hash.includes("=") || openAddress());
openAddress();
