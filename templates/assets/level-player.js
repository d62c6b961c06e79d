// A walk through a level, move by move. level_svg.html has drawn all that it shows.
"use strict";
(() => {
  const { element, number, address } = Pathfolio;
  const { walks, boxes, targets } = Pathfolio.data.level;
  const root = document.getElementById("player");
  const [choice, walker, rows, cut] = ["select", ".walker", "tbody", ".cut"].map((part) => root.querySelector(part));
  const onTarget = new Set(targets.map(String));

  const place = (sprite, [row, column]) => sprite.setAttribute("transform", `translate(${100 * column + 50} ${100 * row + 50})`);

  function chooseLook(sprite, isSecond) {
    sprite.children[0].setAttribute("display", isSecond ? "none" : "inline");
    sprite.children[1].setAttribute("display", isSecond ? "inline" : "none");
  }

  function show(step) {
    const { moments } = walks[choice.selectedIndex];
    const done = new Set();
    const places = [...boxes];
    for (const [, , things, pushed] of moments.slice(0, step + 1)) {
      for (const thing of things) done.add(thing);
      if (pushed) places[places.findIndex((cell) => String(cell) === String(pushed[0]))] = pushed[1];
    }
    root.querySelectorAll(".thing").forEach((thing, which) => chooseLook(thing, done.has(which)));
    root.querySelectorAll(".box").forEach((box, which) => {
      place(box, places[which]);
      chooseLook(box, onTarget.has(String(places[which])));
    });
    place(walker, moments[step][1]);
    const cellsOf = (row) => [number(row), moments[row][0] || "start", String(moments[row][1]), moments[row][4]];
    Pathfolio.showRowsAround(rows, step, moments.length - 1, cellsOf);
  }

  function load() {
    const { moments, steps } = walks[choice.selectedIndex];
    cut.hidden = steps < moments.length;
    cut.textContent = `The first ${number(moments.length - 1)} of ${number(steps)} moves are played.`;
    transport.load(moments.length - 1, steps > 100 ? 10 : 4);
  }

  const transport = new Pathfolio.Transport(root, show);
  const titleOf = ({ title, steps }) => `${title}: ${number(steps)} move${steps === 1 ? "" : "s"}`;
  choice.append(...walks.map((walk) => element("option", { value: walk.name }, titleOf(walk))));
  choice.selectedIndex = Math.max(0, walks.findIndex((walk) => walk.name === address.get("run")));
  choice.onchange = () => {
    address.set({ run: choice.selectedIndex ? choice.value : null, move: null });
    load();
  };
  document.querySelector("[data-walk]")?.addEventListener("click", (event) => {
    event.preventDefault();
    choice.value = event.target.dataset.walk;
    choice.onchange();
    root.scrollIntoView();
    transport.play();
  });
  load();
})();
