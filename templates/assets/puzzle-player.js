// Slides the tiles along a solution, with the step table following; or lets the reader slide them.
"use strict";
(() => {
  const { element, number, slide, showRowsAround, address } = Pathfolio;
  const { columns, start, goal, runs } = Pathfolio.data.puzzle;
  const [tray, chooser, steps, cut, byHand, resume] = ["tray", "run", "steps", "cut", "by-hand", "resume"].map((id) => document.getElementById(id));
  const [UNDO, invitation] = [{ U: "D", D: "U", L: "R", R: "L" }, byHand.textContent];
  const tiles = start.map((_, tile) => element("span", {}, tile));
  const distances = new Pathfolio.PuzzleDistances(Pathfolio.data.puzzle);
  let run, board, shown, movedTiles, hand;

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
    [byHand.textContent, resume.hidden] = [invitation, !hand];
    if (hand) hand.isShown = false;
    address.set({ hand: null });
    place(board, step < run.steps && movedTiles[step - 1]);
    showRowsAround(steps, step, run.moves.length, (row) => {
      const h = run.h[row] ?? 0;
      const f = run.weights[0] * row + run.weights[1] * h;
      return [number(row), run.moves[row - 1] ?? "start", movedTiles[row - 1] ?? "", ...[row, h, f].map(number)];
    });
  }

  // The reader's moves begin at a step of the solution. They can be resumed until the reader begins others,
  // but the address holds them only while they are shown.
  function showHand() {
    const own = [...start];
    for (const move of run.moves.slice(0, hand.from) + hand.moves.slice(0, -1)) slide(own, columns, move);
    const before = [...own];
    place(own, slide(own, columns, hand.moves.at(-1)));
    steps.querySelector("[aria-current]")?.removeAttribute("aria-current");
    [hand.isShown, resume.hidden] = [true, true];
    address.set({ hand: `${hand.from}${hand.moves}` });
    byHand.textContent = `${verdictOn(before, own, hand.from + hand.moves.length)} Back undoes it, and Play returns to the solution.`;
  }

  function verdictOn(before, after, made) {
    const [from, to] = distances.ofMove(before, after);
    const [least, move] = [distances.known.get(String(start)), `Your move ${hand.moves.length}`];
    if (to === 0) return `${move} solved it, in ${number(made)} in all.${least === undefined ? "" : ` The shortest path takes ${number(least)}.`}`;
    if (from === undefined || to === undefined) return `${move} may or may not be on a shortest path: the report does not know.`;
    const onPath = made - 1 + from === least;
    const [nearer, farther] = onPath ? ["kept to a shortest path", "left every shortest path"] : ["went nearer to the goal", "went farther from the goal"];
    return `${move} ${to < from ? nearer : farther}. ${number(to)} to go.`;
  }

  function setHand(from, moves) {
    hand = moves ? { from, moves } : null;
    transport.jump(from);
    if (hand) showHand();
  }

  function slideByHand(move) {
    if (hand?.isShown) setHand(hand.from, hand.moves + move);
    else setHand(transport.position, move);
  }

  function stepBack() {
    if (hand?.isShown) setHand(hand.from, hand.moves.slice(0, -1));
    else transport.jump(transport.position - 1);
  }

  function handInAddress() {
    const [, from, moves] = address.get("hand")?.match(/^(\d+)([ULRD]+)$/) ?? [];
    const own = [...start];
    const isLegal = (move) => distances.movesOf(own).includes(move) && slide(own, columns, move);
    return moves && from <= run.moves.length && [...(run.moves.slice(0, from) + moves)].every(isLegal) ? { from: Number(from), moves } : null;
  }

  function choose() {
    run = runs[chooser.selectedIndex];
    const scratch = [...start];
    movedTiles = [...run.moves].map((move) => slide(scratch, columns, move));
    [board, shown] = [[...start], 0];
    cut.hidden = run.moves.length === run.steps;
    cut.textContent = `The player has the first ${number(run.moves.length)} of ${number(run.steps)} moves.`;
    hand = handInAddress();
    transport.load(run.moves.length, 2.5);
    if (hand?.from === transport.position) showHand();
  }

  tray.style.setProperty("--columns", columns);
  tray.style.aspectRatio = `${columns} / ${start.length / columns}`;
  tray.style.maxWidth = `${(30 * columns * columns) / start.length}rem`;
  tray.append(...tiles.slice(1));
  tray.onclick = tray.onkeydown = (event) => {
    if (!event.target.dataset.move || (event.type !== "click" && !["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    slideByHand(event.target.dataset.move);
    event.target.focus({ preventScroll: true });
  };
  resume.onclick = () => setHand(hand.from, hand.moves);
  chooser.append(...runs.map(({ name, title, steps }) => element("option", { value: name }, `${title}: ${number(steps)} move${steps === 1 ? "" : "s"}`)));
  chooser.selectedIndex = Math.max(0, runs.findIndex(({ name }) => name === address.get("run")));
  chooser.onchange = () => {
    address.set({ run: chooser.value, step: null, hand: null });
    choose();
  };
  const transport = new Pathfolio.Transport(document.getElementById("player"), show, { ArrowLeft: stepBack });
  choose();
})();
