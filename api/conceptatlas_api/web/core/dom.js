// Builds elements. A string only ever becomes a text node or an attribute's value, so it cannot be markup.

/** h("a.button", { href, onclick }, "text", child, [more]). The attributes may be left out. */
export function h(name, ...content) {
  const [tag, ...classes] = name.split(".");
  return build(document.createElement(tag), classes, content);
}

/** The same, for SVG. */
export function s(name, ...content) {
  const [tag, ...classes] = name.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, content);
}

export function fill(element, ...content) {
  element.replaceChildren(...shown(content));
  return element;
}

/** An attribute named like `--share` sets that CSS variable, and one like `onclick` adds a listener. */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

export function joined(items, separator) {
  return items.filter(Boolean).flatMap((item, place) => (place ? [separator, item] : [item]));
}

/** Calls `draw(width, height)` once the element has a size, and again when its width changes. */
export function whenSized(element, draw) {
  let drawnAt = 0;
  new ResizeObserver(([{ contentRect }]) => {
    const width = Math.round(contentRect.width);
    if (!width || width === drawnAt) return;
    drawnAt = width;
    requestAnimationFrame(() => draw(width, contentRect.height));
  }).observe(element);
  return element;
}

function build(element, classes, content) {
  if (content[0]?.constructor === Object) set(element, content.shift());
  if (classes.length) element.classList.add(...classes);
  return fill(element, content);
}

function shown(content) {
  return content.flat(Infinity).filter((item) => item !== false && item != null);
}
