// The editor's files. The first line holds the ends, the moves and the rules, so the command has nothing to guess.
"use strict";

Pathfolio.mazeFiles = {
  // `rules` is the name of a preset, or "usual".
  write({ columns, costs, start, goal, diagonal }, rules) {
    const options = ["cells=costs"];
    for (const [name, cell] of Object.entries({ start, goal })) {
      if (cell !== null) options.push(`${name}=${Math.floor(cell / columns)},${cell % columns}`);
    }
    options.push(`moves=${diagonal ? 8 : 4}`);
    if (rules !== "usual") options.push(`rules=${rules}`);
    const rows = [...costs].map((cost, cell) => cost + ((cell + 1) % columns ? "," : "\n"));
    return `# maze ${options.join(" ")}\n${rows.join("")}`;
  },

  // Returns the maze, and the rules if the file settles them. `ruleNames` are those that the editor offers.
  read(text, largest, ruleNames) {
    const lines = text.trim().split(/\s*[\r\n]\s*/);
    const stated = lines[0].match(/^# maze (.*?),*$/); // a spreadsheet pads the line with commas
    const cells = lines.slice(stated ? 1 : 0).map((line) => line.split(/\s*,\s*/));
    const [rows, columns] = [cells.length, cells[0]?.length ?? 0];
    if (Math.min(rows, columns) < 2 || Math.max(rows, columns) > largest) {
      this.refuse(`The editor takes from 2×2 to ${largest}×${largest} cells, with commas between them.`);
    }
    cells.forEach((row, place) => {
      if (row.length !== columns) this.refuse(`Row ${place + 1} has ${row.length} cells, and the first ${columns}.`);
    });
    const maze = Pathfolio.mazes.empty(rows, columns);
    return stated ? this.withOptions(maze, cells.flat(), stated[1], ruleNames) : this.withMarks(maze, cells.flat());
  },

  withOptions(maze, cells, line, ruleNames) {
    const options = {};
    const ruleWords = ruleNames.filter((name) => name !== "usual").map((name) => `rules=${name}`);
    for (const word of line.trim().split(/\s+/)) {
      const [name, value] = word.split("=");
      const isKnown = /^(cells=costs|(start|goal)=\d+,\d+|moves=[48])$/.test(word) || ruleWords.includes(word);
      if (!isKnown || name in options) this.refuse(`The editor cannot follow ${word} in the first line.`);
      options[name] = value;
    }
    if (!options.cells || !cells.every((cell) => /^\d$/.test(cell))) this.refuse("The editor needs cells=costs, and costs from 0 to 9.");
    maze.costs.set(cells.map(Number));
    maze.diagonal = options.moves === "8";
    for (const end of ["start", "goal"].filter((name) => name in options)) {
      const [row, column] = options[end].split(",").map(Number);
      maze[end] = row * maze.columns + column;
      if (column >= maze.columns || !maze.costs[maze[end]]) this.refuse(`${end}=${options[end]} is no open cell of the maze.`);
    }
    if (maze.start !== null && maze.start === maze.goal) this.refuse("The editor needs the start and the goal apart.");
    return { maze, rules: options.rules ?? "usual" };
  },

  // A file with no line of options has # for a wall, S and E for the ends, and either . or a cost for the ground.
  withMarks(maze, cells) {
    const isDrawn = cells.every((cell) => /^[#SE.]$/.test(cell));
    const hasCosts = cells.every((cell) => /^[#SE1-9]$/.test(cell)) && cells.some((cell) => cell > 1);
    if (!isDrawn && !hasCosts) this.refuse("The editor reads its own files, or # and . with S and E.");
    maze.costs.set(cells.map((cell) => (cell === "#" ? 0 : Number(cell) || 1)));
    for (const [end, mark] of Object.entries({ start: "S", goal: "E" })) {
      if (cells.indexOf(mark) !== cells.lastIndexOf(mark)) this.refuse(`The editor takes only one ${mark}.`);
      if (cells.includes(mark)) maze[end] = cells.indexOf(mark);
    }
    return { maze };
  },

  refuse(cause) {
    throw new Error(`${cause} The command reads more than the editor.`);
  },
};
