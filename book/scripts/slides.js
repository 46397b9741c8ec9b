// Which parts of a page become slides. Nothing is copied or moved, so every figure stays live.

/**
 * @typedef {object} Slide
 * @property {Element[]} parts All that it shows, in the page's order.
 * @property {Element} main Its question, figure or first point.
 */

const WITHOUT_A_SENTENCE = ".table-frame, .cfs-printed, .highlight-yaml, .highlight-text";
const FIGURES = `.cfs-figure, .explore, .picture, .cfs-bars-figure, form.drill, ${WITHOUT_A_SENTENCE}`;
const NOT_FOR_SLIDES =
  "details, .table-frame:has(tbody tr:nth-child(11)), .cfs-box, .cfs-exercise:not([data-bars]), #on-a-real-cluster, #exercises, #your-own-experiment";
const LISTS_AND_TABLES = "ol, ul, .pst-scrollable-table-container";
const [MOST_POINTS, MOST_LINES] = [3, 11];
const LONGEST_SET_UP = 480; // characters
const LONGEST_LEAD = 260; // characters in the paragraph that introduces a listing or a table

/** @param {Element} element */
function headingOf(element) {
  return [...(element.closest("section")?.children ?? [])].filter((each) =>
    each.matches("h1, h2, h3"),
  );
}

/** What sets up a question: what stands directly above it, and a list or table that belongs to that. @param {Element} question */
function setUpOf(question) {
  const found = [];
  let room = LONGEST_SET_UP;
  let above = question.previousElementSibling;
  while (above?.matches(`p:not(.prediction), ${LISTS_AND_TABLES}`)) {
    if (found[0]?.matches("p") && above.matches("p")) break;
    room -= (above.textContent ?? "").trim().length;
    if (room < 0 && found.length) break;
    found.unshift(above);
    above = above.previousElementSibling;
  }
  return found;
}

/** @param {Element} main @returns {Element[][]} The parts of each slide that it gives. */
function slidesOf(main) {
  if (main.matches("div.prediction")) return [[...setUpOf(main), main]];
  if (main.matches("p.prediction")) return setUpOf(main).length ? [[...setUpOf(main), main]] : [];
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
  const isShort = (main.textContent ?? "").trim().split("\n").length <= MOST_LINES;
  const isLed = isShort && (above?.textContent?.length ?? 0) <= LONGEST_LEAD;
  const isBare = main.matches(`${WITHOUT_A_SENTENCE}, ul`) && isLed;
  return [above?.matches(isBare ? "p" : "p.prediction") ? [above, main] : [main]];
}

/** @param {Element} article @returns {Slide[]} */
export function slidesIn(article) {
  const title = [...article.querySelectorAll("h1, .byline > p:first-of-type")];
  // The lab has no key points. Its lists hold its rules.
  const lists = article.querySelector("#key-points")
    ? "#key-points > ul:first-of-type"
    : "section > ul";
  const mains = [...article.querySelectorAll(`${FIGURES}, .prediction, ${lists}`)].filter(
    (each) => !each.closest(NOT_FOR_SLIDES) && !each.parentElement?.closest(FIGURES),
  );
  const rest = mains.flatMap((main) =>
    slidesOf(main).map((parts) => ({
      main: parts[0].matches("li") ? parts[0] : main,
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
