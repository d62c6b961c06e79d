// What every script shares. Scripts are classic and data is inline, so that pages work from file:// too.
"use strict";
document.documentElement.classList.add("js");

const Pathfolio = {
  data: {},

  // Children that are not nodes become text, so a user's words are never read as markup.
  element(tag, attributes = {}, ...children) {
    const isDrawn = ["g", "rect", "text", "path", "circle"].includes(tag);
    const node = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  },

  number: (value) => value.toLocaleString("en-US", { maximumFractionDigits: 3 }),

  prefersStillness: () => matchMedia("(prefers-reduced-motion: reduce)").matches,

  // Fill a table's body with the rows around the present one. `cellsOf(row)` gives a row's texts.
  showRowsAround(body, present, last, cellsOf) {
    const shown = 9;
    const first = Math.max(0, Math.min(present - (shown >> 1), last - shown + 1));
    const classes = [...body.closest("table").tHead.rows[0].cells].map((heading) => heading.className);
    body.replaceChildren();
    for (let row = first; row < first + shown && row <= last; row++) {
      const cells = cellsOf(row).map((text, column) => Pathfolio.element("td", { class: classes[column] }, text));
      body.append(Pathfolio.element("tr", row === present ? { "aria-current": "step" } : {}, ...cells));
    }
  },

  // Boards are lists of tiles in reading order. Returns the tile that slid.
  slide(board, columns, move) {
    const blank = board.indexOf(0);
    const source = blank + { U: -columns, D: columns, L: -1, R: 1 }[move];
    [board[blank], board[source]] = [board[source], 0];
    return board[blank];
  },
};
