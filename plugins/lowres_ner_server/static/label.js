// The page of `label`. The next sentence comes with the server's reply, which is sent once the answer is on disk.

import { directionOf } from "./direction.js";
import { Editor } from "./label-editor.js";
import { showProgress } from "./label-progress.js";
import { $, bindShortcuts, call, element, showError } from "./page.js";
import { selectionTools } from "./selection.js";
import { SpanView } from "./spans.js";
import { inTurn } from "./turns.js";

const POLL_MILLISECONDS = 1000;
const REASONS = {
  suggested: "Correct the model's labels, and accept.",
  random: "Label every entity, and accept.",
  test: "A test sentence, drawn at random. It has no pre-labels, so that the score is fair. Label every entity.",
  undone: "You undid this answer. Correct it, and accept.",
  labelled: "This sentence has labels already. Accept replaces them with those shown, and Skip keeps them.",
  doubtful: "These labels came with your corpus, and a model doubts them.",
};

const first = await call("progress").catch((error) => {
  showError("The project", error);
  return new Promise(() => {});
});
const language = { lang: first.lang, direction: first.direction };
const editor = new Editor({ ...language, onSelect: enableButtons, onChange: keepDraft });
const [before, after] = [new SpanView(language), new SpanView(language)];
let [question, lastAnswer, wait, replies] = [null, null, true, 0];

function enableButtons() {
  $("remove").disabled = !editor.touchesSpan;
  $("accept").disabled = $("skip").disabled = !question;
  $("undo").disabled = !lastAnswer && !editor.history.length;
}

// Corrections that are not yet accepted outlive a reload. The draft holds offsets, and no text.
function keepDraft() {
  const { number, revision, text } = question ?? {};
  const draft = { number, revision, length: text?.length, spans: editor.entities };
  if (question) sessionStorage.setItem("draft", JSON.stringify(draft));
  enableButtons();
}

async function resume() {
  const draft = JSON.parse(sessionStorage.getItem("draft"));
  const state = draft && (await call(`sentences/${draft.number}`).catch(() => null));
  const unchanged = state?.question.revision === draft?.revision && state?.question.text.length === draft?.length;
  if (state && unchanged) show(state, draft.spans);
  else show(await call("next?wait=true"));
}

function update(state) {
  replies += 1;
  showProgress(state);
  if (JSON.stringify(state.types) === JSON.stringify(editor.types)) return;
  editor.setTypes(state.types);
  $("types").replaceChildren(...state.types.map((type, place) => typeButton(type, place, () => editor.label(type.name))));
  $("removable").replaceChildren(...state.types.map((type) => typeButton(type, null, () => removeType(type.name))));
  $("type-names").replaceChildren(...state.types.map(({ name }) => element("option", { value: name })));
}

function typeButton({ name, title, description, colour }, place, onclick) {
  const button = element("button", { onclick, title: `${title}. ${description}` }, [element("bdi", {}, [name])]);
  button.style.backgroundColor = colour;
  if (place === null) button.append(" ×");
  else if (place < 10) button.append(" ", element("kbd", {}, [(button.dataset.key = (place + 1) % 10)]));
  return button;
}

function show(state, spans = state.question?.spans) {
  [question, lastAnswer] = [state.question, state.last_answer];
  update(state);
  const { total, test, others, imported, skipped } = state.counts;
  const waiting = !question && (state.learner.state === "starting" || test + others + imported + skipped < total);
  $("question").hidden = $("editing").hidden = !question;
  $("waiting").hidden = !waiting;
  $("finished").hidden = Boolean(question) || waiting;
  $("reopen").hidden = !skipped;
  editor.open(question ?? { text: "", words: [] }, spans ?? []);
  if (!question) return sessionStorage.removeItem("draft");
  $("reason").replaceChildren(REASONS[question.reason], ...doubt(question.audit));
  $("reason").className = ["suggested", "random"].includes(question.reason) ? "note" : "notice";
  $("source").textContent = question.source;
  $("passage").classList.toggle("vertical", directionOf(question.text, language.direction) === "ttb");
  before.show(question.before).node.hidden = !question.before;
  after.show(question.after).node.hidden = !question.after;
  editor.node.focus({ preventScroll: true });
  scrollTo(0, 0);
  editor.node.scrollIntoView({ block: "nearest" });
}

function doubt(audit) {
  if (!audit) return [];
  const listed = (spans) => spans.flatMap(({ text, label }) => [" ", element("bdi", {}, [text]), " as ", element("bdi", {}, [label])]);
  if (!audit.predicted.length) return [" It would not label", ...listed(audit.labelled), "."];
  return [" It would label", ...listed(audit.predicted), "."];
}

function answer(kind, event) {
  const asked = question;
  if (event.detail > 1) return; // A double click must not answer a sentence that nobody has read.
  inTurn("Not saved", async () => {
    if (asked !== question) return;
    const [path, spans] = [`sentences/${asked.number}`, editor.entities];
    try {
      show(await call(`${path}/${kind}`, { revision: asked.revision, spans, wait }));
    } catch (error) {
      if (error.status === 409) show(await call(path), spans);
      throw error;
    }
  });
}

function undo() {
  if (editor.history.length) editor.undo();
  else inTurn("Not undone", async () => lastAnswer && show(await call(`answers/${lastAnswer}/undo`, {})));
}

function changeTypes(subject, action) {
  $("type-dialog").close();
  editor.node.focus();
  inTurn(subject, action);
}

const removeType = (name) => changeTypes("Not removed", async () => update(await call("types/remove", { name })));

$("type-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const name = $("type-name").value.trim().replaceAll(/\s+/g, "_");
  changeTypes("Not added", async () => {
    update(await call("types/add", { name }));
    editor.label((editor.types.find((type) => type.name.toLowerCase() === name.toLowerCase()) ?? { name }).name);
  });
});

async function poll() {
  const [seen, waiting] = [replies, !$("waiting").hidden];
  const state = document.hidden ? null : await call(waiting ? "next?wait=true" : "progress").catch(() => null);
  if (state && seen === replies) (waiting ? show : update)(state);
  setTimeout(poll, POLL_MILLISECONDS);
}

const actions = {
  accept: (event) => answer("accept", event),
  skip: (event) => answer("skip", event),
  undo,
  remove: () => editor.remove(),
  "next-span": () => editor.nextSpan(),
  "other-type": () => {
    $("type-form").reset();
    $("type-dialog").showModal();
  },
  "type-cancel": () => $("type-dialog").close(),
  start: () => inTurn("Not started", async () => show(await call(`next?wait=${(wait = false)}`))),
  reopen: () => inTurn("Not shown", async () => show(await call("skipped/reopen", {}))),
};
for (const [id, action] of Object.entries(actions)) $(id).addEventListener("click", action);
// A key that is held down must not answer sentence after sentence.
const isHeld = (event) => event.repeat && /^(Enter|NumpadEnter|Key[ASUZ])$/.test(event.code);
addEventListener("keydown", (event) => isHeld(event) && !$("type-dialog").open && event.preventDefault(), { capture: true });
$("bar").addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
for (const view of [before, after]) view.node.classList.add("context");
$("passage").append(before.node, editor.node, after.node);
$("tools").append(selectionTools(() => editor));
new ResizeObserver(() => document.documentElement.style.setProperty("--bar", `${$("bar").offsetHeight}px`)).observe($("bar"));
bindShortcuts();
inTurn("The project", resume);
setTimeout(poll, POLL_MILLISECONDS);
