// Replays a hunt's sample games.
"use strict";
(() => {
  const { element, showRowsAround, address } = Pathfolio;
  const { size, games } = Pathfolio.data.hunt;
  const [root, canvas, chooser, steps, enter] = ["player", "field", "game", "steps", "enter"].map((id) => document.getElementById(id));
  const context = canvas.getContext("2d");
  const corner = (cell) => [cell % size, Math.floor(cell / size)];
  const centre = (cell) => corner(cell).map((at) => at + 0.5);
  const name = (cell) => corner(cell).reverse().join(",");
  let game;

  function shape([x, y], points, fillStyle) {
    context.beginPath();
    for (const [across, down] of points) context.lineTo(x + across * 0.42, y + down * 0.42);
    context.closePath();
    Object.assign(context, { fillStyle, strokeStyle: "#1b1e27", lineWidth: 0.06 });
    context.fill();
    context.stroke();
  }

  function show(round) {
    const [fox, rabbit] = [game.fox[round], game.rabbit[round]];
    context.setTransform(canvas.width / size, 0, 0, canvas.height / size, 0, 0);
    context.fillStyle = "#7fb069";
    context.fillRect(0, 0, size, size);
    context.fillStyle = "#24482a";
    for (const bush of game.bushes) context.fillRect(...corner(bush), 1, 1);
    if (game.in_sight[round]) {
      Object.assign(context, { strokeStyle: "#fff3a8", lineWidth: 0.14 });
      context.stroke(new Path2D(`M${centre(fox)}L${centre(rabbit)}`));
    }
    shape(centre(rabbit), [[-0.85, -0.85], [0.85, -0.85], [0.85, 0.85], [-0.85, 0.85]], "#ffffff");
    shape(centre(fox), [[0, -1], [1, 1], [-1, 1]], "#f28c18");
    canvas.setAttribute("aria-label", `The fox at ${name(fox)}, and the rabbit at ${name(rabbit)}`);
    showRowsAround(steps, round, game.fox.length - 1, (row) => {
      const sight = game.fox[row] === game.rabbit[row] ? "caught" : game.in_sight[row] ? "yes" : "no";
      return [row, name(game.fox[row]), name(game.rabbit[row]), sight];
    });
  }

  const keyOf = ({ player, game }) => `${player}-${game}`;

  function choose(place) {
    address.set({ game: keyOf(games[place]), step: null });
    load(place);
  }

  function load(place) {
    game = games[(chooser.selectedIndex = place)];
    transport.load(game.fox.length - 1, 5);
  }

  // Each rabbit has played the first fields, so the next in the list may be the same field again.
  function another() {
    const after = games.map((_, step) => (chooser.selectedIndex + 1 + step) % games.length);
    const others = after.filter((place) => games[place].game !== game.game);
    choose(others.find((place) => games[place].player === game.player) ?? others[0] ?? after[0]);
  }

  function setOpen(open) {
    transport.pause();
    [root.hidden, enter.hidden] = [!open, open];
    (open ? root : enter).focus();
  }

  const transport = new Pathfolio.Transport(root, show, { r: another, q: () => setOpen(false) });
  chooser.append(...games.map(({ player, won, game }) => element("option", {}, `${player} rabbit, game ${game}: ${won ? "won" : "lost"}`)));
  chooser.onchange = () => choose(chooser.selectedIndex);
  document.getElementById("another").onclick = another;
  document.getElementById("leave").onclick = () => setOpen(false);
  enter.onclick = () => setOpen(true);
  const named = games.findIndex((game) => keyOf(game) === address.get("game"));
  load(named >= 0 ? named : Math.max(0, games.findIndex(({ won }) => won)));
})();
