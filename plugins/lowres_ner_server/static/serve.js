// The page of `serve`.

import { directionOf, orient } from "./direction.js";
import { $, call, count, element, showError } from "./page.js";
import { chip, resultSection } from "./results.js";

const model = await call("model").catch((error) => {
  showError("The model", error);
  return new Promise(() => {});
});
model.byName = new Map(model.types.map((type) => [type.name, type]));
// What is on show, which is all that the downloads hold: for each input its name, its parts and whether it is whole.
let shown = [];
let pasted = false;
let work = new AbortController();

function clear(status) {
  work.abort(); // The server then stops too.
  work = new AbortController();
  shown = [];
  $("results").replaceChildren();
  $("errors").replaceChildren();
  $("table").disabled = $("redact").disabled = true;
  $("status").textContent = status;
}

/** An answer that tells of a bad page or text still holds the good ones. */
function goodParts(error) {
  if (error.answer?.pages || error.answer?.documents) return error.answer;
  throw error;
}

async function analyse({ name, read }, signal) {
  const { pages, errors } = await read(signal);
  const { documents } = await call("tag", { texts: pages.map((page) => page.text) }, signal).catch(goodParts);
  const parts = [];
  for (const [index, { entities, error }] of documents.entries()) {
    const place = pages.length > 1 ? `${pages[index].page ? "page" : "record"} ${pages[index].page ?? index + 1}: ` : "";
    if (error) errors.push(error.replace(/^texts\[\d+\]: /, place));
    else parts.push({ ...pages[index], entities, index });
  }
  // A file with a page that could not be read is never redacted in part.
  let redacted = null;
  if (!model.no_redaction && !errors.length) {
    const note = (error) => void errors.push(error.message.replace(/^the text, (page 1: )?/, ""));
    redacted = await call("redact", { pages }, signal).catch(note);
  }
  for (const part of parts) part.redaction = redacted?.pages[part.index];
  return { name, parts, errors, redacted };
}

async function show(sources) {
  clear("Working…");
  const { signal } = work;
  for (const source of sources) {
    const input = await analyse(source, signal).catch((error) => ({ parts: [], errors: [error.message] }));
    if (signal.aborted) return;
    for (const message of input.errors) showError(source.name || "The text", { message });
    if (!input.parts.length) continue;
    shown.push(input);
    $("results").append(resultSection(input, model));
  }
  $("status").textContent = shown.length ? summary() : "";
  $("table").disabled = !shown.length;
  $("redact").disabled = !shown.some((input) => input.redacted);
}

function summary() {
  const parts = shown.flatMap((input) => input.parts);
  const total = (list) => parts.reduce((sum, part) => sum + (list(part)?.length ?? 0), 0);
  const found = `${count(total((part) => part.entities), "entity", "entities")} found.`;
  if (model.no_redaction) return `${found} This model cannot redact: ${model.no_redaction}`;
  const failed = shown.filter((input) => !input.redacted).length;
  if (failed === shown.length) return `${found} There is no redacted text, because of the error below.`;
  const hidden = count(total((part) => part.redaction?.hidden), "stretch", "stretches");
  const doubts = count(total((part) => part.redaction?.doubtful), "doubt");
  const without = failed ? ` It lacks ${count(failed, "file")} with an error.` : "";
  return `${found} The redacted text hides ${hidden} and leaves ${doubts}.${without}`;
}

function fileSource(name, open) {
  const read = async (signal) => {
    const file = await open();
    if (file.size > model.max_bytes) throw new Error("this file is too large for the page. Use the command line.");
    const suffix = file.name.match(/\.[a-z0-9]{1,12}(?:\.gz)?$/i)?.[0] ?? ".txt";
    return call(`extract?suffix=${suffix}`, file, signal).catch(goodParts);
  };
  return { name, read };
}

/** The files of a dropped file or folder, without those that a file manager hides. */
async function droppedSources(entry) {
  const name = entry.fullPath.slice(1);
  const promised = (method) => new Promise((resolve, reject) => method(resolve, reject));
  if (entry.isFile) return [fileSource(name, () => promised(entry.file.bind(entry)))];
  const [reader, children] = [entry.createReader(), []];
  for (let some; (some = await promised(reader.readEntries.bind(reader))).length; ) children.push(...some);
  const visible = children.filter((child) => !/^(\.|~\$|thumbs\.db$|desktop\.ini$)/i.test(child.name));
  visible.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  if (!visible.length) return [{ name, read: () => Promise.reject(new Error("there is no file in this folder.")) }];
  return (await Promise.all(visible.map(droppedSources))).flat();
}

async function showDropped(items) {
  const sources = [...items].filter((item) => item.kind === "file").map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (!entry?.isDirectory) return fileSource(file.name, () => file);
    return droppedSources(entry).catch((error) => ({ name: entry.name, read: () => Promise.reject(error) }));
  });
  show((await Promise.all(sources)).flat());
}

function download(name, content) {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function downloadTable() {
  const documents = shown.flatMap(({ name, parts }) =>
    parts.map(({ text, entities, page }) => ({ file: name, page, text, entities })),
  );
  download("entities.xlsx", await call("table", { documents }));
}

function downloadRedacted() {
  const texts = shown.flatMap(({ redacted }) => redacted?.pages.map((page) => page.text).join("\n") ?? []);
  // No input's name is used, since it often holds the name of a party.
  download("redacted.txt", new Blob([texts.join("\n\n----------\n\n") + "\n"], { type: "text/plain" }));
  $("status").textContent = `${summary()} Names get missed, so read it before you share it.`;
}

const reorient = () => orient($("text"), directionOf($("text").value, model.direction));
$("model").textContent = `${model.language.name} model ${model.version}`;
$("starter").hidden = !model.starter;
for (const type of model.types) $("types").append(element("p", {}, [chip(type), ` ${type.description}`]));
$("text").lang = model.language.code;
reorient();

$("text").addEventListener("input", () => {
  reorient();
  if (pasted) clear("The text has changed. Find its entities again.");
});
$("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("form").requestSubmit();
});
$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = $("text").value;
  if (!text.trim()) return void ($("status").textContent = "Paste a text first, or choose files.");
  pasted = true;
  show([{ name: "", read: () => ({ pages: [{ text }], errors: [] }) }]);
});
$("choose").addEventListener("click", () => $("files").click());
$("files").addEventListener("change", () => {
  pasted = false;
  show(Array.from($("files").files, (file) => fileSource(file.name, () => file)));
  $("files").value = "";
});
$("table").addEventListener("click", () => downloadTable().catch((error) => showError("The table", error)));
$("redact").addEventListener("click", downloadRedacted);
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name !== "drop") return;
    pasted = false;
    showDropped(event.dataTransfer.items);
  });
}
