// The editor's mazes: empty, random, from a report's link, and to and from CSV.
"use strict";

Pathfolio.mazes = {
  empty: (rows, columns) => ({ rows, columns, walls: new Uint8Array(rows * columns), start: null, goal: null }),

  // Depth-first carving between the cells at even rows and columns, with a few more gaps so that paths compete.
  random(rows, columns) {
    const maze = { ...this.empty(rows, columns), start: 0, goal: rows * columns - 1 };
    const { walls } = maze;
    walls.fill(1)[0] = 0;
    for (const trail = [[0, 0]]; trail.length; ) {
      const [row, column] = trail.at(-1);
      const options = [[row - 2, column], [row, column - 2], [row, column + 2], [row + 2, column]]
        .filter(([r, c]) => r >= 0 && r < rows && c >= 0 && c < columns && walls[r * columns + c]);
      const next = options[Math.floor(Math.random() * options.length)];
      if (next) walls[next[0] * columns + next[1]] = walls[((row + next[0]) * columns + column + next[1]) / 2] = 0;
      if (next) trail.push(next);
      else trail.pop();
    }
    walls.forEach((_, cell) => {
      if ((Math.floor(cell / columns) + (cell % columns)) % 2 && Math.random() < 0.08) walls[cell] = 0;
    });
    walls[maze.goal] = walls[maze.goal - 1] = 0;
    return maze;
  },

  // As solvers/report/players.py writes it.
  fromFragment(fragment, largest) {
    const parts = fragment.split(",");
    const [rows, columns, startRow, startColumn, goalRow, goalColumn] = parts.map(Number);
    const fits = rows <= largest && columns <= largest && Math.max(startRow, goalRow) < rows && Math.max(startColumn, goalColumn) < columns;
    if (!/^(\d+,){6}[\w=-]+$/.test(fragment) || !fits) throw new Error("The link holds no maze.");
    const bits = atob(parts[6].replaceAll("-", "+").replaceAll("_", "/"));
    const walls = Uint8Array.from({ length: rows * columns }, (_, cell) => (bits.charCodeAt(cell >> 3) >> (7 - (cell & 7))) & 1);
    return { rows, columns, walls, start: startRow * columns + startColumn, goal: goalRow * columns + goalColumn };
  },

  fromText(text, largest) {
    const meanings = { wall: "#X█1", open: ".0", start: "SA2", goal: "EGB3" };
    const lines = text.toUpperCase().split(/\r\n|\r|\n/).map((line, place) => [[...line.replace(/[\s,;"]/g, "")], place + 1]).filter(([cells]) => cells.length);
    if (!lines.length) throw new Error("The file is empty.");
    const maze = this.empty(lines.length, lines[0][0].length);
    if (Math.max(maze.rows, maze.columns) > largest) throw new Error(`The editor takes mazes up to ${largest}×${largest}.`);
    lines.forEach(([cells, line], row) => {
      cells.forEach((mark, column) => {
        const meaning = Object.keys(meanings).find((name) => meanings[name].includes(mark));
        if (!meaning) throw new Error(`Line ${line} has “${mark}”. The editor reads # . S E, or 1 0 2 3, with no title.`);
        if (meaning === "wall") maze.walls[row * maze.columns + column] = 1;
        else if (meaning !== "open" && maze[meaning] !== null) throw new Error(`Line ${line} has a second ${meaning}. Keep one.`);
        else if (meaning !== "open") maze[meaning] = row * maze.columns + column;
      });
      if (cells.length !== maze.columns) throw new Error(`Line ${line} has ${cells.length} cells, not ${maze.columns}. Write open cells as dots.`);
    });
    return maze;
  },

  toText({ columns, walls, start, goal }) {
    const marks = [...walls].map((wall, cell) => (cell === start ? "S" : cell === goal ? "E" : wall ? "#" : "."));
    return marks.map((mark, cell) => mark + ((cell + 1) % columns ? "," : "\n")).join("");
  },
};
