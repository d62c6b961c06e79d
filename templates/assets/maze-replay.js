// One recorded search of a maze, as solvers/kinds/maze/replay.py packs it, and what it knew at any moment.
"use strict";

Pathfolio.unpack = async (text) => {
  const deflated = new Blob([Uint8Array.from(atob(text), (mark) => mark.charCodeAt(0))]);
  const planes = new Uint8Array(await new Response(deflated.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
  const count = planes.length / 4;
  const numbers = new Int32Array(count);
  for (let i = 0, sum = 0; i < count; i++) {
    numbers[i] = sum = (sum + (planes[i] | (planes[count + i] << 8) | (planes[2 * count + i] << 16) | (planes[3 * count + i] << 24))) | 0;
  }
  return numbers;
};

Pathfolio.Replay = class {
  static async of(run) {
    const { unit, ...packed } = run.walks ? {} : Pathfolio.data[run.name].replay;
    const replay = Object.assign(new this(), { run, unit, cells: [], path: run.path && (await Pathfolio.unpack(run.path)) });
    for (const [name, text] of Object.entries(packed)) replay[name] = await Pathfolio.unpack(text);
    return replay;
  }

  isExpanded(i, now) {
    return this.waited[i] > 0 && this.reached[i] + this.waited[i] <= now;
  }

  outcome(now) {
    const { number } = Pathfolio;
    const { cost, status, counted, expanded } = this.run;
    if (this.run.walks) return `${number(now)} moves of its path${now === expanded ? `; cost ${number(cost)}` : ""}`;
    const ending = cost === null ? { limit: "stopped at its limit", unsolvable: "no path" }[status] : `cost ${number(cost)}`;
    return `${number(Math.min(now, counted))} expanded${now === expanded ? `; ${ending}` : ""}`;
  }

  // `spot` is a cell, or a block of a large maze.
  describe(spot, now) {
    const { number } = Pathfolio;
    if (this.run.walks) return this.path.subarray(0, now + 1).includes(spot) ? "on its path" : "";
    const i = this.cells.indexOf(spot);
    if (i < 0 || this.reached[i] > now) return now === this.run.expanded ? "never reached" : "not reached yet";
    const state = this.isExpanded(i, now) ? `expansion ${number(this.reached[i] + this.waited[i])}` : "on the frontier";
    if (!this.revised) return state;
    const later = this.revised.findIndex((cell, place) => cell === spot && this.revised_at[place] > now);
    const [g, h] = [later < 0 ? this.g[i] : this.revised_from[later], this.h[i]].map((units) => units * this.unit);
    if (this.sides) return `${state}; g ${number(g)} from the ${this.sides[i] ? "goal" : "start"}`;
    const values = `g ${number(g)}, h ${number(h)}, f ${number(this.run.weights[0] * g + this.run.weights[1] * h)}`;
    return `${state}; ${this.run.revisits ? "first " : ""}${values}`;
  }
};
