// A maze's true cells at any zoom. The looks are those that solvers/kinds/maze/pages/pictures.py gives.
"use strict";

Pathfolio.Ground = class {
  static SHADES = 10;
  static WALL = 3 * this.SHADES + 1;

  static async of({ rows, columns, looks, fences, costs, area }) {
    const ground = Object.assign(new this(), { rows, columns, layers: new Map() });
    ground.looks = Uint8Array.from(await Pathfolio.unpack(looks));
    ground.fences = fences && Uint8Array.from(await Pathfolio.unpack(fences));
    ground.area = area && Uint8Array.from(await Pathfolio.unpack(area));
    ground.costs = costs && new Float32Array((await Pathfolio.unpack(costs)).buffer);
    return ground;
  }

  // One pixel for each look.
  static pixels() {
    const { open, visited, frontier, water, mud } = Pathfolio.mazeView.colours;
    const blend = (colour, share) => [1, 3, 5].map((at) => {
      const [own, muddy] = [colour, mud].map((hex) => parseInt(hex.slice(at, at + 2), 16));
      return own + (muddy - own) * share;
    });
    const shaded = [open, visited, frontier].flatMap((colour) => Array.from({ length: this.SHADES }, (_, shade) => blend(colour, shade / 10)));
    return new Uint32Array(Uint8Array.from([...shaded, blend(water, 0), blend(open, 0)].flatMap((rgb) => [...rgb, 255])).buffer);
  }

  isWall(cell) {
    return this.looks[cell] === Pathfolio.Ground.WALL;
  }

  // A pixel for each square of `step` cells. One that holds any wall is dark enough to be seen, and any of very many goals blue.
  layer(step) {
    if (this.layers.has(step)) return this.layers.get(step);
    const [width, height] = [this.columns, this.rows].map((length) => Math.ceil(length / step));
    const [counts, image] = [new Float32Array(width * height), new ImageData(width, height)];
    for (let row = 0, cell = 0; row < this.rows; row++) {
      for (let column = 0, first = Math.floor(row / step) * width; column < this.columns; column++, cell++) {
        counts[first + Math.floor(column / step)] += this.isWall(cell) ? 1 : step > 1 && this.fences?.[cell] ? 0.2 : 0;
      }
    }
    const pixels = new Uint32Array(image.data.buffer);
    counts.forEach((count, at) => (pixels[at] = count && ((255 * (0.36 + 0.64 * (count / step ** 2) ** 3)) << 24) | 0x1c1614));
    this.area?.forEach((isGoal, cell) => {
      if (isGoal) pixels[Math.floor(cell / this.columns / step) * width + Math.floor((cell % this.columns) / step)] = 0xffe06f1f;
    });
    const canvas = Pathfolio.element("canvas", { width, height });
    canvas.getContext("2d").putImageData(image, 0, 0);
    return this.layers.set(step, canvas).get(step);
  }

  // `side` is a cell's size in pixels, and the box is the part that shows.
  drawWalls(context, side, [left, top, right, bottom]) {
    const least = this.fences && side < 3 ? 2 : 1;
    const step = Math.max(least, 2 ** Math.ceil(Math.log2(1 / side)));
    const layer = this.layer(step);
    context.imageSmoothingEnabled = side * step < 2;
    context.drawImage(layer, 0, 0, layer.width * step, layer.height * step);
    Object.assign(context, { strokeStyle: Pathfolio.mazeView.colours.wall, lineWidth: Math.max(0.12, 1 / side), lineCap: "square" });
    context.strokeRect(0, 0, this.columns, this.rows);
    if (!this.fences || step > 1) return;
    const [RIGHT, BELOW] = [4, 8];
    context.beginPath();
    for (let row = Math.max(0, Math.floor(top)); row < Math.min(this.rows, bottom); row++) {
      for (let column = Math.max(0, Math.floor(left)); column < Math.min(this.columns, right); column++) {
        const fence = this.fences[row * this.columns + column];
        if (fence & RIGHT) context.rect(column + 1, row, 0, 1);
        if (fence & BELOW) context.rect(column, row + 1, 1, 0);
      }
    }
    context.stroke();
  }
};
