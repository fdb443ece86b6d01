// Papers by year, as bars: their number, or their share of the atlas's papers of that year.
import { fill, h, s, whenSized } from "../core/dom.js";
import { counted, number } from "../core/format.js";
import { switcher } from "../parts/sections.js";

const [HEIGHT, TOP, BOTTOM] = [132, 6, 20];
const FEWEST_YEARS = 12;
// A year that is wrong by centuries must not squeeze the rest.
const MOST_YEARS = 100;
const STRAY_SHARE = 0.01;

const sum = (years) => years.reduce((total, { documents }) => total + documents, 0);

/** A few strays from decades before would leave most of the chart empty, so they are only counted. */
function firstBusyYear(years) {
  const strays = sum(years) * STRAY_SHARE;
  return years.find((_, at) => sum(years.slice(0, at + 1)) > strays).year;
}

/** A concept's share is its trend, which allows for the papers that have only a title. So it gets none here. */
export function yearChart(years, totals, { hasShares = true } = {}) {
  if (!years.length) return null;
  const last = Math.max(years.at(-1).year, Math.min(totals.at(-1).year, years.at(-1).year + MOST_YEARS / 2));
  const first = Math.max(Math.min(firstBusyYear(years), last - FEWEST_YEARS), last - MOST_YEARS);
  const earlier = sum(years.filter(({ year }) => year < first));
  const all = new Map(totals.map(({ year, documents }) => [year, documents]));
  const points = years
    .filter(({ year }) => year >= first)
    .map(({ year, documents }) => ({
      year,
      Papers: documents,
      Share: documents / (all.get(year) ?? documents),
    }));
  const picture = s("svg", { height: HEIGHT, role: "img" });
  const readout = h("p.legend");
  let [measure, width] = ["Papers", 0];

  function draw() {
    const peak = points.reduce((best, point) => (point[measure] >= best[measure] ? point : best));
    const slot = width / (last - first + 1);
    const floor = HEIGHT - BOTTOM;
    const gap = Math.min(slot * 0.2, 5);
    const summary = `Most in ${inWords(peak)}.${earlier ? ` Before ${first}: ${number(earlier)}.` : ""}`;

    function bar(point) {
      const [x, height] = [
        (point.year - first) * slot,
        Math.max(1.5, (point[measure] / peak[measure]) * (floor - TOP)),
      ];
      return s(
        "g.bar",
        { onpointerenter: () => fill(readout, inWords(point)), onpointerleave: () => fill(readout, summary) },
        s("rect.reach", { x, width: slot, height: floor }),
        s("rect", { x: x + gap / 2, y: floor - height, width: slot - gap, height, rx: 1.5 }),
      );
    }
    const every = [1, 2, 5, 10, 20, 50].find((step) => step * slot >= 48);
    const ticks = Array.from({ length: last - first + 1 }, (_, at) => first + at).filter(
      (year) => year % every === 0,
    );
    const tick = (year) =>
      s("text", { x: Math.max(15, Math.min((year - first + 0.5) * slot, width - 15)), y: HEIGHT - 4 }, year);
    picture.setAttribute("aria-label", `Papers by year from ${first} to ${last}. ${summary}`);
    fill(
      picture,
      s("line", { x2: width, y1: floor + 0.5, y2: floor + 0.5 }),
      points.map(bar),
      ticks.map(tick),
    );
    fill(readout, summary);
  }

  function inWords({ year, Papers, Share }) {
    const share = hasShares ? `, ${number(Number((Share * 100).toPrecision(2)))}% of all` : "";
    return `${year}: ${counted(Papers, "paper")}${share}`;
  }

  const measures = switcher("Measure", ["Papers", "Share"], (chosen) => {
    measure = chosen;
    draw();
  });
  return whenSized(h("figure.years", picture, h("figcaption", readout, hasShares && measures)), (sized) => {
    width = sized;
    draw();
  });
}
