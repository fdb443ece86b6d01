// Places boxes so that linked ones are near, few links cross, and none overlap. The same graph gives the same picture.

const ROUNDS = 30;
const SHORTEST_LINK = 50;
const GAP = { x: 14, y: 16 };

/** `boxes` have a width and a height, and `links` are pairs of places in it. Gives each box's middle. */
export function layOut(boxes, links, width, height) {
  const hops = distances(boxes.length, links);
  const random = seeded();
  const tries = boxes.length <= 16 ? 24 : boxes.length <= 40 ? 4 : 1;
  let best = null;
  for (let attempt = 0; attempt < tries; attempt++) {
    const places = spread(leastStress(hops, random), boxes, width, height);
    separate(places, boxes, width, height);
    const faults = tries > 1 ? countFaults(places, boxes, links) : 0;
    if (!best || faults < best.faults) best = { places, faults };
  }
  return best.places;
}

function seeded() {
  let state = 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

function distances(count, links) {
  const neighbours = Array.from({ length: count }, () => []);
  for (const [one, other] of links) {
    neighbours[one].push(other);
    neighbours[other].push(one);
  }
  const reached = neighbours.map((_, start) => {
    const hops = new Map([[start, 0]]);
    for (const [node, far] of hops)
      for (const next of neighbours[node]) if (!hops.has(next)) hops.set(next, far + 1);
    return hops;
  });
  const apart = Math.max(2, ...reached.map((hops) => Math.max(...hops.values())));
  return reached.map((hops) => neighbours.map((_, other) => hops.get(other) ?? apart));
}

/** Stress by stochastic gradient descent (Zheng, Pawar and Goodman 2018). */
function leastStress(hops, random) {
  const places = hops.map(() => ({ x: random(), y: random() }));
  const pairs = hops.flatMap((row, one) =>
    row.slice(0, one).map((far, other) => ({ one, other, far, turn: random() })),
  );
  pairs.sort((first, second) => first.turn - second.turn);
  const widest = pairs.reduce((most, { far }) => Math.max(most, far), 1) ** 2;
  for (let round = 0; round < ROUNDS; round++) {
    const rate = widest * (0.05 / widest) ** (round / (ROUNDS - 1));
    for (const { one, other, far } of pairs) {
      const [dx, dy] = [places[one].x - places[other].x, places[one].y - places[other].y];
      const length = Math.hypot(dx, dy) || 1e-6;
      const pull = (Math.min(1, rate / far ** 2) * (length - far)) / (2 * length);
      shift(places[one], places[other], -dx * pull, -dy * pull);
    }
  }
  return places;
}

function shift(one, other, dx, dy) {
  one.x += dx;
  one.y += dy;
  other.x -= dx;
  other.y -= dy;
}

function spread(places, boxes, width, height) {
  const shares = (axis) => {
    const values = places.map((place) => place[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    if (most === least) return values.map(() => 0.5);
    // Halfway to evenly spaced, so that a long chain leaves room for the crowd at its end.
    const rank = (value) => values.filter((other) => other < value).length / (values.length - 1);
    return values.map((value) => ((value - least) / (most - least) + rank(value)) / 2);
  };
  const [across, down] = [shares("x"), shares("y")];
  return boxes.map((box, at) => ({
    x: (box.width + GAP.x) / 2 + across[at] * (width - box.width - GAP.x),
    y: (box.height + GAP.y) / 2 + down[at] * (height - box.height - GAP.y),
  }));
}

function overlap(places, boxes, one, other) {
  const [dx, dy] = [places[one].x - places[other].x, places[one].y - places[other].y];
  const x = (boxes[one].width + boxes[other].width) / 2 + GAP.x - Math.abs(dx);
  const y = (boxes[one].height + boxes[other].height) / 2 + GAP.y - Math.abs(dy);
  return x > 0.5 && y > 0.5 ? { x: x * (Math.sign(dx) || 1), y: y * (Math.sign(dy) || 1) } : null;
}

function separate(places, boxes, width, height) {
  const within = (value, size, room) => Math.max(size / 2 + 3, Math.min(value, room - size / 2 - 3));
  for (let round = 0, moved = true; moved && round < 120; round++) {
    moved = false;
    places.forEach((place, one) => {
      for (let other = 0; other < one; other++) {
        const by = overlap(places, boxes, one, other);
        if (!by) continue;
        moved = true;
        if (Math.abs(by.x) < Math.abs(by.y) && round % 4) shift(place, places[other], by.x / 2, 0);
        else shift(place, places[other], 0, by.y / 2);
      }
    });
    places.forEach((place, at) => {
      place.x = within(place.x, boxes[at].width, width);
      place.y = within(place.y, boxes[at].height, height);
    });
  }
}

function countFaults(places, boxes, links) {
  const side = (a, b, c) => Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
  const crosses = (a, b, c, d) => side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
  const corner = (at, right, down) => ({
    x: places[at].x + (right * (boxes[at].width + 6)) / 2,
    y: places[at].y + (down * (boxes[at].height + 6)) / 2,
  });
  let faults = 0;
  for (const [one, other] of links) {
    const [a, b] = [places[one], places[other]];
    faults += links.filter(([c, d]) => crosses(a, b, places[c], places[d])).length / 2;
    const isPierced = (_, at) =>
      at !== one &&
      at !== other &&
      [1, -1].some((way) => crosses(a, b, corner(at, -1, way), corner(at, 1, -way)));
    faults += 3 * boxes.filter(isPierced).length;
    const clearance = Math.max(
      Math.abs(a.x - b.x) - (boxes[one].width + boxes[other].width) / 2,
      Math.abs(a.y - b.y) - (boxes[one].height + boxes[other].height) / 2,
    );
    faults += Math.max(0, 1 - clearance / SHORTEST_LINK);
  }
  places.forEach((_, one) => {
    for (let other = 0; other < one; other++) faults += overlap(places, boxes, one, other) ? 10 : 0;
  });
  return faults;
}
