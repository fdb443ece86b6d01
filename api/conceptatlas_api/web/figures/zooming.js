// Pan and zoom by mouse, touch and keyboard. A point p is drawn at p * k + (x, y).
import { h, set } from "../core/dom.js";
import { button } from "../parts/sections.js";

const STEP = 1.6;
const DRAG_PIXELS = 5;
const PAN_KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": STEP, "=": STEP, "-": 1 / STEP, 0: 0 };

/** Calls `onView({ k, x, y })` on each change. Gives the buttons, and `reset`. */
export function zoomable(surface, onView, most = 8) {
  const view = { k: 1, x: 0, y: 0 };
  const pointers = new Map();
  let travelled = 0;

  function move(dx, dy) {
    const { width, height } = surface.getBoundingClientRect();
    view.x = Math.min(0, Math.max(view.x + dx, width * (1 - view.k)));
    view.y = Math.min(0, Math.max(view.y + dy, height * (1 - view.k)));
    surface.classList.toggle("zoomed", view.k > 1);
    onView(view);
  }

  function zoom(factor, about) {
    const box = surface.getBoundingClientRect();
    const [x, y] = about
      ? [about.clientX - box.left, about.clientY - box.top]
      : [box.width / 2, box.height / 2];
    const k = Math.min(most, Math.max(1, view.k * factor));
    const growth = k / view.k - 1;
    view.k = k;
    move((view.x - x) * growth, (view.y - y) * growth);
  }

  function onpointermove(event) {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    if (!event.buttons) return void pointers.delete(event.pointerId);
    pointers.set(event.pointerId, event);
    const [dx, dy] = [event.clientX - before.clientX, event.clientY - before.clientY];
    travelled += Math.hypot(dx, dy);
    if (travelled > DRAG_PIXELS) surface.setPointerCapture(event.pointerId);
    const other = [...pointers.values()].find((each) => each.pointerId !== event.pointerId);
    const gap = (one) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
    if (other) zoom(gap(event) / gap(before), other);
    else move(dx, dy);
  }

  // A bare wheel scrolls the page past the figure, until the reader has taken hold of it.
  function onwheel(event) {
    if (!event.ctrlKey && !event.metaKey && view.k === 1 && document.activeElement !== surface) return;
    event.preventDefault();
    zoom(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) * 0.008), event);
  }

  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ZOOM_KEYS) zoom(ZOOM_KEYS[event.key]);
    else if (event.key in PAN_KEYS && view.k > 1) move(...PAN_KEYS[event.key].map((way) => way * 60));
    else return;
    event.preventDefault();
  }

  function onpointerdown(event) {
    pointers.set(event.pointerId, event);
    travelled = 0;
  }

  const release = (event) => pointers.delete(event.pointerId);
  set(surface, {
    tabindex: 0,
    onpointerdown,
    onpointermove,
    onkeydown,
    onpointerup: release,
    onpointercancel: release,
  });
  surface.classList.add("zoomable");
  surface.addEventListener("wheel", onwheel, { passive: false });
  surface.addEventListener("dragstart", (event) => event.preventDefault());
  const control = (sign, label, factor) =>
    set(
      button(sign, () => zoom(factor)),
      { "aria-label": label, title: label },
    );
  const controls = [
    control("+", "Zoom in", STEP),
    control("−", "Zoom out", 1 / STEP),
    control("↺", "Show all", 0),
  ];
  return { buttons: h("div.zoom-buttons", controls), reset: () => zoom(0) };
}
