// The search tree: the recorded trace, and the solution's path carried on below it.
"use strict";
(() => {
  const { element, number, slide } = Pathfolio;
  const { nodes, steps, columns, moves, lastBound, solution, numbers, drawings, colours, size } = Pathfolio.data.tree;
  const root = document.getElementById("tree");
  const surface = root.querySelector("svg");
  const TILE = 16;
  const nameOf = ({ state }) => (Object.hasOwn(numbers, state) ? numbers[state] : state);
  // A state is a board, a user's drawing, or else a name.
  const [width, height] = size ?? (columns
    ? [columns * TILE + 4, (nodes[0].state.length / columns) * TILE + 4]
    : [18 + 8 * Math.max(...[...nodes, ...moves].map((node) => nameOf(node).length)), 26]);
  // An action is written half way along its edge, where two siblings' have half their room.
  const longestAction = Math.min(16, Math.max(...nodes.map((node) => node.move?.length ?? 0)));
  const [across, down] = [Math.max(width, columns ? 62 : 78, 11 * longestAction) + 14, height + 58];
  const isDropped = (node) => node.fate === "seen" || node.fate === "cut";

  for (const node of nodes) {
    node.children = [];
    nodes[node.parent]?.children.push(node);
  }
  steps.forEach((step, place) => Object.assign(nodes[step.node], { order: place + 1, bound: step.bound }));
  // A deepening search has a root for each iteration, and a search from both ends has two.
  const roots = nodes.filter((node) => node.parent === null);
  if (moves.length && lastBound !== null && roots.at(-1).bound !== lastBound) {
    // The solution belongs to the last iteration, which the trace did not reach.
    roots.push({ ...roots[0], bound: lastBound, order: undefined, children: [] });
  }
  const start = roots.findLast((node) => node.fate === "start");
  const states = [start.state];
  for (const move of moves) {
    states.push(columns ? [...states.at(-1)] : move.state);
    if (columns) slide(states.at(-1), columns, move);
  }
  const childWith = (node, state) => node.children.find((child) => String(child.state) === String(state));
  // The part of the path that was found from the goal stays in the goal's tree.
  let [back, last] = [moves.length ? roots.find((node) => node.fate === "goal") : null, moves.length];
  while (back) {
    back.onPath = true;
    back = last > 0 && childWith(back, states[last - 1]);
    if (back) last -= 1;
  }
  let end = Object.assign(start, { onPath: moves.length > 0 });
  [...moves].slice(0, last).forEach((move, step) => {
    let next = nodes[solution[step + 1]];
    if (!next) {
      next = columns ? { state: states[step + 1], move, g: end.g + 1, children: [] } : { ...move, children: [] };
      end.children.push(next);
    }
    end = Object.assign(next, { onPath: true });
  });

  // Subtrees are pushed together until their outlines touch. An outline is the extent of each level.
  function pack(siblings, standApart = false) {
    const outline = [];
    for (const node of siblings) {
      const below = pack(node.children);
      const middle = below.length ? (node.children[0].shift + node.children.at(-1).shift) / 2 : 0;
      for (const child of node.children) child.shift -= middle;
      const own = [[0, 0], ...below.map((extent) => extent.map((x) => x - middle))];
      node.shift = Math.max(0, ...own.slice(0, outline.length).map(([left], level) => outline[level][1] + 1 - left));
      if (standApart && outline.length) node.shift = Math.max(...outline.map(([, right]) => right)) + 1.5 - Math.min(...own.map(([left]) => left));
      own.forEach(([left, right], level) => (outline[level] = [outline[level]?.[0] ?? left + node.shift, right + node.shift]));
    }
    return outline;
  }

  const [edges, boards] = [element("g"), element("g")];
  const label = (x, y, text) => element("text", { class: "label", x, y }, text);

  const named = (node) => element("text", { class: "name", x: width / 2, y: height / 2 }, nameOf(node));

  function* tilesOf(board) {
    for (const [cell, tile] of board.entries()) {
      if (!tile) continue;
      const [x, y] = [2.5 + (cell % columns) * TILE, 2.5 + Math.floor(cell / columns) * TILE];
      yield element("rect", { class: "tile", x, y, width: TILE - 1, height: TILE - 1, rx: 2 });
      yield element("text", { class: "number", x: x + 7.5, y: y + 7.5 }, tile);
    }
  }

  // Lines of text, or rows of symbols.
  function* drawn(rows) {
    for (const [place, row] of rows.entries()) {
      if (typeof row === "string") yield element("text", { class: "line", x: 4, y: 9 + 10 * place }, row);
      else for (const [column, symbol] of row.entries()) {
        const [[fill, ink, text], x, y] = [colours[symbol], 2 + 12 * column, 2 + 12 * place];
        yield element("rect", { x, y, width: 12, height: 12, fill });
        if (text.trim()) yield element("text", { x: x + 6, y: y + 6, style: `fill:${ink};font-size:${text[1] ? 5 : 8}px` }, text);
      }
    }
  }

  function draw(node, parent) {
    node.x = (parent?.x ?? 0) + node.shift * across;
    node.y = parent ? parent.y + down : 0;
    const marks = `${node.onPath ? " on-path" : isDropped(node) ? " dropped" : ""}`;
    if (parent) {
      const [top, bottom] = [parent.y + height + 18, node.y];
      edges.append(element("path", { class: `edge${marks}`, d: `M${parent.x} ${top}L${node.x} ${bottom}` }));
      edges.append(label((parent.x + node.x) / 2, (top + bottom) / 2, node.move));
    } else {
      edges.append(label(node.x, -18, node.bound === undefined ? node.fate : `bound ${number(node.bound)}`));
    }
    const values = node.h ? `g ${number(node.g)} · h ${number(node.h)}` : `g ${number(node.g)}`;
    const transform = `translate(${node.x - width / 2} ${node.y})`;
    const board = element("g", { class: `node${marks}`, transform, role: "button", "aria-label": `${columns ? node.state.join(" ") : node.state}, ${values}` });
    board.append(element("rect", { class: "frame", width, height, rx: 4 }), label(width / 2, height + 10, values));
    if (columns) board.append(...tilesOf(node.state));
    else board.append(element("title", {}, node.state), ...(size ? drawn(drawings[node.drawing] ?? []) : [named(node)]));
    if (node.order) {
      board.append(element("circle", { cx: -4, cy: -3, r: 8.5 }), element("text", { class: "order", x: -4, y: -3 }, node.order));
      board.setAttribute("tabindex", 0);
    }
    board.onclick = () => viewport.dragged || zoomTo(node);
    board.addEventListener("keydown", (event) => event.key === "Enter" && zoomTo(node));
    boards.append(board);
    for (const child of node.children) draw(child, node);
  }

  const outline = pack(roots, roots.some((node) => node.fate === "goal"));
  const [left, right] = [Math.min(...outline.map(([x]) => x)) - 0.7, Math.max(...outline.map(([, x]) => x)) + 0.7];
  const scene = element("g", {}, edges, boards);
  const frameLevels = (levels) => viewport.frame(left * across, -40, (right - left) * across, levels * down + 30, 1.4);
  const viewport = new Pathfolio.Viewport(root, {
    fit: () => frameLevels(outline.length),
    redraw: () => scene.setAttribute("transform", `translate(${viewport.x} ${viewport.y}) scale(${viewport.scale})`),
    size: () => [surface.clientWidth, surface.clientHeight],
  });
  const zoomTo = (node) => viewport.frame(node.x - 2 * across, node.y + height / 2 - 1.5 * down, 4 * across, 3 * down);

  function showStart() {
    const scale = size && Math.max(width, height) < 60 && surface.clientWidth > 700 ? 1.7 : 1; // a small drawing
    Object.assign(viewport, { scale, x: surface.clientWidth / 2 - scale * roots[0].x, y: 40 * scale });
    viewport.redraw();
  }

  for (const node of roots) draw(node);
  surface.append(scene);
  viewport.attach(surface);
  root.querySelector("[data-show=start]").onclick = showStart;
  root.querySelector("[data-show=end]")?.addEventListener("click", () => zoomTo(end));
  showStart();
})();
