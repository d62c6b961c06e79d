// The editor's CSV files. It loads only what it is sure to read as the command does; a test holds the two together.
"use strict";

Pathfolio.mazeFiles = {
  // The file, and the options that the command needs with it.
  write({ columns, costs, start, goal, diagonal }) {
    const hasCosts = costs.some((cost) => cost > 1);
    const marks = [...costs].map((cost, cell) => (cell === start ? "S" : cell === goal ? "E" : !cost ? "#" : hasCosts ? cost : "."));
    const text = marks.map((mark, cell) => mark + ((cell + 1) % columns ? "," : "\n")).join("");
    return [text, [hasCosts && "cells=costs", diagonal && "moves=8"].filter(Boolean).join(" ")];
  },

  read(text, largest) {
    const refuse = (cause) => {
      throw new Error(`${cause} The command reads more than the editor, and its page has a link back here.`);
    };
    const lines = text.replace(/^[\r\n]+|[\r\n]+$/g, "").split(/\r\n|\r|\n/);
    const separator = [";", "\t", ","].find((mark) => lines[0].includes(mark)) ?? (lines.every((line) => /^\S( \S)+ ?$/.test(line)) ? / (?=\S)/ : "");
    const cells = lines.map((line) => line.split(separator).map((cell) => cell.replace(/^[\s"]+|[\s"]+$/g, "")));
    const [marks, maze] = [cells.flat(), Pathfolio.mazes.empty(cells.length, cells[0].length)];
    if (Math.min(maze.rows, maze.columns) < 2 || Math.max(maze.rows, maze.columns) > largest) refuse(`The editor takes from 2×2 to ${largest}×${largest} cells.`);
    cells.forEach((row, place) => row.length !== maze.columns && refuse(`Row ${place + 1} has ${row.length} cells, and the first ${maze.columns}.`));
    const count = (mark) => marks.filter((other) => other === mark).length;
    const ends = ["SE", "SG", "AB", "23"].find((pair) => [...pair].every((mark) => count(mark) === 1));
    const rest = [...new Set(marks)].filter((mark) => !ends?.includes(mark) || !mark);
    const only = (pattern) => rest.every((mark) => pattern.test(mark));
    const isDrawn = ends !== "23" && only(/^[#.]?$/) && !(count(".") && count(""));
    const hasCosts = ends && ends !== "23" && only(/^[#1-9]$/) && !only(/^[#1]$/);
    if (!isDrawn && !hasCosts && !(ends && only(/^[01]$/) && count("0"))) refuse("The editor reads # and . or 1 and 0, or costs 1 to 9, with one S and one E.");
    if (isDrawn && separator === "" && count("") > count("#")) refuse("The spaces may stand for cells or between them.");
    if (maze.columns < 3 && /[\d ]/.test(text)) refuse("Two numbers or words on a line may be a size or a board.");
    if (ends) [maze.start, maze.goal] = [...ends].map((mark) => marks.indexOf(mark));
    marks.forEach((mark, cell) => {
      if (cell !== maze.start && cell !== maze.goal) maze.costs[cell] = mark === "#" ? 0 : hasCosts ? mark : isDrawn || mark === "0";
    });
    if (count("0") && this.rimShare(maze, (cost) => cost > 0, false) >= 0.8) refuse("Either 0 or 1 could be the wall.");
    if (this.rimShare(maze, (cost) => !cost, true) >= 0.8 || this.hasBlankEdge(cells)) refuse("The maze has a margin, which the command may leave out.");
    return maze;
  },

  hasBlankEdge: (cells) => [cells[0], cells.at(-1), cells.map((row) => row[0]), cells.map((row) => row.at(-1))].some((edge) => !edge.join("")),

  // How much of the outline of the solid cells and the ends is solid.
  rimShare({ rows, columns, costs, start, goal }, isSolid, needsMargin) {
    const solid = [...costs].map((cost, cell) => isSolid(cost) || cell === start || cell === goal);
    const spans = (count, length, cellOf) => Array.from({ length: count }, (_, line) => {
      const along = Array.from({ length }, (_, place) => solid[cellOf(line, place)]);
      return [along.indexOf(true), along.lastIndexOf(true)];
    });
    const [across, down] = [spans(rows, columns, (r, c) => r * columns + c), spans(columns, rows, (c, r) => r * columns + c)];
    const within = (span, place) => span !== undefined && span[0] <= place && place <= span[1];
    const inside = (r, c) => r >= 0 && c >= 0 && r < rows && c < columns && (within(across[r], c) || within(down[c], r));
    const places = solid.map((_, cell) => [Math.floor(cell / columns), cell % columns]).filter((place) => inside(...place));
    const rim = places.filter(([r, c]) => !(inside(r - 1, c) && inside(r + 1, c) && inside(r, c - 1) && inside(r, c + 1)));
    if (rim.length === places.length || (needsMargin && places.length === solid.length)) return 0;
    return rim.filter(([r, c]) => solid[r * columns + c]).length / rim.length;
  },
};
