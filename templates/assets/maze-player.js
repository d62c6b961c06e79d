// Replays every search of a maze on one clock, from the recordings that solvers/maze/replay.py packs.
"use strict";
(async () => {
  const { element, number, mazeView } = Pathfolio;
  const maze = Pathfolio.data.maze;
  const { rows, columns } = maze;
  const [root, grid, only] = ["player", "panels", "only"].map((id) => document.getElementById(id));
  const SHADES = 8, FENCE_RIGHT = 4, FENCE_BELOW = 8;
  let pointed = null;

  async function unpack(text) {
    const deflated = new Blob([Uint8Array.from(atob(text), (mark) => mark.charCodeAt(0))]);
    const planes = new Uint8Array(await new Response(deflated.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
    const count = planes.length / 4;
    const numbers = new Int32Array(count);
    for (let i = 0, sum = 0; i < count; i++) {
      numbers[i] = sum = (sum + (planes[i] | (planes[count + i] << 8) | (planes[2 * count + i] << 16) | (planes[3 * count + i] << 24))) | 0;
    }
    return numbers;
  }

  // One pixel for each look that solvers/report/maze_pictures.py gives a cell.
  function pixelsOfLooks() {
    const { open, visited, frontier, water, wall, mud } = mazeView.colours;
    const blend = (colour, share) => [1, 3, 5].map((at) => {
      const [own, muddy] = [colour, mud].map((hex) => parseInt(hex.slice(at, at + 2), 16));
      return own + (muddy - own) * share;
    });
    const shaded = [open, visited, frontier].flatMap((colour) => Array.from({ length: SHADES }, (_, shade) => blend(colour, shade / 10)));
    return new Uint32Array(Uint8Array.from([...shaded, blend(water, 0), blend(wall, 0)].flatMap((rgb) => [...rgb, 255])).buffer);
  }

  function fenceLines(fences) {
    const lines = new Path2D();
    fences.forEach((fence, cell) => {
      const [x, y] = [(cell % columns) + 1, Math.floor(cell / columns) + 1];
      for (const [side, fromX, fromY] of [[FENCE_RIGHT, x, y - 1], [FENCE_BELOW, x - 1, y]]) {
        if (!(fence & side)) continue;
        lines.moveTo(fromX, fromY);
        lines.lineTo(x, y);
      }
    });
    return lines;
  }

  async function panelOf(run) {
    const { unit, ...packed } = Pathfolio.data[run.name].replay;
    const panel = { run, unit, path: run.path && (await unpack(run.path)), painted: null };
    for (const [name, text] of Object.entries(packed)) panel[name] = await unpack(text);
    panel.canvas = element("canvas", { role: "img", tabindex: 0, "aria-label": `The search of ${run.title}` });
    panel.canvas.style.aspectRatio = Math.max(0.7, Math.min(4, columns / rows));
    panel.note = element("p", { class: "note" });
    panel.figure = element("figure", {}, element("figcaption", {}, run.title), panel.canvas, panel.note);
    panel.picture = element("canvas", { width: columns, height: rows });
    return panel;
  }

  function paint(panel, now) {
    const { cells, reached, waited } = panel;
    pixels.set(plainPixels);
    for (let i = 0; i < cells.length; i++) {
      if (reached[i] > now) continue;
      const shade = looks[cells[i]] < SHADES ? looks[cells[i]] : 0;
      pixels[cells[i]] = pixelOf[shade + (waited[i] && reached[i] + waited[i] <= now ? SHADES : 2 * SHADES)];
    }
    panel.picture.getContext("2d").putImageData(image, 0, 0);
    panel.painted = now;
  }

  function describe(panel, now) {
    const { run } = panel;
    if (pointed === null) {
      const ending = run.cost === null ? { limit: "stopped at its limit", unsolvable: "no path" }[run.status] : `cost ${number(run.cost)}`;
      return `${number(Math.min(now, run.counted))} expanded${now === run.expanded ? `; ${ending}` : ""}`;
    }
    const place = [Math.floor(pointed / columns), pointed % columns].map((index) => index * maze.block).join(",");
    const i = panel.cells.indexOf(pointed);
    if (i < 0) return `${place}: never reached`;
    const when = panel.waited[i] ? `expansion ${number(panel.reached[i] + panel.waited[i])}` : "reached, never expanded";
    if (!panel.g) return `Block at ${place}: ${when}`;
    const [g, h] = [panel.g[i] * panel.unit, panel.h[i] * panel.unit];
    return `${place}: ${when}; g ${number(g)}, h ${number(h)}, f ${number(run.weights[0] * g + run.weights[1] * h)}`;
  }

  function draw(panel) {
    const { canvas } = panel;
    const now = Math.min(transport.position, panel.run.expanded);
    const [density, scale] = [devicePixelRatio, viewport.scale];
    if (panel.painted !== now) paint(panel, now);
    [canvas.width, canvas.height] = size.map((length) => Math.round(length * density));
    const context = canvas.getContext("2d");
    context.setTransform(scale * density, 0, 0, scale * density, viewport.x * density, viewport.y * density);
    context.imageSmoothingEnabled = scale * density < 2;
    context.imageSmoothingQuality = "high";
    context.drawImage(panel.picture, 0, 0);
    Object.assign(context, { strokeStyle: mazeView.colours.wall, lineWidth: 0.12, lineCap: "square" });
    context.strokeRect(0, 0, columns, rows);
    if (fences) context.stroke(fences);
    if (panel.path && now === panel.run.expanded) {
      mazeView.path(context, columns, panel.path, Math.max(0.34, (panel.path.length < 5000 ? 1.6 : 0.5) / scale));
    }
    for (const cell of [...maze.goals, maze.start]) mazeView.end(context, columns, cell, cell === maze.start, Math.max(0.42, 6 / scale));
    if (pointed !== null) {
      Object.assign(context, { strokeStyle: mazeView.colours.goal, lineWidth: 2 / scale });
      context.strokeRect(pointed % columns, Math.floor(pointed / columns), 1, 1);
    }
    panel.note.textContent = describe(panel, now);
  }

  const visible = () => panels.filter((panel) => !panel.figure.hidden);

  function redraw() {
    grid.classList.toggle("zoomed", viewport.scale * columns > size[0] || viewport.scale * rows > size[1]);
    visible().forEach(draw);
  }

  function fit() {
    size = [visible()[0].canvas.clientWidth, visible()[0].canvas.clientHeight];
    const margin = Math.max(rows, columns) / 60;
    viewport.frame(-margin, -margin, columns + 2 * margin, rows + 2 * margin);
  }

  function point(event) {
    const [column, row] = [event.offsetX - viewport.x, event.offsetY - viewport.y].map((at) => Math.floor(at / viewport.scale));
    const inside = event.type !== "pointerleave" && column >= 0 && column < columns && row >= 0 && row < rows;
    const cell = inside ? row * columns + column : null;
    if (cell === pointed || (event.type === "pointerleave" && event.pointerType === "touch")) return;
    pointed = cell;
    redraw();
  }

  const looks = await unpack(maze.looks);
  const fences = maze.fences && fenceLines(await unpack(maze.fences));
  const pixelOf = pixelsOfLooks();
  const plainPixels = Uint32Array.from(looks, (look) => pixelOf[look]);
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  const panels = await Promise.all(maze.runs.map(panelOf));
  let size = [1, 1];
  const viewport = new Pathfolio.Viewport(root, { fit, redraw, size: () => size });
  const transport = new Pathfolio.Transport(root, redraw);
  for (const { figure, canvas, run } of panels) {
    grid.append(figure);
    only.append(element("option", { value: run.name }, run.title));
    viewport.attach(canvas);
    for (const type of ["pointermove", "pointerdown", "pointerleave"]) canvas.addEventListener(type, point);
  }
  only.onchange = () => {
    for (const { figure, run } of panels) figure.hidden = only.value !== "" && only.value !== run.name;
    grid.classList.toggle("single", only.value !== "");
    fit();
  };
  addEventListener("resize", () => visible()[0].canvas.clientWidth !== size[0] && fit());
  if (maze.block > 1) document.getElementById("hint").append(` This maze is replayed in blocks of ${maze.block}×${maze.block} cells, which have no g, h or f.`);
  const longest = Math.max(...maze.runs.map((run) => run.expanded));
  fit();
  transport.load(longest, Math.max(6, longest / 12));
  transport.jump(longest);
})();
