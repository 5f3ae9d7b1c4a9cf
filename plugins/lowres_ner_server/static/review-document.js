// One document on the review page: a view for each page, and its pictures.

import { $, call, element } from "./page.js";
import { redactionSpans } from "./results.js";
import { SelectableView } from "./selection.js";

export class DocumentView {
  /** `options` are those of a span view. `onSelect()` and `onPicture(id, keep)` tell what the reviewer does. */
  constructor(options, { onSelect, onPicture }) {
    Object.assign(this, { options, onSelect, onPicture, data: null, views: [], page: 0 });
  }

  get view() {
    return this.views[this.page];
  }

  /** The selection as {page, start, end}, if there is one. `page` counts the views from 0. */
  get selection() {
    return this.view?.selection && { page: this.page, ...this.view.selection };
  }

  /** Every span of the document, in order, with its `page`. */
  get spans() {
    return this.views.flatMap((view, page) => view.spans.map((span) => ({ ...span, page })));
  }

  show(data) {
    const before = this.data;
    this.data = data;
    const same = before?.number === data.number && before.pages.length === data.pages.length;
    if (!same) this.#makeViews();
    for (const [index, page] of data.pages.entries()) {
      if (same && JSON.stringify(page) === JSON.stringify(before.pages[index])) continue;
      this.views[index].show(page.text, redactionSpans(page));
    }
    $("notes").replaceChildren(...data.notes.map((note) => element("p", { className: "notice" }, [note])));
    const ids = (shown) => shown.pictures.map((picture) => picture.id).join("\n");
    if (!same || ids(before) !== ids(data)) this.#makePictures();
    for (const [index, button] of $("pictures").querySelectorAll("button").entries()) {
      button.ariaPressed = data.pictures[index].kept;
      button.lastChild.textContent = data.pictures[index].kept ? "Kept" : "Left out";
    }
  }

  select(stretch) {
    this.views[stretch.page].node.focus({ preventScroll: true });
    this.views[stretch.page].select(stretch, "center");
  }

  /** The next (1) or previous (-1) span that has this `flag`, from the selection or else from the edge. */
  next(flag, step, from = this.selection) {
    const flagged = this.spans.filter((span) => span[flag]);
    const beyond = (span) => !from || step * (span.page - from.page || span.start - from.start) > 0;
    return step > 0 ? flagged.find(beyond) : flagged.findLast(beyond);
  }

  #makeViews() {
    this.page = 0;
    this.views = this.data.pages.map((_, page) => {
      const onSelect = (selection) => {
        if (selection && page !== this.page) {
          const left = this.view;
          this.page = page;
          this.view.byLetter = left.byLetter;
          left.select(null);
        }
        this.onSelect();
      };
      return new SelectableView({ ...this.options, onSelect, onLeave: (step) => this.#enter(page + step, step) });
    });
    const sections = this.data.pages.map(({ page }, index) =>
      element("section", {}, [...(page ? [element("h3", {}, [`Page ${page}`])] : []), this.views[index].node]),
    );
    $("pages").replaceChildren(...sections);
  }

  #enter(page, step) {
    this.views[page]?.node.focus({ preventScroll: true });
    this.views[page]?.move(step);
  }

  #makePictures() {
    const { number, pictures } = this.data;
    const buttons = pictures.map(({ id }, index) => {
      const image = element("img", { alt: `Picture ${index + 1}`, onload: () => URL.revokeObjectURL(image.src) });
      const onclick = () => this.onPicture(id, !this.data.pictures[index].kept);
      return element("button", { onclick }, [image, element("span")]);
    });
    const note = "Pictures are left out, since they may show a face or a signature. Press one to keep it.";
    $("pictures").replaceChildren(...(pictures.length ? [element("p", { className: "note" }, [note])] : []), ...buttons);
    // One at a time, so that a decision never waits for a free connection.
    (async () => {
      for (const [index, { id }] of pictures.entries()) {
        const image = buttons[index].firstChild;
        if (!image.isConnected) return;
        await call(`documents/${number}/picture?id=${encodeURIComponent(id)}`).then(
          (blob) => (image.src = URL.createObjectURL(blob)),
          (error) => (image.alt += ` cannot be shown: ${error.message}`),
        );
      }
    })();
  }
}
