// The counts, the learning curve and what the learner is doing.

import { $, count } from "./page.js";

const points = (share) => Math.round(100 * share);
const signed = (share) => `${points(share) < 0 ? "−" : "+"}${Math.abs(points(share))}`;
const scored = ({ f1, interval: [low, high] }) => `${points(f1)} (95% interval ${points(low)} to ${points(high)})`;
const VERDICTS = {
  unknown: "It is too early to tell whether more labelling pays.",
  pays: "More labelling still pays.",
  unclear: "The test sentences do not yet show whether more labelling pays.",
  levelled: "More labelling now gains little.",
};

export function showProgress({ counts, curve, learner }) {
  const labelled = counts.test + counts.others + counts.imported;
  $("counts").textContent = [
    `${labelled.toLocaleString("en")} of ${count(counts.total, "sentence")} labelled`,
    counts.skipped && `${counts.skipped.toLocaleString("en")} skipped`,
    counts.doubtful && `${counts.doubtful} doubtful to check`,
  ]
    .filter(Boolean)
    .join(" · ");
  $("verdict").textContent = verdict(curve);
  $("learner").textContent = activity(learner, curve?.given);
  $("learner").className = learner.state === "failed" ? "notice" : "note";
  draw(curve?.points ?? []);
}

function verdict(curve) {
  const last = curve?.points.at(-1);
  if (!last) return "The curve starts once there is a model, and a test sentence with an entity.";
  const tested = `${count(last.sentences, "test sentence")}`;
  const score = curve.reliable ? scored(last) : `${points(last.f1)}, which is only a rough guess,`;
  const range = curve.gain_interval?.map(signed).join(" to ");
  const gain = range ? ` Going from ${curve.since} to ${last.labels} labels changed F1 by ${signed(curve.gain)} (${range}).` : "";
  return `F1 is ${score} on ${tested}. ${VERDICTS[curve.verdict]}${gain}`;
}

function activity({ state, name, note, labels, pre_labels: source }, given) {
  if (state === "failed") return `Learning has stopped: ${note} Your answers are still saved. Repeat the command to restart it.`;
  if (state === "off") return "";
  if (state === "starting") return "The model is getting ready.";
  const learned = labels ? `has learned from ${count(labels, "sentence")}` : "learns from every few answers";
  return [
    `The ${name} ${source ? learned : "pre-labels once it has a few labels"}.`,
    note && `It is used since ${note}`,
    source === "given" && "Your own model pre-labels, until this one does better.",
    given && `Your own model's F1 is ${scored(given)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function shape(name, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.textContent = text;
  return node;
}

function draw(curve) {
  $("curve").toggleAttribute("hidden", !curve.length);
  if (!curve.length) return;
  const most = Math.max(curve.at(-1).labels, 4);
  const x = (labels) => 36 + (345 * labels) / most;
  const y = (f1) => 155 - 145 * f1;
  const path = (value) => curve.map((point) => `${x(point.labels)},${y(value(point))}`);
  const band = [...path(({ interval }) => interval[1]), ...path(({ interval }) => interval[0]).reverse()];
  $("curve").replaceChildren(
    ...[0, 0.25, 0.5, 0.75, 1].flatMap((f1) => [
      shape("line", { class: "grid", x1: x(0), x2: x(most), y1: y(f1), y2: y(f1) }),
      shape("text", { x: 30, y: y(f1) + 4, "text-anchor": "end" }, points(f1)),
    ]),
    ...[0, Math.round(most / 2), most].map((at) => shape("text", { x: x(at), y: 170, "text-anchor": "middle" }, at)),
    shape("text", { x: x(most / 2), y: 186, "text-anchor": "middle" }, "Test F1, by sentences learned from"),
    shape("polygon", { class: "band", points: band.join(" ") }),
    shape("polyline", { class: "line", points: path(({ f1 }) => f1).join(" ") }),
    ...curve.flatMap(({ labels, f1, interval: [low, high] }) => [
      shape("line", { class: "bar", x1: x(labels), x2: x(labels), y1: y(low), y2: y(high) }),
      shape("circle", { cx: x(labels), cy: y(f1), r: 3 }),
    ]),
  );
}
