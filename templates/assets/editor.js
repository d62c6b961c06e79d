// The maze editor's controls: its history, watching a search, and its files. The address always holds the drawing.
"use strict";
(() => {
  const { element, number, mazes, mazeFiles, address } = Pathfolio;
  const control = (id) => document.getElementById(id);
  const largest = Number(control("editor").dataset.largest);
  const surface = new Pathfolio.EditorCanvas(control("grid"), () => Number(control("brush").value), changed);
  let [past, present, frame] = [[], -1, 0]; // the drawings, as fragments
  let uncut = null; // what a run of resizes began with, so that growing brings back what shrinking hid

  function say(text, isFault = false) {
    control("message").textContent = text;
    control("message").className = `callout ${isFault ? "bad" : ""}`;
  }

  const showFacts = (...facts) => control("result").querySelectorAll("dd").forEach((cell, place) => (cell.textContent = facts[place] ?? "–"));

  function changed(isFinished = true) {
    const { maze } = surface;
    cancelAnimationFrame(frame);
    showFacts();
    say(maze.start === null ? "Click a cell to set the start." : maze.goal === null ? "Click a cell to set the goal." : "Drag to draw, then press Run.");
    surface.draw(null);
    if (!isFinished) return;
    const fragment = mazes.toFragment(maze);
    if (fragment !== past[present]) [past, present, uncut] = [[...past.slice(0, present + 1), fragment], present + 1, null];
    address.set({}, fragment);
    [control("undo").disabled, control("redo").disabled] = [present === 0, present === past.length - 1];
  }

  function open(maze) {
    Object.assign(surface, { maze, cursor: null });
    [control("rows").value, control("columns").value, control("diagonal").checked] = [maze.rows, maze.columns, maze.diagonal];
    changed();
  }

  function travel(steps) {
    if (!past[present + steps]) return;
    uncut = null;
    open(mazes.fromFragment(past[(present += steps)], largest));
  }

  function run() {
    changed();
    if (surface.endAt(null)) return say("Set the start and the goal first.", true);
    const [began, name] = [performance.now(), control("algorithm").selectedOptions[0].text];
    const result = Pathfolio.search(surface.maze, control("algorithm").value, JSON.parse(control("rules").selectedOptions[0].dataset.rules));
    const [milliseconds, total, moves] = [performance.now() - began, result.order.length, result.path.length - 1];
    const duration = Pathfolio.prefersStillness() ? 1e-9 : Math.min(4000, 30 * total);
    say(`${name} is searching…`);
    (function tick() {
      const shown = Math.min(total, Math.ceil(((performance.now() - began + 1) / duration) * total));
      surface.draw(result, shown);
      if (shown < total) return void (frame = requestAnimationFrame(tick));
      say(moves < 0 ? `${name} found that there is no path.` : `${name} found a path of ${number(moves)} move${moves === 1 ? "" : "s"}.`, moves < 0);
      showFacts(moves < 0 ? null : number(result.cost), ...[result.counted, result.generated, result.peak].map(number), `${milliseconds.toFixed(1)} ms`);
    })();
  }

  const chosenSize = () => ["rows", "columns"].map((id) => Math.max(2, Math.min(largest, Math.round(control(id).value) || 2)));

  function tryToOpen(read) {
    try {
      open(read());
    } catch (error) {
      say(error.message, true);
    }
  }

  // Returns the file's maze, and chooses its rules.
  function load(text) {
    const { maze, rules } = mazeFiles.read(text, largest, [...control("rules").options].map(({ value }) => value));
    if (rules) {
      control("rules").value = rules;
      address.set({ rules });
    }
    return maze;
  }

  const save = (href, download) => element("a", { href, download }).click();
  control("run").onclick = run;
  control("undo").onclick = () => travel(-1);
  control("redo").onclick = () => travel(1);
  document.addEventListener("keydown", (event) => {
    const steps = { z: event.shiftKey ? 1 : -1, y: 1 }[event.key.toLowerCase()];
    if (!steps || !(event.ctrlKey || event.metaKey) || event.target.matches("[type=number]")) return;
    event.preventDefault();
    travel(steps);
  });
  control("rows").onchange = control("columns").onchange = () => {
    const whole = uncut ?? surface.maze;
    open(mazes.resized(whole, ...chosenSize()));
    uncut = whole;
  };
  for (const id of ["algorithm", "rules"]) {
    if ([...control(id).options].some(({ value }) => value === address.get(id))) control(id).value = address.get(id);
    control(id).onchange = () => {
      address.set({ [id]: control(id).value });
      changed();
    };
  }
  const openWithDiagonals = (maze) => open({ ...maze, diagonal: control("diagonal").checked });
  control("diagonal").onchange = () => openWithDiagonals(surface.maze);
  control("clear").onclick = () => openWithDiagonals(mazes.empty(...chosenSize()));
  control("random").onclick = () => openWithDiagonals(mazes.random(...chosenSize()));
  control("save-csv").onclick = () => {
    save(`data:text/csv,${encodeURIComponent(mazeFiles.write(surface.maze, control("rules").value))}`, "maze.csv");
  };
  control("save-picture").onclick = () => {
    surface.cursor = null;
    surface.draw(surface.result, surface.shown);
    save(control("grid").toDataURL(), "maze.png");
  };
  control("load").onchange = ({ target }) => {
    const reader = new FileReader(); // unlike File.text(), it reads UTF-16 by its mark
    reader.onload = () => tryToOpen(() => load(reader.result));
    if (target.files.length) reader.readAsText(target.files[0]);
    target.value = "";
  };
  const openLink = (link) => link && tryToOpen(() => mazes.fromFragment(link.slice(1), largest));
  addEventListener("hashchange", () => openLink(location.hash));
  const link = location.hash;
  openLink(link);
  if (!surface.maze) open(mazes.empty(15, 21));
  if (link && link.slice(1) !== past[0]) openLink(link); // says again what is wrong with it
})();
