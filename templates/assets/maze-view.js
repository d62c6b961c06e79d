// Draws a maze on a canvas whose unit is a cell. The colours are those of solvers/reports/palette.py.
"use strict";

Pathfolio.mazeView = {
  colours: {
    start: "#f28c18", goal: "#1f6fe0", wall: "#14161c", open: "#ffffff", visited: "#f4b6b0",
    frontier: "#5cc8a0", path: "#7a2fc2", water: "#bfe0f5", mud: "#8a7a5c",
  },

  path(context, columns, cells, width) {
    context.beginPath();
    for (const cell of cells) context.lineTo((cell % columns) + 0.5, Math.floor(cell / columns) + 0.5);
    Object.assign(context, { strokeStyle: this.colours.path, lineWidth: width, lineJoin: "round", lineCap: "round" });
    context.stroke();
  },

  // The start is a disc with an S, and a goal a square with a G.
  end(context, columns, cell, isStart, radius) {
    context.save();
    context.translate((cell % columns) + 0.5, Math.floor(cell / columns) + 0.5);
    context.scale(radius / 10, radius / 10);
    context.beginPath();
    if (isStart) context.arc(0, 0, 10, 0, 2 * Math.PI);
    else context.rect(-10, -10, 20, 20);
    context.fillStyle = isStart ? this.colours.start : this.colours.goal;
    context.fill();
    const fillStyle = isStart ? this.colours.wall : this.colours.open;
    Object.assign(context, { fillStyle, font: "bold 14px system-ui, sans-serif", textAlign: "center" });
    context.fillText(isStart ? "S" : "G", 0, 5);
    context.restore();
  },
};
