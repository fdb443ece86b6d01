// The field as a map: a territory for each topic, and more names the closer one looks.
import { fill, h, s, set, whenSized } from "../core/dom.js";
import { counted, levelName, shortened } from "../core/format.js";
import { linkTo, pageOf } from "../core/links.js";
import { switcher } from "../parts/sections.js";
import { arrowHead } from "./arrows.js";
import { textWidth, wrapped } from "./measuring.js";
import { middleOf, territories } from "./territories.js";
import { zoomable } from "./zooming.js";

const HUES = [195, 65, 305, 140, 25, 255, 100, 345, 168, 280];
const MARGIN = 14;
const SCALES = {
  Age: { measure: "mean_year", name: (year) => String(Math.round(year)) },
  Level: { measure: "level", name: levelName },
};

export const regionHue = (region) => HUES[region % HUES.length];

/** Gives the figure, and `point(topic)`, which picks out a topic and its prerequisites. */
export function fieldMap(topics) {
  const [land, arrows, names] = [s("g.land"), s("g.arrows"), s("g.names", { "aria-hidden": "true" })];
  const label =
    "Map of the topics. Plus and minus zoom, and the arrow keys pan. The topics are listed below.";
  const surface = s("svg", { role: "group", "aria-label": label }, arrowHead(), land, arrows, names);
  const card = h("div.map-card", { hidden: true });
  const legend = h("p.legend");
  const byId = new Map(topics.map((topic) => [topic.id, topic]));
  const shapes = new Map(topics.map((topic) => [topic, territory(topic)]));
  // A long name reaches over its neighbours, so it is a link of its own, which stays while it is pointed at.
  const labels = new Map(topics.map((topic) => [topic, linkOnMap(topic, {})]));
  let circles = new Map();
  let view = { k: 1, x: 0, y: 0 };
  let pointed = null;
  let frame;

  function territory(topic) {
    return linkOnMap(topic, { "aria-label": topic.name }, s("polygon"));
  }

  function linkOnMap(topic, attributes, content) {
    const shape = s("a", { href: pageOf("topic", topic.id), tabindex: -1, ...attributes }, content);
    let isFirstTap = false;
    return set(shape, {
      onpointerenter: (event) => event.pointerType === "mouse" && point(topic),
      onpointerdown: (event) => (isFirstTap = event.pointerType !== "mouse" && pointed !== topic),
      onclick(event) {
        if (!isFirstTap) return;
        event.preventDefault();
        point(topic);
      },
    });
  }

  function onScreen(topic) {
    const { x, y, radius } = circles.get(topic);
    return { x: x * view.k + view.x, y: y * view.k + view.y, radius: radius * view.k };
  }

  function drawOverlay() {
    if (!frame) return;
    const needed = pointed?.prerequisites.map((id) => byId.get(id)).filter(Boolean) ?? [];
    const picked = pointed ? [pointed, ...needed] : [];
    for (const [topic, shape] of shapes) shape.classList.toggle("picked", picked.includes(topic));
    fill(
      arrows,
      needed.map((topic) => arrow(onScreen(topic), onScreen(pointed))),
    );
    const queue = [...new Set([...picked, ...topics])];
    const places = queue.map((topic) => ({ topic, ...onScreen(topic) }));
    placeNames(places, picked, frame).forEach((name, at) => drawName(labels.get(queue[at]), name));
  }

  function point(topic) {
    pointed = topic;
    card.hidden = !topic;
    surface.classList.toggle("pointing", Boolean(topic));
    if (topic && frame) {
      const { x, y } = onScreen(topic);
      set(fill(card, topicCard(topic, byId)), {
        "data-side": x < frame.width / 2 ? "right" : "left",
        "--y": `${y}px`,
      });
      card.classList.toggle("high", y > frame.height / 2);
    }
    drawOverlay();
  }

  function colour(scheme) {
    const scale = SCALES[scheme];
    const values = scale && topics.map((topic) => topic[scale.measure]).filter((value) => value !== null);
    const [least, most] = scale ? [Math.min(...values), Math.max(...values)] : [];
    for (const [place, topic] of topics.entries()) {
      // By rank, since most topics lie close together on either scale.
      const share = scale && values.filter((value) => value < topic[scale.measure]).length / values.length;
      const tint = {
        "--hue": regionHue(topic.region),
        "--tone": ((place * 7) % 5) / 4,
        "--share": share ?? 0,
      };
      set(shapes.get(topic), tint);
    }
    land.classList.toggle("scaled", Boolean(scale));
    const ramp = () => [scale.name(least), h("span.ramp"), scale.name(most)];
    fill(
      legend,
      scale ? ramp() : ["Neighbours share words and papers.", h("span.for-mice", "Ctrl + scroll zooms.")],
    );
  }

  function layOut(width, height) {
    frame = { width, height };
    const placed = fitted(topics, width, height);
    circles = new Map(topics.map((topic, at) => [topic, placed[at]]));
    placed.forEach(({ corners }, at) =>
      set(shapes.get(topics[at]).firstChild, { points: corners.join(" ") }),
    );
    fill(land, [...shapes.values()]);
    fill(names, [...labels.values()]);
    zoom.reset();
  }

  const zoom = zoomable(surface, (changed) => {
    view = changed;
    set(land, { transform: `translate(${view.x} ${view.y}) scale(${view.k})` });
    drawOverlay();
  });
  surface.addEventListener("pointerout", ({ pointerType, relatedTarget }) => {
    if (pointerType === "mouse" && !relatedTarget?.closest(".land, .names")) point(null);
  });
  surface.addEventListener("click", (event) => event.target === surface && point(null));
  const schemes = Object.keys(SCALES).filter((name) =>
    topics.some((topic) => topic[SCALES[name].measure] !== null),
  );
  colour("Region");
  const stage = whenSized(h("div.stage", surface, zoom.buttons, card), layOut);
  const caption = h("figcaption", legend, switcher("Colour by", ["Region", ...schemes], colour));
  return { element: h("figure.field-map", stage, caption), point };
}

/** Circles and territories in pixels. The map is turned on its side for a tall screen, and stretched a little. */
function fitted(topics, width, height) {
  const circles = topics.map(({ x, y, radius }) =>
    height > width ? { x: y, y: x, radius } : { x, y, radius },
  );
  const outlines = territories(circles);
  const [across, down] = [width, height].map((room, axis) => {
    const values = outlines.flat().map((corner) => corner[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return { middle: (least + most) / 2, scale: (room - 2 * MARGIN) / (most - least) };
  });
  const scale = Math.min(across.scale, down.scale);
  const toPixels = ([x, y]) => [
    width / 2 + (x - across.middle) * Math.min(across.scale, 1.3 * scale),
    height / 2 + (y - down.middle) * Math.min(down.scale, 1.3 * scale),
  ];
  return circles.map((circle, at) => {
    const corners = outlines[at].map(toPixels);
    return { ...middleOf(corners), radius: circle.radius * scale, corners };
  });
}

/** Names as many as fit, in the order given. */
function placeNames(places, picked, frame) {
  const taken = [];
  const clashes = (one, other) =>
    Math.abs(one.x - other.x) < (one.width + other.width) / 2 &&
    Math.abs(one.y - other.y) < (one.height + other.height) / 2;
  return places.map(({ topic, x, y, radius }) => {
    if (x < 0 || y < 0 || x > frame.width || y > frame.height) return null;
    const size = Math.round(Math.min(16, Math.max(10.5, 7 + radius / 6)));
    const lines = wrapped(shortened(topic.name, 70), size, Math.max(2 * radius, 72), 3, 500);
    const width = Math.max(...lines.map((line) => textWidth(line, size, 500))) + 12;
    const box = {
      x: Math.max(width / 2, Math.min(x, frame.width - width / 2)),
      y,
      width,
      height: lines.length * size * 1.15 + 9,
    };
    const sprawls = !picked.includes(topic) && width * box.height > Math.max(13 * radius ** 2, 3400);
    if (sprawls || taken.some((other) => clashes(box, other))) return null;
    taken.push(box);
    const line = (text, at) =>
      s("tspan", { x: box.x, y: y + (at - (lines.length - 1) / 2) * size * 1.15 }, text);
    const reach = { x: box.x - width / 2 + 4, y: y - box.height / 2 + 3, width: width - 8, height: box.height - 6 };
    const text = s("text", { "font-size": size, class: picked.includes(topic) && "picked" }, lines.map(line));
    return { reach, text };
  });
}

/** The box that takes the pointer is kept: a click is lost if its target goes between press and release. */
function drawName(link, name) {
  if (!name) return fill(link);
  if (!link.firstChild) link.append(s("rect"), s("text"));
  set(link.firstChild, name.reach);
  link.lastChild.replaceWith(name.text);
}

function arrow(from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const trim = (circle) => Math.min(0.36, (0.75 * circle.radius) / Math.hypot(dx, dy));
  const along = (share, bend = 0) => `${from.x + dx * share - dy * bend} ${from.y + dy * share + dx * bend}`;
  return s("path", { d: `M${along(trim(from), 0.04)} Q${along(0.5, 0.13)} ${along(1 - trim(to), 0.04)}` });
}

function topicCard(topic, byId) {
  const needs = topic.prerequisites.map((id) => byId.get(id)?.name).join("; ");
  const year = topic.mean_year !== null && `around ${Math.round(topic.mean_year)}`;
  return [
    h("h3", linkTo("topic", topic)),
    h(
      "p.byline",
      [counted(topic.documents, "paper"), year, levelName(topic.level)].filter(Boolean).join(" · "),
    ),
    h("p", topic.phrases.slice(0, 6).join(", ")),
    needs && h("p", h("b", "Builds on "), needs),
  ];
}
