// Slides the tiles along a solution, with the step table following; or lets the reader slide them.
"use strict";
(() => {
  const { element, number, slide, showRowsAround, address } = Pathfolio;
  const { columns, start, goal, runs } = Pathfolio.data.puzzle;
  const [tray, chooser, steps, cut, byHand] = ["tray", "run", "steps", "cut", "by-hand"].map((id) => document.getElementById(id));
  const [UNDO, invitation] = [{ U: "D", D: "U", L: "R", R: "L" }, byHand.textContent];
  const tiles = start.map((_, tile) => element("span", {}, tile));
  const distances = new Pathfolio.PuzzleDistances(Pathfolio.data.puzzle);
  let run, board, shown, movedTiles, own; // own: the reader's board and count of moves

  function place(board, moved) {
    tray.style.setProperty("--slide", `${Math.min(0.22, 0.7 / transport.stepsPerSecond)}s`);
    tray.setAttribute("aria-label", board.join(" "));
    board.forEach((tile, cell) => {
      tiles[tile].style.translate = `${(cell % columns) * 100}% ${Math.floor(cell / columns) * 100}%`;
      tiles[tile].className = tile === moved ? "moved" : goal[cell] === tile ? "home" : "";
      for (const name of ["tabindex", "role", "data-move"]) tiles[tile].removeAttribute(name);
    });
    for (const move of distances.movesOf(board)) {
      const tile = tiles[slide([...board], columns, move)];
      Object.assign(tile, { tabIndex: 0, role: "button" }).dataset.move = move;
    }
  }

  function show(step) {
    for (; shown < step; shown++) slide(board, columns, run.moves[shown]);
    for (; shown > step; shown--) slide(board, columns, UNDO[run.moves[shown - 1]]);
    [own, byHand.textContent] = [null, invitation];
    place(board, step < run.steps && movedTiles[step - 1]);
    showRowsAround(steps, step, run.moves.length, (row) => {
      const h = run.h[row] ?? 0;
      const f = run.weights[0] * row + run.weights[1] * h;
      return [number(row), run.moves[row - 1] ?? "start", movedTiles[row - 1] ?? "", ...[row, h, f].map(number)];
    });
  }

  function slideByHand(move) {
    transport.pause();
    own ??= { board: [...board], moves: 0 };
    const before = [...own.board];
    place(own.board, slide(own.board, columns, move));
    steps.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const [from, to] = distances.ofMove(before, own.board);
    const verdict = from === undefined || to === undefined ? "may or may not be on a shortest path: the report does not know" : `${to < from ? "kept to a" : "left every"} shortest path`;
    const left = to === undefined ? "" : to ? ` ${number(to)} to go.` : " Solved.";
    byHand.textContent = `Your move ${++own.moves} ${verdict}.${left} The buttons return to the solution.`;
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
  tray.onclick = tray.onkeydown = ({ type, key, target }) => {
    if (target.dataset.move && (type === "click" || key === "Enter")) slideByHand(target.dataset.move);
  };
  chooser.append(...runs.map(({ name, title, steps }) => element("option", { value: name }, `${title}: ${number(steps)} move${steps === 1 ? "" : "s"}`)));
  chooser.selectedIndex = Math.max(0, runs.findIndex(({ name }) => name === address.get("run")));
  chooser.onchange = () => {
    address.set({ run: chooser.value, step: null });
    choose();
  };
  const transport = new Pathfolio.Transport(document.getElementById("player"), show);
  choose();
})();
