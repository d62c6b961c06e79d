// The maze editor: drawing, watching a search, and saving.
"use strict";
(() => {
  const { element, number, mazes, mazeView } = Pathfolio;
  const control = (id) => document.getElementById(id);
  const canvas = control("grid");
  const context = canvas.getContext("2d");
  const largest = Number(control("editor").dataset.largest);
  let maze, result, shown, frame, cursor, stroke;

  function say(text, isFault = false) {
    control("message").textContent = text;
    control("message").className = `callout ${isFault ? "bad" : ""}`;
  }

  function draw() {
    const { rows, columns, walls } = maze;
    const side = Math.max(12, Math.floor(1200 / Math.max(rows, columns)));
    const { colours } = mazeView;
    [canvas.width, canvas.height] = [columns * side, rows * side];
    context.fillStyle = "#d5d7de";
    context.fillRect(0, 0, canvas.width, canvas.height);
    const visited = new Set(result?.order.slice(0, shown));
    walls.forEach((wall, cell) => {
      context.fillStyle = colours[wall ? "wall" : visited.has(cell) ? "visited" : result?.reachedAt.get(cell) <= shown ? "frontier" : "open"];
      context.fillRect((cell % columns) * side, Math.floor(cell / columns) * side, ...Array(2).fill(wall ? side : side * 0.96));
    });
    context.scale(side, side);
    if (result && shown === result.order.length) mazeView.path(context, columns, result.path, 0.32);
    for (const end of ["start", "goal"]) if (maze[end] !== null) mazeView.end(context, columns, maze[end], end === "start", 0.44);
    if (cursor !== null) {
      Object.assign(context, { strokeStyle: colours.path, lineWidth: 0.14 });
      context.strokeRect(cursor % columns, Math.floor(cursor / columns), 1, 1);
    }
  }

  function changed() {
    cancelAnimationFrame(frame);
    result = null;
    control("result").replaceChildren();
    say(maze.start === null ? "Click a cell to set the start." : maze.goal === null ? "Click a cell to set the goal." : "Drag to draw walls, then press Run.");
    draw();
  }

  function open(opened) {
    [maze, cursor] = [opened, null];
    [control("rows").value, control("columns").value] = [maze.rows, maze.columns];
    changed();
  }

  // Returns whether this began a wall or an erasure, which a drag then carries on.
  function edit(cell, erasing) {
    const end = ["start", "goal"].find((name) => maze[name] === cell);
    const lacking = ["start", "goal"].find((name) => maze[name] === null);
    if (erasing && end) maze[end] = null;
    else if (!erasing && !end && lacking) maze[lacking] = cell;
    if (!end) maze.walls[cell] = !erasing && !lacking;
    return erasing || !lacking;
  }

  const clamp = (value, length) => Math.max(0, Math.min(length - 1, Math.floor(value)));
  const cellAt = ([row, column]) => clamp(row, maze.rows) * maze.columns + clamp(column, maze.columns);
  const placeOf = (event) => [(event.offsetY / canvas.clientHeight) * maze.rows, (event.offsetX / canvas.clientWidth) * maze.columns];

  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onpointerdown = (event) => {
    const [from, erasing] = [placeOf(event), event.button === 2 || control("erase").checked];
    canvas.setPointerCapture(event.pointerId);
    [stroke, cursor] = [edit(cellAt(from), erasing) && { from, erasing }, null];
    changed();
  };
  canvas.onpointermove = (event) => {
    if (!stroke) return;
    const to = placeOf(event);
    const samples = Math.ceil(3 * Math.hypot(to[0] - stroke.from[0], to[1] - stroke.from[1])); // a quick drag leaves no gaps
    for (let i = 1; i <= samples; i++) edit(cellAt(stroke.from.map((at, axis) => at + ((to[axis] - at) * i) / samples)), stroke.erasing);
    stroke.from = to;
    changed();
  };
  canvas.onpointerup = canvas.onpointercancel = () => (stroke = null);
  canvas.onkeydown = (event) => {
    const step = { ArrowUp: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowDown: [1, 0] }[event.key];
    const erasing = { " ": control("erase").checked, Enter: control("erase").checked, Delete: true, Backspace: true }[event.key];
    if (!step && erasing === undefined) return;
    event.preventDefault();
    cursor ??= 0;
    if (step) cursor = cellAt([Math.floor(cursor / maze.columns) + step[0], (cursor % maze.columns) + step[1]]);
    else edit(cursor, erasing);
    (step ? draw : changed)();
  };

  function run() {
    changed();
    if (maze.start === null || maze.goal === null) return say("Set the start and the goal first.", true);
    const began = performance.now();
    result = Pathfolio.search(maze, control("algorithm").value, JSON.parse(control("rules").value));
    const milliseconds = performance.now() - began;
    const total = result.order.length;
    const duration = Pathfolio.prefersStillness() ? 1e-9 : Math.min(4000, 30 * total);
    say("Searching…");
    (function tick() {
      shown = Math.min(total, Math.ceil(((performance.now() - began + 1) / duration) * total));
      draw();
      if (shown < total) return void (frame = requestAnimationFrame(tick));
      say(result.path.length ? `Found a path of ${number(result.path.length - 1)} moves.` : "There is no path.", !result.path.length);
      const facts = { Expanded: number(result.counted), Generated: number(result.generated), "Peak frontier": number(result.peak), Time: `${milliseconds.toFixed(1)} ms` };
      control("result").append(...Object.entries(facts).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
    })();
  }

  function chosenSize() {
    return ["rows", "columns"].map((id) => Math.max(2, Math.min(largest, Math.round(control(id).value) || 2)));
  }

  // Keeps what was drawn, as far as it still fits.
  function resize() {
    const resized = mazes.empty(...chosenSize());
    maze.walls.forEach((wall, cell) => {
      const [row, column] = [Math.floor(cell / maze.columns), cell % maze.columns];
      if (row >= resized.rows || column >= resized.columns) return;
      resized.walls[row * resized.columns + column] = wall;
      for (const end of ["start", "goal"]) if (maze[end] === cell) resized[end] = row * resized.columns + column;
    });
    open(resized);
  }

  function tryToOpen(read) {
    try {
      open(read());
    } catch (error) {
      say(error.message, true);
    }
  }

  const save = (href, download) => element("a", { href, download }).click();
  control("run").onclick = run;
  control("rows").onchange = control("columns").onchange = resize;
  control("clear").onclick = () => open(mazes.empty(...chosenSize()));
  control("random").onclick = () => open(mazes.random(...chosenSize()));
  control("save-csv").onclick = () => save(`data:text/csv,${encodeURIComponent(mazes.toText(maze))}`, "maze.csv");
  control("save-picture").onclick = () => {
    cursor = null;
    draw();
    save(canvas.toDataURL(), "maze.png");
  };
  control("load").onchange = ({ target }) => {
    const reader = new FileReader(); // unlike File.text(), it reads UTF-16 by its mark
    reader.onload = () => tryToOpen(() => mazes.fromText(reader.result, largest));
    if (target.files.length) reader.readAsText(target.files[0]);
    target.value = "";
  };
  const openLink = () => location.hash && tryToOpen(() => mazes.fromFragment(location.hash.slice(1), largest));
  addEventListener("hashchange", openLink);
  open(mazes.empty(...chosenSize()));
  openLink();
})();
