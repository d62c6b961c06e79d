// Slides the tiles along a solution, with the step table following.
"use strict";
(() => {
  const { element, number, slide, showRowsAround } = Pathfolio;
  const { columns, start, goal, runs } = Pathfolio.data.puzzle;
  const [tray, chooser, steps, cut] = ["tray", "run", "steps", "cut"].map((id) => document.getElementById(id));
  const UNDO = { U: "D", D: "U", L: "R", R: "L" };
  const tiles = start.map((_, tile) => element("span", {}, tile));
  let run, board, shown, movedTiles;

  function show(step) {
    for (; shown < step; shown++) slide(board, columns, run.moves[shown]);
    for (; shown > step; shown--) slide(board, columns, UNDO[run.moves[shown - 1]]);
    tray.style.setProperty("--slide", `${Math.min(0.22, 0.7 / transport.stepsPerSecond)}s`);
    tray.setAttribute("aria-label", board.join(" "));
    board.forEach((tile, cell) => {
      tiles[tile].style.translate = `${(cell % columns) * 100}% ${Math.floor(cell / columns) * 100}%`;
      tiles[tile].className = tile === movedTiles[step - 1] && step < run.steps ? "moved" : goal[cell] === tile ? "home" : "";
    });
    showRowsAround(steps, step, run.moves.length, (row) => {
      const h = run.h[row] ?? 0;
      const f = run.weights[0] * row + run.weights[1] * h;
      return [number(row), run.moves[row - 1] ?? "start", movedTiles[row - 1] ?? "", ...[row, h, f].map(number)];
    });
  }

  function choose() {
    run = runs[chooser.selectedIndex];
    const scratch = [...start];
    movedTiles = [...run.moves].map((move) => slide(scratch, columns, move));
    [board, shown] = [[...start], 0];
    cut.hidden = run.moves.length === run.steps;
    cut.textContent = `The player has the first ${number(run.moves.length)} of ${number(run.steps)} moves.`;
    transport.load(run.moves.length, 2.5);
  }

  tray.style.setProperty("--columns", columns);
  tray.style.aspectRatio = `${columns} / ${start.length / columns}`;
  tray.style.maxWidth = `${(30 * columns * columns) / start.length}rem`;
  tray.append(...tiles.slice(1));
  chooser.append(...runs.map(({ title, steps }) => element("option", {}, `${title}: ${number(steps)} move${steps === 1 ? "" : "s"}`)));
  chooser.onchange = choose;
  const transport = new Pathfolio.Transport(document.getElementById("player"), show);
  choose();
})();
