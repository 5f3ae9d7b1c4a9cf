import { csv, directionOf, element, entityTable, markedText, orient } from "./view.js";

const $ = (id) => document.getElementById(id);
const count = (number, one, many) => `${number} ${number === 1 ? one : many}`;

async function call(path, body) {
  const isFile = body instanceof Blob;
  const request = body && {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  };
  const response = await fetch(path, request).catch(() => {
    throw new Error("the server does not answer. Is it still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail.replace(/^texts\[0\]: /, ""));
  return answer;
}

function complain(name, error) {
  $("errors").append(element("li", {}, [element("bdi", {}, [name]), `: ${error.message}`]));
}

function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const model = await call("model");
model.byName = new Map(model.types.map((type) => [type.name, type]));
// What is on show: for each input its name, its pages as they were read, and those pages tagged.
let shown = [];
let latest = 0;

async function show(sources) {
  const turn = ++latest;
  shown = [];
  $("results").replaceChildren();
  $("errors").replaceChildren();
  $("csv").disabled = $("redact").disabled = true;
  $("status").textContent = "Working…";
  for (const { name, read } of sources) {
    try {
      const original = await read();
      const { documents: pages } = await call("tag", { texts: original.map((page) => page.text) });
      if (turn !== latest) return;
      shown.push({ name, original, pages });
      const heading = name ? [element("h2", {}, [element("bdi", {}, [name])])] : [];
      const texts = pages.map((page) => markedText(page, model));
      $("results").append(element("section", {}, [...heading, ...texts, entityTable(pages, model)]));
    } catch (error) {
      if (turn !== latest) return;
      complain(name || "The text", error);
    }
  }
  const found = shown.flatMap(({ pages }) => pages.flatMap((page) => page.entities)).length;
  const reason = model.no_redaction ? ` It cannot be redacted: ${model.no_redaction}` : "";
  $("status").textContent = shown.length ? `${count(found, "entity", "entities")} found.${reason}` : "";
  $("csv").disabled = !shown.length;
  $("redact").disabled = !shown.length || Boolean(model.no_redaction);
}

function showFiles(files) {
  const reader = (file) => async () => {
    if (file.size > model.max_bytes) throw new Error("this file is too large for the page. Use the command line.");
    const suffix = file.name.match(/\.[a-z0-9]{1,12}(?:\.gz)?$/i)?.[0] ?? ".txt";
    return (await call(`extract?suffix=${suffix}`, file)).pages;
  };
  show(Array.from(files, (file) => ({ name: file.name, read: reader(file) })));
}

async function downloadRedacted() {
  try {
    const texts = [];
    for (const { original } of shown.filter((input) => input.original.length)) {
      const { pages } = await call("redact", { pages: original });
      texts.push(pages.map((page) => page.text).join("\n"));
    }
    // No input's name is used, since it often holds the name of a party.
    download("redacted.txt", "text/plain", texts.join("\n\n----------\n\n") + "\n");
    $("status").textContent = "Some names may have been missed. Read the redacted text before you share it.";
  } catch (error) {
    complain("Redaction", error);
  }
}

const reorient = () => orient($("text"), directionOf($("text").value, model.direction));
$("model").textContent = `${model.language.name} model ${model.version}`;
$("starter").hidden = !model.starter;
$("text").lang = model.language.code;
reorient();

$("text").addEventListener("input", reorient);
$("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("form").requestSubmit();
});
$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = $("text").value;
  if (text.trim()) show([{ name: "", read: () => [{ text }] }]);
  else $("status").textContent = "Paste a text first, or choose files.";
});
$("choose").addEventListener("click", () => $("files").click());
$("files").addEventListener("change", () => {
  showFiles($("files").files);
  $("files").value = "";
});
$("csv").addEventListener("click", () => download("entities.csv", "text/csv", csv(shown, model)));
$("redact").addEventListener("click", downloadRedacted);
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") showFiles(event.dataTransfer.files);
  });
}
