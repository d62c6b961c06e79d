// Marks where two chosen orders of expansion first part. A puzzle shows only those two, as boards.
"use strict";
(() => {
  const root = document.getElementById("orders");
  const [choices, lines] = ["select", "dd"].map((tag) => [...root.querySelectorAll(tag)]);
  const { address, element } = Pathfolio;
  const list = root.querySelector("dl");
  const [columns, cells] = [Number(list.dataset.columns), Number(list.dataset.cells)];
  const tilesOf = (state) => (state.title || state.textContent).match(cells > 10 ? /\d+/g : /\d/g) ?? [];
  const hasBoards = tilesOf(lines[0].firstElementChild).length === cells; // a large board is named by its moves

  function drawBoards(line) {
    line.querySelectorAll(":scope > span:not([title])").forEach((state, place) => {
      const tiles = tilesOf(state).map((tile) => (Number(tile) ? element("i", {}, tile) : element("u")));
      const board = element("span", { class: "board", style: `--columns:${columns}` }, ...tiles);
      state.title = state.textContent;
      state.replaceChildren(board, element("small", {}, place + 1));
    });
  }

  function showOnly(chosen) {
    list.classList.add("of-boards");
    lines.forEach((line, place) => (line.hidden = line.previousElementSibling.hidden = !chosen.includes(place)));
    for (const place of chosen) drawBoards(lines[place]);
  }

  function compare() {
    const chosen = choices.map((choice) => choice.selectedIndex).sort((a, b) => a - b);
    const [place, sentence] = Pathfolio.data.partings[chosen] ?? [null, "Choose two different algorithms."];
    root.querySelector("#parting").textContent = sentence;
    root.querySelectorAll(".parts").forEach((state) => state.classList.remove("parts"));
    if (hasBoards) showOnly(chosen);
    for (const line of chosen) lines[line].querySelectorAll(":scope > span")[place]?.classList.add("parts");
  }

  choices.forEach((choice, place) => {
    const key = ["compare", "with"][place];
    if ([...choice.options].some(({ value }) => value === address.get(key))) choice.value = address.get(key);
    choice.onchange = () => {
      address.set({ [key]: choice.value });
      compare();
    };
  });
  if (choices.length) compare();
  else if (hasBoards) showOnly([0]);
})();
