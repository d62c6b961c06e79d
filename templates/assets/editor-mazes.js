// The editor's mazes: empty, random, resized, and to and from the page's address. A cost of 0 is a wall.
"use strict";

Pathfolio.mazes = {
  empty: (rows, columns) => ({ rows, columns, costs: new Uint8Array(rows * columns).fill(1), start: null, goal: null, diagonal: false }),

  // Depth-first carving between the cells at even rows and columns, with a few more gaps so that paths compete.
  random(rows, columns) {
    const maze = { ...this.empty(rows, columns), start: 0, goal: rows * columns - 1 };
    const { costs } = maze;
    costs.fill(0)[0] = 1;
    for (const trail = [[0, 0]]; trail.length; ) {
      const [row, column] = trail.at(-1);
      const options = [[row - 2, column], [row, column - 2], [row, column + 2], [row + 2, column]]
        .filter(([r, c]) => r >= 0 && r < rows && c >= 0 && c < columns && !costs[r * columns + c]);
      const next = options[Math.floor(Math.random() * options.length)];
      if (next) costs[next[0] * columns + next[1]] = costs[((row + next[0]) * columns + column + next[1]) / 2] = 1;
      if (next) trail.push(next);
      else trail.pop();
    }
    costs.forEach((_, cell) => {
      if ((Math.floor(cell / columns) + (cell % columns)) % 2 && Math.random() < 0.08) costs[cell] = 1;
    });
    costs[maze.goal] = costs[maze.goal - 1] = 1;
    return maze;
  },

  // With as much of the drawing as fits.
  resized(maze, rows, columns) {
    const resized = { ...this.empty(rows, columns), diagonal: maze.diagonal };
    maze.costs.forEach((cost, cell) => {
      const [row, column] = [Math.floor(cell / maze.columns), cell % maze.columns];
      if (row >= rows || column >= columns) return;
      resized.costs[row * columns + column] = cost;
      for (const end of ["start", "goal"]) if (maze[end] === cell) resized[end] = row * columns + column;
    });
    return resized;
  },

  // The size, the ends, a bit for each wall, the number of directions, and any costs. The maze's pages/player.py writes it too.
  toFragment({ rows, columns, costs, start, goal, diagonal }) {
    const bytes = new Uint8Array(Math.ceil(costs.length / 8));
    costs.forEach((cost, cell) => (bytes[cell >> 3] |= !cost << (7 - (cell & 7))));
    const ends = [start, goal].flatMap((cell) => (cell === null ? ["", ""] : [Math.floor(cell / columns), cell % columns]));
    const walls = btoa(String.fromCharCode(...bytes)).replaceAll("+", "-").replaceAll("/", "_");
    return [rows, columns, ...ends, walls, diagonal ? 8 : 4, costs.some((cost) => cost > 1) ? costs.join("") : ""].join();
  },

  fromFragment(fragment, largest) {
    const parts = fragment.split(",");
    const [rows, columns, startRow, startColumn, goalRow, goalColumn] = parts.map(Number);
    const fits = rows <= largest && columns <= largest && Math.max(startRow, goalRow) < rows && Math.max(startColumn, goalColumn) < columns;
    const bits = /^(\d*,){6}[\w=-]+(,[48](,\d*)?)?$/.test(fragment) && fits && atob(parts[6].replaceAll("-", "+").replaceAll("_", "/"));
    if (!bits || bits.length * 8 < rows * columns || (parts[8] && parts[8].length !== rows * columns)) throw new Error("The link holds no whole maze.");
    const costs = Uint8Array.from({ length: rows * columns }, (_, cell) => ((bits.charCodeAt(cell >> 3) >> (7 - (cell & 7))) & 1 ? 0 : parts[8]?.[cell] ?? 1));
    const [start, goal] = [parts[2] ? startRow * columns + startColumn : null, parts[4] ? goalRow * columns + goalColumn : null];
    return { rows, columns, costs, start, goal, diagonal: parts[7] === "8" };
  },
};
