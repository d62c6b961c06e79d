// The editor's search: graph_search of solvers/search/engine/loops.py, on its mazes. A test holds the two to one order.
"use strict";

Pathfolio.search = ({ rows, columns, costs, start, goal, diagonal }, algorithm, rules = {}) => {
  const [gWeight, hWeight] = { dijkstra: [1, 0], greedy: [0, 1], astar: [1, 1] }[algorithm] ?? [0, 0];
  const DIAGONAL = Math.round(Math.SQRT2 * 2 ** 32) / 2 ** 32; // its sums are exact, so equal costs tie
  const placeOf = (cell) => [Math.floor(cell / columns), cell % columns];
  const costAt = (row, column) => (row >= 0 && row < rows && column >= 0 && column < columns ? costs[row * columns + column] : 0);
  const steps = [...(rules.order ?? "ULRD"), ...(diagonal ? ["UL", "UR", "DL", "DR"] : [])]
    .map((move) => [move.includes("D") - move.includes("U"), move.includes("R") - move.includes("L")]);
  if (algorithm === "dfs" && rules.dfs !== "last") steps.reverse(); // a stack gives back the last first
  const yieldsToEquals = algorithm === "bfs" || (algorithm !== "dfs" && rules.ties === "oldest");
  const keepsTheFirstWay = algorithm === "greedy" && rules.ties === "oldest";
  const cost = new Map([[start, 0]]), parent = new Map(), reachedAt = new Map([[start, 0]]), expanded = new Set();
  const frontier = [{ cell: start, f: 0 }]; // the next to be taken is last
  let generated = 0, peak = 1;

  function estimate(cell) {
    const apart = placeOf(cell).map((at, axis) => Math.abs(at - placeOf(goal)[axis]));
    return Math.max(...apart) + (diagonal ? DIAGONAL - 1 : 1) * Math.min(...apart);
  }

  function push(cell, f) {
    let place = frontier.length;
    while (place > 0 && (frontier[place - 1].f < f || (yieldsToEquals && frontier[place - 1].f === f))) place--;
    frontier.splice(place, 0, { cell, f });
  }

  while (frontier.length) {
    const { cell } = frontier.pop();
    if (expanded.has(cell)) continue;
    expanded.add(cell);
    if (cell === goal) break;
    const [row, column] = placeOf(cell);
    for (const [down, across] of steps) {
      const [child, paid] = [cell + down * columns + across, costAt(row + down, column + across)];
      if (!paid || !costAt(row + down, column) || !costAt(row, column + across) || child === parent.get(cell)) continue;
      generated++;
      const g = cost.get(cell) + paid * (down && across ? DIAGONAL : 1);
      const replaces = { bfs: false, dfs: rules.requeue !== "no" }[algorithm] ?? (g < cost.get(child) && !keepsTheFirstWay);
      if (expanded.has(child) || (cost.has(child) && !replaces)) continue;
      if (!cost.has(child)) reachedAt.set(child, expanded.size);
      cost.set(child, g);
      parent.set(child, cell);
      push(child, gWeight * g + hWeight * estimate(child));
    }
    peak = Math.max(peak, frontier.length);
  }
  const path = [];
  for (let cell = expanded.has(goal) ? goal : undefined; cell !== undefined; cell = parent.get(cell)) path.push(cell);
  const counted = expanded.size - (rules["count-goal"] === "no" && expanded.has(goal));
  return { order: [...expanded], counted, reachedAt, path: path.reverse(), cost: cost.get(goal), generated, peak };
};
