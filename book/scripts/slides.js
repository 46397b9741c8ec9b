// Which parts of a page become slides. Nothing is copied or moved, so every figure stays live.

/**
 * @typedef {object} Slide
 * @property {Element[]} parts All that it shows, in the page's order.
 * @property {Element} main Its question, figure or first point.
 */

const FIGURES = [
  ".cfs-figure, .explore, .picture, .cfs-bars-figure, .table-frame, .cfs-printed",
  ".highlight-yaml, .highlight-text, form.drill",
].join(", ");
const NOT_FOR_SLIDES =
  "details, .cfs-box, .cfs-exercise:not([data-bars]), #exercises, #your-own-experiment";
const MOST_POINTS = 3;

/** @param {Element} element */
function headingOf(element) {
  return [...(element.closest("section")?.children ?? [])].filter((each) =>
    each.matches("h1, h2, h3"),
  );
}

/** The paragraph that sets up a question, if one stands directly above it. @param {Element} question */
function setUpOf(question) {
  const above = question.previousElementSibling;
  return above?.matches("p") ? [above] : [];
}

/** @param {Element} main @returns {Element[][]} The parts of each slide that it gives. */
function slidesOf(main) {
  if (main.matches("div.prediction")) return [[...setUpOf(main), main]];
  if (main.matches("p.prediction")) return setUpOf(main).map((setUp) => [setUp, main]);
  if (main.matches("#key-points > ul")) {
    const points = [...main.children];
    const count = Math.ceil(points.length / MOST_POINTS);
    return Array.from({ length: count }, (_, i) =>
      points.slice(
        Math.ceil((i * points.length) / count),
        Math.ceil(((i + 1) * points.length) / count),
      ),
    );
  }
  const above = (main.closest(".cell") ?? main).previousElementSibling;
  return [above?.matches("p.prediction") ? [above, main] : [main]];
}

/** @param {Element} article @returns {Slide[]} */
export function slidesIn(article) {
  const title = [...article.querySelectorAll("h1, .byline > p:first-of-type")];
  const mains = [
    ...article.querySelectorAll(`${FIGURES}, .prediction, #key-points > ul:first-of-type`),
  ].filter((each) => !each.closest(NOT_FOR_SLIDES) && !each.parentElement?.closest(FIGURES));
  const rest = mains.flatMap((main) =>
    slidesOf(main).map((parts) => ({
      main: main.matches("ul") ? parts[0] : main,
      parts: [...headingOf(main), ...parts],
    })),
  );
  return [{ main: title[0], parts: title }, ...rest];
}

/** The first slide at or after an element, such as a section. @param {Slide[]} slides @param {Element} target */
export function slideFor(slides, target) {
  const place = slides.findIndex(
    ({ main }) =>
      main === target || target.compareDocumentPosition(main) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  return place < 0 ? slides.length - 1 : place;
}
