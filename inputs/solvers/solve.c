/* A solver to copy and change: IDA* with the Manhattan distance, for sliding puzzles.
 *
 *   cc -O2 -o solve inputs/solvers/solve.c
 *   python generate.py inputs/puzzles --solver "c=./solve"
 */
#include <stdio.h>
#include <stdlib.h>

enum { MOST_CELLS = 100, LONGEST = 1000, FOUND = -1 };
static const int DOWN[] = {-1, 0, 0, 1}, ACROSS[] = {0, -1, 1, 0}; /* U L R D; 3 - move undoes move */
static int rows, columns, board[MOST_CELLS], home[MOST_CELLS];
static char path[LONGEST + 1];
static long long expanded;

static int away(int tile, int cell) {
  return abs(cell / columns - home[tile] / columns) + abs(cell % columns - home[tile] % columns);
}

/* FOUND, or the lowest f past the bound. */
static int search(int blank, int g, int h, int bound, int undo) {
  if (g + h > bound) return g + h;
  expanded++;
  if (h == 0) return path[g] = 0, FOUND;
  int lowest = LONGEST;
  for (int move = 0; move < 4; move++) {
    int row = blank / columns + DOWN[move], column = blank % columns + ACROSS[move], cell = row * columns + column;
    if (move == undo || row < 0 || row >= rows || column < 0 || column >= columns) continue;
    int tile = board[cell];
    board[blank] = tile, board[cell] = 0, path[g] = "ULRD"[move];
    int f = search(cell, g + 1, h - away(tile, cell) + away(tile, blank), bound, 3 - move);
    board[blank] = 0, board[cell] = tile;
    if (f < lowest) lowest = f;
    if (f == FOUND) break;
  }
  return lowest;
}

int main(void) {
  if (scanf("puzzle %d %d", &rows, &columns) != 2 || rows * columns > MOST_CELLS) {
    fputs("only puzzles of up to 100 cells\n", stderr);
    return 1;
  }
  int cells = rows * columns, blank = 0, h = 0, inversions = 0, tile;
  for (int i = 0; i < 2 * cells && scanf("%d", &tile) == 1; i++) {
    if (i < cells) board[i] = tile;
    else home[tile] = i - cells;
  }
  for (int cell = 0; cell < cells; cell++) {
    if (board[cell]) h += away(board[cell], cell);
    else blank = cell;
    for (int later = cell + 1; later < cells; later++) inversions += home[board[later]] < home[board[cell]];
  }
  if ((inversions + away(0, blank)) % 2) return puts("unsolvable"), 0;
  for (int bound = h; bound != FOUND;) bound = search(blank, 0, h, bound, -1);
  printf("expanded=%lld\n%s\n", expanded, path);
}
