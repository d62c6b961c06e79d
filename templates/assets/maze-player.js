// Replays a maze's searches on one clock.
"use strict";
(async () => {
  const { element, number, mazeView, Ground } = Pathfolio;
  const maze = Pathfolio.data.maze;
  const { rows, columns, block } = maze;
  const [root, grid, readout] = ["player", "panels", "pointed"].map((id) => document.getElementById(id));
  const [across, down] = [columns, rows].map((length) => Math.ceil(length / block));
  const placeOf = (cell) => [Math.floor(cell / columns), cell % columns];
  let pointed = null;

  async function panelOf(run) {
    const canvas = element("canvas", { role: "img", tabindex: 0, "aria-label": `The search of ${run.title}` });
    const [note, reading] = [element("p", { class: "note" }), element("p", { class: "reading" })];
    const figure = element("figure", {}, element("figcaption", {}, run.title), canvas, note, reading);
    const picture = element("canvas", { width: across, height: down });
    return { ...run, replay: await Pathfolio.Replay.of(run), canvas, note, reading, figure, picture, painted: null };
  }

  function paint(panel, now) {
    const { replay } = panel;
    pixels.set(plainPixels);
    for (let i = 0; i < replay.cells.length; i++) {
      if (replay.reached[i] > now) continue;
      const look = looks[replay.cells[i]];
      pixels[replay.cells[i]] = pixelOf[(look < Ground.SHADES ? look : 0) + Ground.SHADES * (replay.isExpanded(i, now) ? 1 : 2)];
    }
    panel.picture.getContext("2d").putImageData(image, 0, 0);
    panel.painted = now;
  }

  function draw(panel) {
    const { canvas, replay } = panel;
    const now = Math.min(transport.position, panel.expanded);
    const [density, { scale, x, y }] = [devicePixelRatio, viewport];
    if (panel.painted !== now) paint(panel, now);
    [canvas.width, canvas.height] = size.map((length) => Math.round(length * density));
    const context = canvas.getContext("2d");
    context.setTransform(scale * density, 0, 0, scale * density, x * density, y * density);
    context.imageSmoothingEnabled = scale * density * block < 2;
    context.drawImage(panel.picture, 0, 0, columns / block, rows / block, 0, 0, columns, rows);
    ground.drawWalls(context, scale * density, [-x, -y, size[0] - x, size[1] - y].map((at) => at / scale));
    if (replay.path && (panel.walks || now === panel.expanded)) {
      mazeView.path(context, columns, panel.walks ? replay.path.subarray(0, now + 1) : replay.path, Math.max(0.34, (replay.path.length < 5000 ? 1.6 : 0.5) / scale));
    }
    for (const cell of [...maze.goals, maze.start]) mazeView.end(context, columns, cell, cell === maze.start, Math.max(0.42, 6 / scale));
    panel.note.textContent = replay.outcome(now);
    panel.reading.textContent = "";
    if (pointed === null) return;
    const [row, column] = placeOf(pointed);
    Object.assign(context, { strokeStyle: mazeView.colours.goal, lineWidth: 2 / scale });
    context.strokeRect(column, row, 1, 1);
    const known = replay.describe(Math.floor(row / block) * across + Math.floor(column / block), now);
    if (panel.walks) panel.reading.textContent = replay.describe(pointed, now);
    else if (!ground.isWall(pointed)) panel.reading.textContent = block > 1 ? `its block: ${known}` : known;
  }

  function describeCell() {
    if (pointed === null) return "Point at a cell for its values at this moment.";
    const cost = ground.costs ? Number(ground.costs[pointed].toPrecision(7)) : maze.cost;
    return `Cell ${placeOf(pointed)} ${ground.isWall(pointed) ? "is a wall" : cost === null ? "is open" : `costs ${number(cost)} to enter`}.`;
  }

  function redraw() {
    grid.classList.toggle("zoomed", viewport.scale * columns > size[0] || viewport.scale * rows > size[1]);
    readout.textContent = describeCell();
    panels.visible.forEach(draw);
  }

  function fit() {
    size = [panels.visible[0].canvas.clientWidth, panels.visible[0].canvas.clientHeight];
    const margin = Math.max(rows, columns) / 60;
    viewport.frame(-margin, -margin, columns + 2 * margin, rows + 2 * margin);
  }

  const longest = () => Math.max(...panels.visible.map(({ expanded }) => expanded));

  function arranged() {
    fit();
    if (transport.length) transport.resize(longest());
  }

  // A finger points by a tap, so that scrolling changes nothing.
  function point(event) {
    if (event.pointerType === "touch" && (event.type !== "pointerup" || viewport.dragged)) return;
    const [column, row] = [event.offsetX - viewport.x, event.offsetY - viewport.y].map((at) => Math.floor(at / viewport.scale));
    const inside = event.type !== "pointerleave" && column >= 0 && column < columns && row >= 0 && row < rows;
    const cell = inside ? row * columns + column : null;
    if (cell === pointed) return;
    pointed = cell;
    redraw();
  }

  const [ground, pixelOf] = [await Ground.of(maze), Ground.pixels()];
  const looks = Uint8Array.from({ length: across * down }, (_, at) => ground.looks[(Math.floor(at / across) * columns + (at % across)) * block]);
  const plainPixels = Uint32Array.from(looks, (look) => pixelOf[look]);
  const image = new ImageData(across, down);
  const pixels = new Uint32Array(image.data.buffer);
  const panels = new Pathfolio.Panels(root, await Promise.all(maze.runs.map(panelOf)), Math.max(0.7, Math.min(4, columns / rows)), arranged);
  let size = [1, 1];
  const viewport = new Pathfolio.Viewport(root, { fit, redraw, size: () => size, followsOneFinger: () => grid.matches(".zoomed"), pansWithShift: true });
  const transport = new Pathfolio.Transport(root, redraw);
  for (const { canvas } of panels.panels) {
    viewport.attach(canvas);
    for (const type of ["pointermove", "pointerup", "pointerleave"]) canvas.addEventListener(type, point);
  }
  if (block > 1) document.getElementById("hint").append(` The walls and the path are exact, but the search is coloured in blocks of ${block}×${block} cells, which have no g, h or f.`);
  panels.arrange();
  transport.load(longest(), Math.max(6, longest() / 12), longest());
})();
