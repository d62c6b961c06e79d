// The editor's drawing surface, for the pointer and the keyboard.
"use strict";

Pathfolio.EditorCanvas = class {
  // `brush()` gives the cost to paint. `edited(isFinished)` is told of each change to `this.maze`.
  constructor(canvas, brush, edited) {
    Object.assign(this, { canvas, brush, edited, maze: null, cursor: null, stroke: null });
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = (event) => (event.isPrimary ? this.press(event) : this.takeBack());
    canvas.onpointercancel = () => this.takeBack();
    canvas.onpointermove = (event) => this.stroke && this.drag(this.placeOf(event));
    canvas.onpointerup = () => {
      if (this.stroke) edited(true);
      this.stroke = null;
    };
    canvas.onkeydown = (event) => this.type(event);
  }

  placeOf({ offsetX, offsetY }) {
    return [(offsetY / this.canvas.clientHeight) * this.maze.rows, (offsetX / this.canvas.clientWidth) * this.maze.columns];
  }

  cellAt([row, column]) {
    const clamp = (value, length) => Math.max(0, Math.min(length - 1, Math.floor(value)));
    return clamp(row, this.maze.rows) * this.maze.columns + clamp(column, this.maze.columns);
  }

  endAt(cell) {
    return ["start", "goal"].find((name) => this.maze[name] === cell);
  }

  // A cost of 1 erases. Until both ends are set, any other sets the next. Returns the end that is now here.
  paint(cell, cost) {
    const [end, lacking] = [this.endAt(cell), this.endAt(null)];
    if (end && cost === 1) this.maze[end] = null;
    else if (!end && lacking && cost !== 1) this.maze[lacking] = cell;
    this.maze.costs[cell] = this.endAt(cell) ? 1 : cost;
    return this.endAt(cell);
  }

  press(event) {
    const [from, cost] = [this.placeOf(event), event.button === 2 ? 1 : this.brush()];
    this.canvas.setPointerCapture(event.pointerId);
    const before = structuredClone(this.maze);
    [this.stroke, this.cursor] = [{ before, from, cost, end: this.paint(this.cellAt(from), cost) }, null];
    this.edited(false);
  }

  // The first finger of a pinch began a stroke that was never meant.
  takeBack() {
    if (!this.stroke) return;
    Object.assign(this.maze, this.stroke.before);
    this.stroke = null;
    this.edited(false);
  }

  drag(to) {
    const { maze, stroke: { from, cost, end } } = this;
    if (end) {
      if (maze.costs[this.cellAt(to)] === 1 && !this.endAt(this.cellAt(to))) maze[end] = this.cellAt(to);
    } else {
      const samples = Math.ceil(3 * Math.hypot(to[0] - from[0], to[1] - from[1])); // a quick drag leaves no gaps
      for (let i = 1; i <= samples; i++) this.paint(this.cellAt(from.map((at, axis) => at + ((to[axis] - at) * i) / samples)), cost);
    }
    this.stroke.from = to;
    this.edited(false);
  }

  type(event) {
    const step = { ArrowUp: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowDown: [1, 0] }[event.key];
    const cost = { " ": this.brush(), Enter: this.brush(), Delete: 1, Backspace: 1 }[event.key];
    if (!step && cost === undefined) return;
    event.preventDefault();
    this.cursor ??= 0;
    if (step) {
      this.cursor = this.cellAt([Math.floor(this.cursor / this.maze.columns) + step[0], (this.cursor % this.maze.columns) + step[1]]);
      this.draw(this.result, this.shown);
    } else {
      this.paint(this.cursor, cost);
      this.edited(true);
    }
  }

  // With the first `shown` expansions of a search's result, if there is one.
  draw(result, shown) {
    Object.assign(this, { result, shown });
    const { canvas, cursor, maze, maze: { rows, columns } } = this;
    const [context, { mazeView }] = [canvas.getContext("2d"), Pathfolio];
    const side = Math.max(12, Math.floor(1200 / Math.max(rows, columns)));
    [canvas.width, canvas.height] = [columns * side, rows * side];
    Object.assign(context, { fillStyle: "#d5d7de", font: `${side * 0.55}px system-ui, sans-serif`, textAlign: "center" });
    context.fillRect(0, 0, canvas.width, canvas.height);
    const visited = new Set(result?.order.slice(0, shown));
    maze.costs.forEach((cost, cell) => {
      const [x, y, size] = [(cell % columns) * side, Math.floor(cell / columns) * side, cost ? side * 0.96 : side];
      context.fillStyle = mazeView.colours[!cost ? "wall" : visited.has(cell) ? "visited" : result?.reachedAt.get(cell) <= shown ? "frontier" : "open"];
      context.fillRect(x, y, size, size);
      if (cost < 2) return;
      context.fillStyle = mazeView.colours.mud + (20 * cost).toString(16);
      context.fillRect(x, y, size, size);
      context.fillStyle = mazeView.colours.wall;
      context.fillText(cost, x + size / 2, y + size * 0.7);
    });
    context.scale(side, side);
    if (result && shown === result.order.length) mazeView.path(context, columns, result.path, 0.32);
    for (const end of ["start", "goal"]) if (maze[end] !== null) mazeView.end(context, columns, maze[end], end === "start", 0.44);
    if (cursor === null) return;
    Object.assign(context, { strokeStyle: mazeView.colours.path, lineWidth: 0.14 });
    context.strokeRect(cursor % columns, Math.floor(cursor / columns), 1, 1);
  }
};
