// Some concepts' shares of the papers, as lines over the years.
import { fill, h, s, whenSized } from "../core/dom.js";
import { linkTo } from "../core/links.js";
import { share } from "../parts/changes.js";

const [HEIGHT, TOP, BOTTOM, LEFT, RIGHT] = [300, 10, 24, 44, 18];
const HUES = [195, 55, 305, 140, 15, 255, 95, 345];
const MOST_YEARS = 30;

const roundStep = (least) =>
  [1, 2, 5, 10].map((times) => times * 10 ** Math.floor(Math.log10(least))).find((step) => step >= least);
const multiples = (step, least, most) =>
  Array.from({ length: Math.floor(most / step) + 1 }, (_, at) => at * step).filter((each) => each >= least);

export function shareChart(histories) {
  const used = histories.flatMap(({ years }) => years.filter(({ documents }) => documents));
  if (!used.length) return null;
  const last = histories[0].years.at(-1).year;
  const peaks = histories.length > 2 ? [] : histories.map(({ peak }) => peak ?? last);
  const first = Math.max(
    Math.min(...used.map(({ year }) => year)) - 1,
    Math.min(last - MOST_YEARS, ...peaks),
    histories[0].years[0].year,
  );
  const lines = histories.map(({ years }) => years.filter(({ year }) => year >= first));
  const most = Math.max(0.001, ...lines.flat().map((point) => point.share));
  const picture = s("svg", {
    height: HEIGHT,
    role: "img",
    "aria-label": `Shares of the papers from ${first} to ${last}. The peaks are listed below.`,
  });

  function draw(width) {
    const x = (year) => LEFT + ((year - first) / Math.max(last - first, 1)) * (width - LEFT - RIGHT);
    const y = (value) => HEIGHT - BOTTOM - (value / most) * (HEIGHT - BOTTOM - TOP);
    const level = (value) => [
      s("line", { x1: LEFT, x2: width, y1: y(value), y2: y(value) }),
      s("text", { x: LEFT / 2 - 2, y: y(value) }, `${Number((value * 100).toPrecision(3))}%`),
    ];
    const series = (points, at) =>
      s(
        "g.series",
        { "--hue": HUES[at] },
        s("polyline", { points: points.map((point) => [x(point.year), y(point.share)]).join(" ") }),
        points.map(({ year, share: value }) =>
          s("circle", { cx: x(year), cy: y(value), r: 2.5 }, s("title", `${histories[at].name}, ${year}: ${share(value)}`)),
        ),
      );
    const years = multiples(roundStep(Math.max(1, ((last - first) * 60) / width)), first, last);
    fill(
      picture,
      multiples(roundStep(most / 5), 0, most).map(level),
      years.map((year) => s("text", { x: x(year), y: HEIGHT - 8 }, year)),
      lines.map(series),
    );
  }
  const key = (history, at) =>
    h("span.key", { "--hue": HUES[at] }, linkTo("concept", history), history.peak !== null && `, peak ${history.peak}`);
  return whenSized(h("figure.shares", picture, h("figcaption", h("p.legend", histories.map(key)))), draw);
}
