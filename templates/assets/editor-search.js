// The editor's search: graph_search of solvers/search/loops.py for four moves. A test holds the two to one order.
"use strict";

Pathfolio.search = ({ rows, columns, walls, start, goal }, algorithm, rules = {}) => {
  const [gWeight, hWeight] = { dijkstra: [1, 0], greedy: [0, 1], astar: [1, 1] }[algorithm] ?? [0, 0];
  const placeOf = (cell) => [Math.floor(cell / columns), cell % columns];
  const [goalRow, goalColumn] = placeOf(goal);
  const steps = [...(rules.order ?? "ULRD")].map((move) => ({ U: [-1, 0], L: [0, -1], R: [0, 1], D: [1, 0] })[move]);
  const requeues = algorithm === "dfs" && rules.requeue !== "no";
  const yieldsToEquals = algorithm === "bfs" || (algorithm !== "dfs" && rules.ties === "oldest");
  if (algorithm === "dfs" && rules.dfs !== "last") steps.reverse(); // a stack gives back the last first
  const cost = new Map([[start, 0]]), parent = new Map(), reachedAt = new Map([[start, 0]]), expanded = new Set();
  const frontier = [{ cell: start, f: 0 }]; // the next to be taken is last
  let generated = 0, peak = 1;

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
    for (const [down, across] of steps) {
      const [row, column] = [placeOf(cell)[0] + down, placeOf(cell)[1] + across];
      const child = row * columns + column;
      if (row < 0 || row >= rows || column < 0 || column >= columns || walls[child] || child === parent.get(cell)) continue;
      generated++;
      const g = cost.get(cell) + 1;
      if (expanded.has(child) || (cost.has(child) && !(algorithm === "dfs" ? requeues : g < cost.get(child)))) continue;
      if (!cost.has(child)) reachedAt.set(child, expanded.size);
      cost.set(child, g);
      parent.set(child, cell);
      push(child, gWeight * g + hWeight * (Math.abs(row - goalRow) + Math.abs(column - goalColumn)));
    }
    peak = Math.max(peak, frontier.length);
  }
  const path = [];
  for (let cell = expanded.has(goal) ? goal : undefined; cell !== undefined; cell = parent.get(cell)) path.push(cell);
  const counted = expanded.size - (rules["count-goal"] === "no" && expanded.has(goal));
  return { order: [...expanded], counted, reachedAt, path: path.reverse(), generated, peak };
};
