// Dragging, by mouse, touch and keyboard. And redrawing when a picture's width changes.

const SLACK = 6; // pixels that a finger may drift before it means to drag

/**
 * A finger that sets out up or down is scrolling the page, and moves nothing. A tap does.
 * @param {HTMLElement} element
 * @param {(x: number, y: number, travelled: number) => void} move Within the element's box.
 * @param {() => void} [start]
 */
export function dragged(element, move, start = () => {}) {
  /** @type {PointerEvent | undefined} */
  let first;
  let isMeant = false;

  /** @param {PointerEvent} event */
  function follow({ clientX, clientY }) {
    const { left, top, width } = element.getBoundingClientRect();
    const zoom = width / (element.offsetWidth || width); // a slide is enlarged
    if (first)
      move((clientX - left) / zoom, (clientY - top) / zoom, (clientX - first.clientX) / zoom);
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.button || event.defaultPrevented) return;
    event.preventDefault(); // so that no text is selected, and no element around this one follows
    element.setPointerCapture(event.pointerId);
    [first, isMeant] = [event, event.pointerType !== "touch"];
    start();
    if (isMeant) follow(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (first && Math.abs(event.clientX - first.clientX) > SLACK) isMeant = true;
    if (isMeant) follow(event);
  });
  element.addEventListener("pointerup", (event) => (follow(event), (first = undefined)));
  element.addEventListener("pointercancel", () => (first = undefined));
}

/** @type {Record<string, number>} */
const STEPS = {
  ...{ ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 },
  ...{ PageDown: -4, PageUp: 4, Home: -Infinity, End: Infinity },
};

/** The keys of a slider. @param {HTMLElement} element @param {(steps: number) => void} step */
export function keyed(element, step) {
  element.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(STEPS, event.key)) return;
    event.preventDefault();
    step(STEPS[event.key]);
  });
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/** @param {HTMLElement} element @param {() => void} draw */
export function onNewWidth(element, draw) {
  let width = 0;
  new ResizeObserver(() => {
    if (element.clientWidth !== width) requestAnimationFrame(draw);
    width = element.clientWidth;
  }).observe(element);
  for (const type of ["beforeprint", "afterprint"]) addEventListener(type, draw);
}
