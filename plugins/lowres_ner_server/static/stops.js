// The stretches of a view's text that a selection moves by: words, or letters with their marks.

import { bisect } from "./spans.js";

const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });
const LETTERS = new Intl.Segmenter(undefined, { granularity: "grapheme" });
// Segmenting takes time that grows with the square of a text's length in some browsers, so it goes by pieces.
const PIECE = /[^]{1,1000}[^\s\p{P}]{0,1000}/gu;

/** Every word or letter as {start, end}. The browser's dictionaries find the words of unspaced scripts. */
export function findStops(view, byLetter) {
  const stops = [];
  for (const { 0: piece, index: from } of view.text.matchAll(PIECE)) {
    for (const { segment, index } of (byLetter ? LETTERS : WORDS).segment(piece)) {
      if (!(byLetter ? /\S/u : /[\p{L}\p{N}]/u).test(segment)) continue;
      stops.push({ start: view.point(from + index), end: view.point(from + index + segment.length) });
    }
  }
  return stops;
}

export const firstEndingAfter = (stops, offset) => stops[bisect(stops, ({ end }) => end <= offset)];
export const lastEndingBefore = (stops, offset) => stops[bisect(stops, ({ end }) => end < offset) - 1];
export const firstStartingAfter = (stops, offset) => stops[bisect(stops, ({ start }) => start <= offset)];
export const lastStartingBefore = (stops, offset) => stops[bisect(stops, ({ start }) => start < offset) - 1];

/** The nearest stop on the following (1) or the preceding (-1) line or column. */
export function stopOnNextLine(view, stops, selection, step) {
  const vertical = view.directionAt(selection.start) === "ttb";
  const place = (stop) => {
    const { x, y, width, height } = view.range(stop).getClientRects()[0] ?? new DOMRect();
    return vertical ? { line: x, along: y + height / 2, size: width } : { line: y, along: x + width / 2, size: height };
  };
  let index = Math.min(bisect(stops, ({ end }) => end <= selection.start), stops.length - 1);
  if (index < 0) return undefined;
  const here = place(stops[index]);
  const sameLine = (a, b) => Math.abs(a.line - b.line) < a.size / 2;
  while (stops[index] && sameLine(here, place(stops[index]))) index += step;
  if (!stops[index]) return undefined;
  const line = place(stops[index]);
  const distance = (stop) => Math.abs(place(stop).along - here.along);
  let best = stops[index];
  for (; stops[index] && sameLine(line, place(stops[index])); index += step) {
    if (distance(stops[index]) < distance(best)) best = stops[index];
  }
  return best;
}
