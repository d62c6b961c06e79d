// Play, pause, step, scrub and speed, for the buttons of the `transport` macro. It never starts by itself.
"use strict";

Pathfolio.Transport = class {
  // `show(position)` draws a moment. `keys` holds more keys and their actions.
  constructor(root, show, keys = {}) {
    Object.assign(this, { root, show, position: 0, length: 0, perSecond: 1, frame: 0 });
    this.key = root.dataset.key ?? "step"; // in the address
    const control = (name) => root.querySelector(`[data-act=${name}]`);
    [this.button, this.speed, this.scrub] = ["play", "speed", "scrub"].map(control);
    const changeSpeed = (by) => {
      this.speed.selectedIndex = Math.max(0, Math.min(this.speed.length - 1, this.speed.selectedIndex + by));
    };
    const actions = {
      " ": () => (this.frame ? this.pause() : this.play()),
      ArrowLeft: () => this.jump(this.position - 1),
      ArrowRight: () => this.jump(this.position + 1),
      Home: () => this.jump(0),
      End: () => this.jump(this.length),
      "+": () => changeSpeed(1),
      "=": () => changeSpeed(1),
      "-": () => changeSpeed(-1),
      ...keys,
    };
    const buttons = { play: " ", back: "ArrowLeft", forward: "ArrowRight", restart: "Home" };
    for (const [name, key] of Object.entries(buttons)) control(name).onclick = actions[key];
    this.scrub.oninput = () => this.jump(Number(this.scrub.value));
    document.addEventListener("keydown", (event) => {
      if (!actions[event.key] || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || !this.hears(event)) return;
      event.preventDefault();
      actions[event.key]();
    });
  }

  // Keys reach the player while it has the focus, or is in view with the focus nowhere else.
  hears({ target, key }) {
    if (target.matches("select") || (key === " " && target.matches("button"))) return false;
    const box = this.root.getBoundingClientRect();
    return this.root.contains(target) || (target === document.body && box.bottom > 0 && box.top < innerHeight);
  }

  // It opens at the step that the address names, or else at the usual one.
  load(length, perSecond, usual = 0) {
    Object.assign(this, { length, perSecond, usual });
    this.scrub.max = length;
    const step = parseInt(Pathfolio.address.get(this.key));
    this.jump(step >= 0 ? step : usual);
  }

  // For another choice of what is shown. One that stood at the end stays there.
  resize(length) {
    if (length === this.length) return;
    const position = this.position === this.length && this.position > 0 ? length : this.position;
    if (this.usual) this.usual = length;
    this.scrub.max = this.length = length;
    this.go(position);
  }

  get stepsPerSecond() {
    return this.perSecond * Number(this.speed.value);
  }

  jump(position) {
    this.pause();
    this.go(position);
  }

  go(position) {
    this.scrub.value = this.position = Math.max(0, Math.min(this.length, position));
    this.scrub.nextElementSibling.value = `${Pathfolio.number(this.position)} / ${Pathfolio.number(this.length)}`;
    Pathfolio.address.set({ [this.key]: this.position === this.usual ? null : this.position });
    this.show(this.position);
  }

  play() {
    if (this.position === this.length) this.go(0);
    let exact = this.position + 0.7;
    let before = null;
    const tick = (now) => {
      exact += (Math.min(now - (before ?? now), 250) / 1000) * this.stepsPerSecond;
      before = now;
      if (Math.floor(exact) !== this.position) this.go(Math.floor(exact));
      if (this.position === this.length) this.pause();
      else this.frame = requestAnimationFrame(tick);
    };
    this.button.textContent = "Pause";
    this.frame = requestAnimationFrame(tick);
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.button.textContent = "Play";
  }
};

// A player of solutions: the choice of one, the transport, the table of steps, and the note on a path that is cut.
Pathfolio.PathPlayer = class {
  // A path has a `name`, and its whole number of `steps`. The page says how to show one:
  //   titleOf(path)       its text in the list
  //   lastStepOf(path)    the last step that the page holds, as a long path is cut
  //   speedOf(path)       in steps a second
  //   draw(path, step)    draws that moment
  //   cellsOf(path, step) the texts of that step's row
  constructor(root, paths, page) {
    const { element, address } = Pathfolio;
    Object.assign(this, { paths, page });
    this.choice = root.querySelector("select");
    this.rows = root.querySelector("tbody");
    this.cut = root.querySelector(".cut");
    this.transport = new Pathfolio.Transport(root, (step) => this.show(step));
    this.choice.append(...paths.map((path) => element("option", { value: path.name }, page.titleOf(path))));
    this.choice.selectedIndex = Math.max(0, paths.findIndex((path) => path.name === address.get("run")));
    this.choice.onchange = () => this.restart();
    this.load();
  }

  get path() {
    return this.paths[this.choice.selectedIndex];
  }

  choose(name) {
    this.choice.value = name;
    this.restart();
  }

  // The first path is the usual one, so the address need not name it.
  restart() {
    const isFirst = this.choice.selectedIndex === 0;
    Pathfolio.address.set({ run: isFirst ? null : this.choice.value, move: null });
    this.load();
  }

  load() {
    const { number } = Pathfolio;
    const { path, page } = this;
    const last = page.lastStepOf(path);
    this.cut.hidden = path.steps <= last;
    this.cut.textContent = `The first ${number(last)} of ${number(path.steps)} moves are played.`;
    this.transport.load(last, page.speedOf(path));
  }

  show(step) {
    const { path, page } = this;
    page.draw(path, step);
    Pathfolio.showRowsAround(this.rows, step, page.lastStepOf(path), (row) => page.cellsOf(path, row));
  }
};
