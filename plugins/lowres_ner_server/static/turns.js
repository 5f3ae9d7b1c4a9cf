// Actions that wait for the server run one after another. Keys pressed meanwhile are played afterwards, so a quick
// typist loses none, and each acts on what the one before it left on the page.

import { $, showError } from "./page.js";

let last = Promise.resolve();
let open = 0;
const keys = [];

function play() {
  while (keys.length && !open) {
    const [event, target] = [keys.shift(), document.activeElement];
    // A played key does nothing by default, so a focused button is pressed for it.
    if (target.dispatchEvent(event) && event.key === "Enter" && target.matches("a, button")) target.click();
  }
  document.body.ariaBusy = open > 0;
}

addEventListener(
  "keydown",
  (event) => {
    const isBrowsers = /^(Tab|F\d+)$/.test(event.key) || ((event.ctrlKey || event.metaKey) && event.code !== "KeyZ");
    if (!open || isBrowsers) return;
    event.preventDefault();
    event.stopPropagation();
    // A held key would otherwise go on acting after it is let go.
    if (!event.repeat) keys.push(new KeyboardEvent("keydown", event));
  },
  { capture: true },
);

/** Run `action` in its turn. If it fails, the error is shown under `subject`, and the waiting keys are dropped. */
export function inTurn(subject, action) {
  open += 1;
  document.body.ariaBusy = true;
  last = last
    .then(() => $("errors").replaceChildren())
    .then(action)
    .catch((error) => {
      keys.length = 0;
      showError(subject, error);
    })
    .then(() => {
      open -= 1;
      play();
    });
}
