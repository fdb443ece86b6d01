// Turns circles that touch into territories with shared borders: a power diagram, cut off at a coast.

const COAST = 1.42;
const CORNERS = 48;

/** The corners of each circle's territory. */
export function territories(circles) {
  return circles.map((circle) => {
    const reaches = (other) =>
      other !== circle && distance(circle, other) < 1.2 * COAST * (circle.radius + other.radius);
    return circles.filter(reaches).reduce((corners, other) => cut(corners, circle, other), coast(circle));
  });
}

const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

/** The ripple depends on the place alone, so that the coast runs on from one territory into the next. */
function coast({ x, y, radius }) {
  return Array.from({ length: CORNERS }, (_, corner) => {
    const angle = (2 * Math.PI * corner) / CORNERS;
    const [dx, dy] = [Math.cos(angle) * radius * COAST, Math.sin(angle) * radius * COAST];
    const ripple =
      1 + 0.05 * Math.sin(2.3 * (x + dx) + 1.1 * (y + dy)) + 0.04 * Math.sin(3.7 * (y + dy) - 1.9 * (x + dx));
    return [x + dx * ripple, y + dy * ripple];
  });
}

/** Keeps the part of a polygon that lies on the circle's side of its border with the other. */
function cut(corners, circle, other) {
  const power = ([x, y], each) => (x - each.x) ** 2 + (y - each.y) ** 2 - each.radius ** 2;
  const beyond = corners.map((corner) => power(corner, circle) - power(corner, other));
  return corners.flatMap((corner, at) => {
    const next = (at + 1) % corners.length;
    const kept = beyond[at] <= 0 ? [corner] : [];
    if (beyond[at] <= 0 === beyond[next] <= 0) return kept;
    const share = beyond[at] / (beyond[at] - beyond[next]);
    return [...kept, corner.map((value, axis) => value + share * (corners[next][axis] - value))];
  });
}

/** A polygon's centre of mass. */
export function middleOf(corners) {
  let [area, x, y] = [0, 0, 0];
  corners.forEach(([ax, ay], at) => {
    const [bx, by] = corners[(at + 1) % corners.length];
    const cross = ax * by - bx * ay;
    area += cross;
    x += (ax + bx) * cross;
    y += (ay + by) * cross;
  });
  return { x: x / (3 * area), y: y / (3 * area) };
}
