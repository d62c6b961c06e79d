// A solution of a user's own problem, state by state.
"use strict";
(() => {
  const { element, number, address } = Pathfolio;
  const { states, runs, colours } = Pathfolio.data.solutions;
  const root = document.getElementById("solution");
  const [choice, stage, rows, cut] = ["select", ".stage-state", "tbody", ".cut"].map((part) => root.querySelector(part));

  // As the macro `state` in custom_parts.html draws it.
  function drawn([label, drawing]) {
    if (!drawing) return element("p", { class: "state-label" }, label);
    if (typeof drawing[0] === "string") return element("pre", { class: "state-lines" }, drawing.join("\n"));
    const cell = (symbol) => {
      const [ground, ink] = Object.hasOwn(colours, symbol) ? colours[symbol] : colours[""];
      return element("span", { style: `background:${ground};color:${ink}` }, symbol);
    };
    const columns = Math.max(...drawing.map((row) => row.length));
    const lines = drawing.map((row) => element("div", {}, ...row.map(cell)));
    return element("div", { class: "state-grid", style: `--columns:${columns}`, role: "img", "aria-label": label }, ...lines);
  }

  function show(step) {
    const run = runs[choice.selectedIndex];
    stage.replaceChildren(drawn(states[run.states[step]]));
    const labelOf = (row) => (root.querySelectorAll("th").length > 3 ? [states[run.states[row]][0]] : []);
    const cellsOf = (row) => [number(row), run.actions[row - 1] ?? "start", ...labelOf(row), number(run.g[row])];
    Pathfolio.showRowsAround(rows, step, run.states.length - 1, cellsOf);
  }

  function load() {
    const { states: played, steps } = runs[choice.selectedIndex];
    cut.hidden = steps < played.length;
    cut.textContent = `The first ${number(played.length - 1)} of ${number(steps)} moves are played.`;
    transport.load(played.length - 1, played.length > 100 ? 6 : 1.5);
  }

  const transport = new Pathfolio.Transport(root, show);
  choice.append(...runs.map((run) => element("option", { value: run.name }, `${run.title}: ${number(run.steps)} moves`)));
  choice.selectedIndex = Math.max(0, runs.findIndex((run) => run.name === address.get("run")));
  choice.onchange = () => {
    address.set({ run: choice.selectedIndex ? choice.value : null, move: null });
    load();
  };
  load();
})();
