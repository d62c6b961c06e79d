// A solution of a user's own problem, state by state.
"use strict";
(() => {
  const { element, number } = Pathfolio;
  const { states, runs, colours } = Pathfolio.data.solutions;
  const root = document.getElementById("solution");
  const stage = root.querySelector(".stage-state");

  // As the macro `state` in plain_parts.html draws it.
  function drawn([label, drawing]) {
    if (!drawing) return element("p", { class: "state-label" }, label);
    if (typeof drawing[0] === "string") return element("pre", { class: "state-lines" }, drawing.join("\n"));
    const cell = (symbol) => {
      const [ground, ink, text] = colours[symbol];
      return element("span", { style: `background:${ground};color:${ink}` }, text);
    };
    const columns = Math.max(...drawing.map((row) => row.length));
    const lines = drawing.map((row) => element("div", {}, ...row.map(cell)));
    return element("div", { class: "state-grid", style: `--columns:${columns}`, role: "img", "aria-label": label }, ...lines);
  }

  function cellsOf(run, step) {
    const hasStateColumn = root.querySelectorAll("th").length > 3;
    const [label] = states[run.states[step]];
    return [number(step), run.actions[step - 1] ?? "start", ...(hasStateColumn ? [label] : []), number(run.g[step])];
  }

  new Pathfolio.PathPlayer(root, runs, {
    titleOf: (run) => `${run.title}: ${number(run.steps)} ${run.steps === 1 ? "move" : "moves"}`,
    lastStepOf: (run) => run.states.length - 1,
    speedOf: (run) => (run.states.length > 100 ? 6 : 1.5),
    draw: (run, step) => stage.replaceChildren(drawn(states[run.states[step]])),
    cellsOf,
  });
})();
