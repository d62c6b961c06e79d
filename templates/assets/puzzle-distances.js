// How far a board is from the goal, where that is known. Boards are lists of tiles.
"use strict";

Pathfolio.PuzzleDistances = class {
  constructor({ columns, start, goal, runs }) {
    Object.assign(this, { columns, goal, known: new Map([[String(goal), 0]]), isListed: goal.length > 9 });
    for (const { moves, steps } of runs.filter(({ optimal }) => optimal)) {
      const board = [...start];
      this.known.set(String(board), steps);
      [...moves].forEach((move, step) => {
        Pathfolio.slide(board, columns, move);
        this.known.set(String(board), steps - step - 1);
      });
    }
  }

  movesOf(board) {
    const [blank, { columns }] = [board.indexOf(0), this];
    return [blank >= columns && "U", blank % columns > 0 && "L", blank % columns < columns - 1 && "R", blank + columns < board.length && "D"].filter(Boolean);
  }

  // A board of up to nine cells has few enough states to list them all, outwards from the goal.
  list() {
    const [queue, known] = [[this.goal], new Map([[String(this.goal), 0]])];
    for (const board of queue) {
      const distance = known.get(String(board));
      for (const move of this.movesOf(board)) {
        const next = [...board];
        Pathfolio.slide(next, this.columns, move);
        if (known.has(String(next))) continue;
        known.set(String(next), distance + 1);
        queue.push(next);
      }
    }
    Object.assign(this, { known, isListed: true });
  }

  manhattan(board) {
    const apart = (a, b) => Math.abs((a % this.columns) - (b % this.columns)) + Math.abs(Math.floor(a / this.columns) - Math.floor(b / this.columns));
    return board.reduce((sum, tile, cell) => sum + (tile && apart(cell, this.goal.indexOf(tile))), 0);
  }

  // One move changes the distance by exactly one, so a move that cannot have lowered it has raised it.
  ofMove(before, after) {
    if (!this.isListed) this.list();
    const from = this.known.get(String(before));
    if (from !== undefined && this.manhattan(after) >= from) this.known.set(String(after), from + 1);
    return [from, this.known.get(String(after))];
  }
};
