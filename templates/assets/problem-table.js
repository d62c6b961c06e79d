// Sorts and filters the index's table. Only one page of rows is ever in the document, so size costs little.
"use strict";
(() => {
  const { element, number, address } = Pathfolio;
  const [table, filter, count, pager, earlier, later] =
    ["problems", "filter", "count", "pager", "earlier", "later"].map((id) => document.getElementById(id));
  const PAGE = 100;
  const problems = Pathfolio.data.problems.map((row) => {
    const [, directory, title, kind, size, status, , , failed, , proof] = row;
    const words = [title, kind, size, size.replace("×", "x"), status, proof, failed ? "failed" : ""];
    return { row, directory, text: words.join(" ").toLowerCase() };
  });
  const byText = new Intl.Collator("en", { numeric: true }).compare;
  let matching = problems;
  let first = 0;

  // A path over a map that many problems share, as the macro `sketch` draws it.
  function sketched([href, rows, columns, points, [[row, column], ...goals]]) {
    const r = Math.max(0.42, Math.max(rows, columns) / 20);
    return element("svg", { class: "sketch thumbnail", viewBox: `-.5 -.5 ${columns} ${rows}` },
      element("image", { href, x: -0.5, y: -0.5, width: columns, height: rows }),
      element("polyline", { points }),
      ...goals.map(([y, x]) => element("rect", { x: x - r, y: y - r, width: 2 * r, height: 2 * r })),
      element("circle", { cx: column, cy: row, r }));
  }

  function tableRow({ row: [place, directory, title, kind, size, status, cost, sentence, failed, sketch, proof] }) {
    const cell = (style, ...content) => element("td", { class: style }, ...content);
    const badge = (name) => element("span", { class: `badge ${name}` }, name);
    return element("tr", {},
      cell("n wide", number(place)),
      cell("", sketch ? sketched(sketch) : directory && element("img", { class: "thumbnail", src: `${directory}/thumbnail.png`, alt: "", loading: "lazy" })),
      cell("title", directory ? element("a", { href: `${directory}/index.html` }, title) : title),
      cell("wide", kind),
      cell("wide", size),
      cell("", badge(status), " ", proof ? badge(proof) : "", " ", failed ? badge("failed") : ""),
      cell("n", cost === null ? "" : number(cost)),
      cell("wide sentence", sentence));
  }

  function showFrom(row) {
    first = row > 0 && row < matching.length ? row : 0;
    address.set({ from: first || null });
    const page = matching.slice(first, first + PAGE);
    table.tBodies[0].replaceChildren(...page.map(tableRow));
    pager.hidden = matching.length <= PAGE;
    count.value = pager.hidden
      ? `${number(matching.length)} of ${number(problems.length)}`
      : `${number(first + 1)} to ${number(first + page.length)} of ${number(matching.length)}`;
    [earlier.disabled, later.disabled] = [first === 0, first + PAGE >= matching.length];
  }

  function applyFilter(from = 0) {
    address.set({ filter: filter.value || null });
    const words = filter.value.toLowerCase().split(/\s+/);
    matching = problems.filter(({ text, directory }) => words.every((word) => text.includes(word) || word === directory));
    showFrom(from);
  }

  function sortBy(heading, sign) {
    const column = Number(heading.dataset.sort);
    address.set({ sort: heading.textContent, descending: sign < 0 ? "yes" : null });
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    problems.sort((a, b) => a.row[0] - b.row[0]).sort(({ row: { [column]: a } }, { row: { [column]: b } }) => {
      if (a === null || b === null) return (a === null) - (b === null); // no cost comes last either way
      return sign * (typeof a === "number" ? a - b : byText(a, b));
    });
  }

  for (const heading of table.querySelectorAll("[data-sort]")) {
    heading.replaceChildren(element("button", { type: "button" }, heading.textContent));
    heading.onclick = () => {
      sortBy(heading, heading.getAttribute("aria-sort") === "ascending" ? -1 : 1);
      applyFilter();
    };
    if (heading.textContent === address.get("sort")) sortBy(heading, address.get("descending") ? -1 : 1);
  }
  for (const [button, step] of [[earlier, -PAGE], [later, PAGE]]) {
    button.onclick = () => {
      showFrom(first + step);
      filter.scrollIntoView();
    };
  }
  document.getElementById("plain-pages")?.remove();
  filter.value = address.get("filter") ?? "";
  filter.oninput = () => applyFilter();
  applyFilter(parseInt(address.get("from")));
})();
