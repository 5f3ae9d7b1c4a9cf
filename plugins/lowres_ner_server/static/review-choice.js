// The review page's question with a few answers: a type, or a person.

import { $, element } from "./page.js";

/** Ask for one of `choices`, each {value, content}. `onChoice(value)` is called unless the reviewer cancels. */
export function ask(question, choices, onChoice, { anyPerson = false } = {}) {
  const answer = (value) => {
    $("choice").close();
    onChoice(value);
  };
  const buttons = choices.map(({ value, content }, index) => {
    const button = element("button", { onclick: () => answer(value) }, content);
    if (index < 9) button.prepend(element("kbd", {}, [(button.dataset.key = `${index + 1}`)]), " ");
    return button;
  });
  $("question").textContent = question;
  $("choices").replaceChildren(...buttons);
  $("choices").onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    buttons[buttons.indexOf(event.target) + step]?.focus();
  };
  $("other").hidden = !anyPerson;
  $("other").reset();
  $("other").onsubmit = (event) => {
    event.preventDefault();
    answer(`[PERSON-${$("other-number").valueAsNumber}]`);
  };
  $("cancel").onclick = () => $("choice").close();
  $("choice").showModal();
}
