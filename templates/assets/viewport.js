// Pan and zoom by drag, pinch, Ctrl and the wheel, and the buttons of the `zoom_buttons` macro.
// A point p of the drawing is shown at p * scale + (x, y), in CSS pixels of a surface.
"use strict";

Pathfolio.Viewport = class {
  constructor(root, { fit, redraw, size, followsOneFinger = () => true, pansWithShift = false }) {
    Object.assign(this, { redraw, size, followsOneFinger, pansWithShift, x: 0, y: 0, scale: 1, dragged: false });
    const actions = { in: () => this.zoomAtCentre(1.6), out: () => this.zoomAtCentre(1 / 1.6), fit };
    for (const button of root.querySelectorAll("[data-zoom]")) button.onclick = actions[button.dataset.zoom];
  }

  // Centre a box of the drawing, as large as fits.
  frame(left, top, width, height, largest = Infinity) {
    const [across, down] = this.size();
    this.framed = { left, top, width, height };
    this.scale = Math.min(across / width, down / height, largest);
    this.x = across / 2 - (left + width / 2) * this.scale;
    this.y = down / 2 - (top + height / 2) * this.scale;
    this.redraw();
  }

  // Whether the box that was last framed is larger than the view.
  get isZoomed() {
    const [across, down] = this.size();
    return this.scale * this.framed.width > across + 1 || this.scale * this.framed.height > down + 1;
  }

  // If so, bring a point of the drawing well into view, and show as little as can be beyond that box.
  follow(x, y) {
    if (!this.isZoomed) return;
    const [[across, down], { left, top, width, height }] = [this.size(), this.framed];
    const offsetFor = (point, offset, seen, first, length) => {
      const at = point * this.scale + offset;
      if (at > 0.12 * seen && at < 0.88 * seen) return offset;
      const [centred, atFirst, atLast] = [seen / 2 - point * this.scale, -first * this.scale, seen - (first + length) * this.scale];
      return atLast < atFirst ? Math.max(atLast, Math.min(centred, atFirst)) : (atFirst + atLast) / 2;
    };
    this.x = offsetFor(x, this.x, across, left, width);
    this.y = offsetFor(y, this.y, down, top, height);
    this.redraw();
  }

  // Show the view on an SVG, whose own units are the drawing's.
  showOn(svg) {
    svg.setAttribute("viewBox", [-this.x, -this.y, ...this.size()].map((length) => length / this.scale).join(" "));
  }

  zoomAtCentre(factor) {
    this.zoom(factor, ...this.size().map((length) => length / 2));
  }

  zoom(factor, x, y) {
    factor = Math.max(0.01, Math.min(400, this.scale * factor)) / this.scale;
    this.scale *= factor;
    this.pan((this.x - x) * (factor - 1), (this.y - y) * (factor - 1));
  }

  pan(across, down) {
    this.x += across;
    this.y += down;
    this.redraw();
  }

  attach(surface) {
    const pointers = new Map();
    const place = (event) => {
      const box = surface.getBoundingClientRect();
      return [event.clientX - box.left, event.clientY - box.top];
    };
    surface.addEventListener("pointerdown", (event) => {
      pointers.set(event.pointerId, place(event));
      this.dragged = false;
    });
    surface.addEventListener("pointermove", (event) => {
      if (!pointers.has(event.pointerId)) return;
      const [before, now] = [pointers.get(event.pointerId), place(event)];
      const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
      if (!this.dragged && distance(before, now) < 4) return; // a click may wobble
      this.dragged = true;
      surface.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, now);
      const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
      if (other) this.zoom(distance(now, other) / (distance(before, other) || 1), ...other);
      else if (event.pointerType !== "touch" || this.followsOneFinger()) this.pan(now[0] - before[0], now[1] - before[1]);
    });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (event) => pointers.delete(event.pointerId));
    surface.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return; // the plain wheel scrolls the page
      event.preventDefault();
      this.zoom(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 100), ...place(event));
    }, { passive: false });
    surface.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      if (!step || (this.pansWithShift && !event.shiftKey)) return; // in a player, the plain arrows step
      event.preventDefault();
      event.stopPropagation();
      this.pan(step[0] * 60, step[1] * 60);
    });
  }
};
