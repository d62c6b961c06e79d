// The searches that stand side by side: which are chosen, and how large they can be on one screen.
"use strict";

const wordOf = (name) => name.replaceAll(" ", "_");

Pathfolio.Panels = class {
  // A panel has a `name`, a `title` and a `figure`. `shape` is a picture's width over its height, and `narrowest` is in pixels.
  constructor(root, panels, shape, arranged = () => {}, narrowest = 150) {
    const { element, address } = Pathfolio;
    Object.assign(this, { root, panels, shape, arranged, narrowest, grid: root.querySelector("#panels") });
    const always = panels.filter(({ optional }) => !optional);
    this.usual = always.length ? always : panels.slice(0, 4);
    const chosen = panels.filter(({ name }) => address.get("show")?.split(" ").includes(wordOf(name)));
    for (const panel of panels) {
      panel.box = element("input", { type: "checkbox", autocomplete: "off" });
      panel.box.checked = (chosen.length ? chosen : this.usual).includes(panel);
      panel.box.onchange = () => this.choose(panel);
      root.querySelector("#chosen").append(element("label", {}, panel.box, panel.title));
      this.grid.append(panel.figure);
    }
    addEventListener("resize", () => this.grid.clientWidth !== this.width && this.arrange());
  }

  get visible() {
    return this.panels.filter(({ box }) => box.checked);
  }

  choose(panel) {
    panel.box.checked ||= !this.visible.length;
    const names = this.visible.map(({ name }) => wordOf(name));
    Pathfolio.address.set({ show: names.join() === this.usual.map(({ name }) => wordOf(name)).join() ? null : names.join(" ") });
    this.arrange();
  }

  arrange() {
    for (const { figure, box } of this.panels) figure.hidden = !box.checked;
    const [GAP, WORDS, LEAST] = [12, 82, 130]; // pixels: between panels, for a panel's text, and of a picture
    const [count, width] = [this.visible.length, (this.width = this.grid.clientWidth)];
    const room = innerHeight - (this.grid.offsetTop - this.root.querySelector(".transport").offsetTop) - GAP;
    const layouts = Array.from({ length: Math.max(1, Math.min(count, Math.floor(width / this.narrowest))) }, (_, place) => {
      const [columns, rows] = [place + 1, Math.ceil(count / (place + 1))];
      const height = Math.min(((width + GAP) / columns - GAP) / this.shape, Math.max(LEAST, room / rows - WORDS - GAP));
      return { columns, height, fits: rows * (height + WORDS + GAP) <= room + 1 };
    });
    const best = layouts.filter(({ fits }) => fits).sort((a, b) => b.height - a.height)[0] ?? layouts.at(-1);
    this.grid.style.setProperty("--columns", best.columns);
    this.grid.style.setProperty("--height", `${Math.floor(best.height)}px`);
    this.arranged();
  }
};
