// Shows in a group's charts only the algorithms that the reader picks, and saves them so.
"use strict";
document.querySelectorAll(".group").forEach((group, number) => {
  const KEY_ROW = 0.22 * 72; // as in solvers/reports/charts/chart.py
  const boxes = [...group.querySelectorAll(".chosen input")];
  const [option, wordOf] = [`chart${number + 1}`, (box) => box.value.replaceAll(" ", "_")];
  const remembered = Pathfolio.address.get(option)?.split(" ");
  if (!boxes.length) return;
  if (boxes.some((box) => remembered?.includes(wordOf(box)))) for (const box of boxes) box.checked = remembered.includes(wordOf(box));

  function show() {
    let hidden = 0;
    boxes.forEach((box, place) => {
      hidden += !box.checked;
      for (const part of ["line", "key"]) {
        for (const shape of group.querySelectorAll(`.pickable [id$="-${part}-${place}"]`)) {
          shape.setAttribute("display", box.checked ? "inline" : "none");
          if (part !== "line") shape.setAttribute("transform", `translate(0 ${-KEY_ROW * hidden})`);
        }
      }
    });
  }

  for (const box of boxes) {
    box.onchange = () => {
      Pathfolio.address.set({ [option]: boxes.filter(({ checked }) => checked).map(wordOf).join(" ") });
      show();
    };
  }
  for (const link of group.querySelectorAll(".pickable .save[href$='.svg']")) {
    link.onclick = () => {
      const chart = link.closest("figure").querySelector("svg").cloneNode(true);
      chart.querySelectorAll("[display=none]").forEach((shape) => shape.remove());
      chart.prepend(Pathfolio.element("rect", { width: "100%", height: "100%", fill: "#fff" }));
      link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(chart)], { type: "image/svg+xml" }));
    };
  }
  show();
});
