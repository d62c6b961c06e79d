// A walk through a level, move by move. level_svg.html has drawn all that it shows.
"use strict";
(() => {
  const { number } = Pathfolio;
  const { walks, boxes, targets } = Pathfolio.data.level;
  const root = document.getElementById("player");
  const walker = root.querySelector(".walker");
  const onTarget = new Set(targets.map(String));

  const place = (sprite, [row, column]) => sprite.setAttribute("transform", `translate(${100 * column + 50} ${100 * row + 50})`);

  // Zoomed in, the view goes with the player. A large level opens so.
  const surface = root.querySelector(".stage-level > svg");
  const { x: left, y: top, width, height } = surface.viewBox.baseVal;
  const size = () => [surface.clientWidth, surface.clientHeight];
  const fit = () => viewport.frame(left, top, width, height);
  const follow = () => viewport.follow(here[1] + 0.5, here[0] + 0.5);
  const viewport = new Pathfolio.Viewport(root, { fit, redraw, size, followsOneFinger: () => viewport.isZoomed, pansWithShift: true });
  let here = walks[0].moments[0][1];

  function redraw() {
    surface.classList.toggle("zoomed", viewport.isZoomed);
    viewport.showOn(surface);
  }

  function open() {
    fit();
    if (viewport.scale < 9) viewport.zoomAtCentre(18 / viewport.scale);
    follow();
  }

  surface.style.aspectRatio = `${width} / ${height}`;
  viewport.attach(surface);
  open();
  for (const button of root.querySelectorAll("[data-zoom]")) button.addEventListener("click", follow);
  let pageWidth = innerWidth;
  addEventListener("resize", () => pageWidth !== (pageWidth = innerWidth) && open());

  function chooseLook(sprite, isSecond) {
    sprite.children[0].setAttribute("display", isSecond ? "none" : "inline");
    sprite.children[1].setAttribute("display", isSecond ? "inline" : "none");
  }

  function draw({ moments }, step) {
    const done = new Set();
    const places = [...boxes];
    for (const [, , things, pushed] of moments.slice(0, step + 1)) {
      for (const thing of things) if (!done.delete(thing)) done.add(thing);
      if (pushed) places[places.findIndex((cell) => String(cell) === String(pushed[0]))] = pushed[1];
    }
    root.querySelectorAll(".thing").forEach((thing, which) => chooseLook(thing, done.has(which)));
    root.querySelectorAll(".box").forEach((box, which) => {
      place(box, places[which]);
      chooseLook(box, onTarget.has(String(places[which])));
    });
    place(walker, moments[step][1]);
    here = moments[step][1];
    follow();
  }

  const player = new Pathfolio.PathPlayer(root, walks, {
    titleOf: ({ title, steps }) => `${title}: ${number(steps)} move${steps === 1 ? "" : "s"}`,
    lastStepOf: ({ moments }) => moments.length - 1,
    speedOf: ({ steps }) => (steps > 100 ? 10 : 4),
    draw,
    cellsOf: ({ moments }, step) => [number(step), moments[step][0] || "start", String(moments[step][1]), moments[step][4]],
  });
  document.querySelector("[data-walk]")?.addEventListener("click", (event) => {
    event.preventDefault();
    player.choose(event.target.dataset.walk);
    root.scrollIntoView();
    player.transport.play();
  });
})();
