// Marks where two chosen orders of expansion first part.
"use strict";
(() => {
  const root = document.getElementById("orders");
  const [choices, lines] = ["select", "dd"].map((tag) => [...root.querySelectorAll(tag)]);

  function compare() {
    const chosen = choices.map((choice) => choice.selectedIndex).sort((a, b) => a - b);
    const [place, sentence] = Pathfolio.data.partings[chosen] ?? [null, "Choose two different algorithms."];
    root.querySelector("#parting").textContent = sentence;
    root.querySelectorAll(".parts").forEach((state) => state.classList.remove("parts"));
    for (const line of chosen) lines[line].querySelectorAll("span")[place]?.classList.add("parts");
  }

  const { address } = Pathfolio;
  choices.forEach((choice, place) => {
    const key = ["compare", "with"][place];
    if ([...choice.options].some(({ value }) => value === address.get(key))) choice.value = address.get(key);
    choice.onchange = () => {
      address.set({ [key]: choice.value });
      compare();
    };
  });
  compare();
})();
