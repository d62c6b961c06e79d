// A graph's searches side by side. Each panel is a copy of the page's drawing.
"use strict";
(() => {
  const { element, number } = Pathfolio;
  const { names, runs } = Pathfolio.data.graph;
  const root = document.getElementById("player");
  const original = document.querySelector("#drawing svg");
  // Two panels leave room to read them: a blind search beside A*, or else beside a submission.
  const named = (name) => runs.findLast((run) => run.name.startsWith(name) && !run.walks);
  const liked = [runs.find((run) => run.walks && !run.optional), named("astar"), named("dijkstra"), named("bfs"), ...runs];
  const atFirst = [...new Set(liked.filter(Boolean))].slice(0, 2);

  function panelOf(run) {
    const drawing = original.cloneNode(true);
    drawing.removeAttribute("style");
    drawing.setAttribute("aria-label", `The search of ${run.title}`);
    const note = element("p", { class: "note" });
    const figure = element("figure", {}, element("figcaption", {}, run.title), drawing, note);
    drawing.setAttribute("tabindex", 0);
    return { ...run, optional: !atFirst.includes(run), run, figure, drawing, note, spots: drawing.querySelectorAll(".spot"), links: drawing.querySelectorAll(".link") };
  }

  function show({ run, note, spots, links }, position) {
    const frames = run.frames.slice(0, position);
    const now = frames.at(-1);
    const hasEnded = position >= run.frames.length;
    const path = (hasEnded ? run.path : now?.path) ?? [];
    const sinceRestart = frames.slice(Math.max(0, frames.findLastIndex((frame) => frame.restarts)));
    const visited = new Set(sinceRestart.map((frame) => frame.path.at(-1)));
    spots.forEach((spot, node) => {
      spot.dataset.state = path.includes(node) ? "path" : now?.frontier.includes(node) ? "frontier" : visited.has(node) ? "visited" : "";
    });
    const steps = new Set(path.slice(1).map((node, place) => `${path[place]},${node}`));
    for (const link of links) link.dataset.state = link.dataset.ways.split(" ").some((way) => steps.has(way)) ? "path" : "";
    const ending = run.cost === null ? run.status : `cost ${number(run.cost)}`;
    const cut = run.taken > run.frames.length ? ` (the first ${number(run.frames.length)} are played)` : "";
    if (run.walks) note.textContent = `Its path; ${hasEnded ? ending : `g ${number(now?.g ?? 0)}`}`;
    else if (hasEnded) note.textContent = `${number(run.expanded)} expanded${cut}; ${ending}`;
    else note.textContent = now ? `${position}: ${names[now.path.at(-1)]}, g ${number(now.g)}, h ${number(now.h)}` : "Not begun";
  }

  const { width, height } = original.viewBox.baseVal;
  const size = () => [panels.visible[0].drawing.clientWidth, panels.visible[0].drawing.clientHeight];
  const fit = () => viewport.frame(0, 0, width, height, 1.2);
  const longest = () => Math.max(...panels.visible.map(({ run }) => run.frames.length));

  function redraw() {
    panels.grid.classList.toggle("zoomed", viewport.isZoomed);
    for (const { drawing } of panels.panels) viewport.showOn(drawing);
  }

  // Where not all is in view, the view goes with the first panel's search.
  function follow() {
    const { run, spots } = panels.visible[0];
    const node = run.frames[Math.min(Math.max(transport.position, 1), run.frames.length) - 1].path.at(-1);
    const { e: x, f: y } = spots[node].transform.baseVal[0].matrix;
    viewport.follow(x, y);
  }

  // The names must stay large enough to read.
  function arranged() {
    fit();
    if (viewport.scale < 0.6) viewport.zoomAtCentre(0.7 / viewport.scale);
    if (transport.length) transport.resize(longest());
    follow();
  }

  const shape = Math.min(width / height, Math.max(1.5, innerWidth / 260));
  const panels = new Pathfolio.Panels(root, runs.map(panelOf), shape, arranged, 300);
  const viewport = new Pathfolio.Viewport(root, { fit, redraw, size, followsOneFinger: () => viewport.isZoomed, pansWithShift: true });
  for (const { drawing } of panels.panels) viewport.attach(drawing);
  const transport = new Pathfolio.Transport(root, (position) => {
    for (const panel of panels.panels) show(panel, position);
    follow();
  });
  panels.arrange();
  transport.load(longest(), 1.5);
})();
