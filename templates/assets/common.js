// What every script shares. Scripts are classic and data is inline, so that pages work from file:// too.
"use strict";
document.documentElement.classList.add("js");

const Pathfolio = {
  data: {},

  // Children that are not nodes become text, so a user's words are never read as markup.
  element(tag, attributes = {}, ...children) {
    const isDrawn = ["svg", "image", "polyline", "g", "rect", "text", "path", "circle", "title"].includes(tag);
    const node = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  },

  // As format_cost in solvers/search/result.py writes it.
  number(value) {
    if (value >= 1e30) return "∞";
    let decimals = 6;
    if (Math.abs(Number(value.toFixed(decimals)) - value) > 1e-14 * Math.abs(value)) {
      decimals = Math.min(20, Math.max(3, 3 - Math.floor(Math.log10(Math.abs(value)))));
      while (decimals < 20 && Number(value.toFixed(decimals)) % 1 === 0) decimals += 1;
    }
    return value.toLocaleString("en-US", { maximumFractionDigits: decimals });
  },

  // What the reader chose lives in the address, so that Back, a reload and a shared link all restore it.
  address: {
    values: new URLSearchParams(location.search),
    get(name) {
      return this.values.get(name);
    },
    changes: 0, // lately. Browsers limit how often the address may change, so a long burst is written less often
    set(values, fragment) {
      for (const [name, value] of Object.entries(values)) value === null ? this.values.delete(name) : this.values.set(name, value);
      this.fragment = fragment ?? this.fragment;
      if (this.changes < 20) this.write();
    },
    write() {
      const address = Object.assign(new URL(location), { search: this.values, hash: this.fragment ?? location.hash });
      if (address.href === location.href) return;
      history.replaceState(null, "", address);
      if (!this.changes++) this.cool();
    },
    cool() {
      setTimeout(() => {
        if (--this.changes) this.cool();
        if (this.changes === 19) this.write();
      }, 400);
    },
  },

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
addEventListener("click", ({ target }) => target.closest("a") && Pathfolio.address.write(), true);
