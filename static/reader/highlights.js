// Colours passages in the text, and marks them along the scrollbar. The text's own markup is never touched.

import { endOf, rangesIn, startOf } from "./offsets.js";

// Later layers are painted over earlier ones. Each has its colours in reader.css.
const LAYERS = ["attachment", "group-0", "group-1", "match", "current"];
const MARK_STEPS = 250;

export class Highlights {
  #passages = Object.fromEntries(LAYERS.map((layer) => [layer, []]));
  #frame = 0;

  constructor(reader, strip) {
    Object.assign(this, { reader, strip });
    strip.addEventListener("click", ({ target }) => target.passage && reader.jumpTo(target.passage));
  }

  set(layer, passages) {
    this.#passages[layer] = passages;
    this.refresh();
  }

  refresh() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (!this.reader.isConnected) return;
      this.#mark(this.reader.view);
      this.#paint(this.reader.view);
    });
  }

  #paint(view) {
    for (const layer of LAYERS) {
      const highlight = new Highlight();
      for (const part of view.near) {
        const [start, end] = [startOf(part), endOf(part)];
        const here = this.#passages[layer].filter((passage) => passage.start < end && passage.end > start);
        if (here.length) rangesIn(part, here).forEach((range) => range && highlight.add(new StaticRange(range)));
      }
      CSS.highlights.set(layer, highlight);
    }
  }

  #mark(view) {
    const height = view.scroller.scrollHeight;
    const marks = new Map();
    for (const layer of LAYERS) {
      const passages = this.#passages[layer];
      // Thousands of matches would fill the strip many times over.
      const every = Math.ceil(passages.length / (2 * MARK_STEPS));
      for (const passage of passages.filter((_, index) => index % every === 0)) {
        const step = Math.round((view.topOf(passage.start) / height) * MARK_STEPS);
        const mark = Object.assign(document.createElement("span"), { className: layer, passage });
        mark.style.top = `${(step / MARK_STEPS) * 100}%`;
        marks.set(`${layer} ${step}`, mark);
      }
    }
    this.strip.replaceChildren(...marks.values());
  }
}
