// "Present": the page as full-screen slides. present.css hides all but one slide's parts.
//
// A library such as reveal.js would need the slides moved into its own elements, which would take
// each figure out of the part of the page that waits for its guess.
import { button, html, part } from "../../cfs_model/course/web/dom.js";
import { slideFor, slidesIn } from "./slides.js";
import { openNotes } from "./speaker_notes.js";
import { useScratch } from "./storage.js";

const FORWARD = ["PageDown", "ArrowRight", "ArrowDown", " "];
const BACK = ["PageUp", "ArrowLeft", "ArrowUp"];
const BAR_HEIGHT = 44;

/** @param {HTMLElement} article @param {Element | null} from @param {number} [number] Of a slide. */
function present(article, from, number) {
  const root = document.documentElement;
  const slides = slidesIn(article);
  const byline = article.querySelector("details.byline");
  const counter = html("span", { role: "status" });
  const ending = new AbortController();
  const sizes = new ResizeObserver(fit);
  let place = number ? number - 1 : from ? slideFor(slides, from) : 0;
  /** @type {ReturnType<typeof openNotes>} */
  let notes = null;

  function fit() {
    const [wide, tall] = [
      innerWidth / article.offsetWidth,
      (innerHeight - BAR_HEIGHT) / article.offsetHeight,
    ];
    article.style.scale = String(Math.min(wide, tall));
  }

  /** @param {number} next */
  function go(next) {
    for (const each of article.querySelectorAll(".on-slide")) each.classList.remove("on-slide");
    place = Math.min(Math.max(next, 0), slides.length - 1);
    const { main, parts } = slides[place];
    for (const each of parts) each.classList.add("on-slide");
    main.dispatchEvent(new Event("beforematch", { bubbles: true })); // if a link leads past a question
    counter.textContent = `${place + 1} / ${slides.length}`;
    history.replaceState(null, "", `?present=${place + 1}`);
    notes?.show(slides, place);
    fit();
  }

  /** On an open question, the first press reveals the answer. A guess in the picture is kept. */
  function forward() {
    /** @param {string} selector @returns {HTMLElement | null} */
    const find = (selector) => slides[place].main.querySelector(selector);
    const [play, skip] = [find(".cfs-guess .cfs-main"), find(".cfs-guess .cfs-skip")];
    if (play) return play.click();
    if (!skip) return go(place + 1);
    skip.click();
    find(".cfs-play")?.click();
  }

  /** It passes over the slides that would give away an answer. */
  function back() {
    let before = place - 1;
    while (before > 0 && slides[before].main.closest(".after-guess[hidden]")) before--;
    go(before);
  }

  /** A clicker sends Page Down and Page Up. A control keeps the other keys. @param {KeyboardEvent} event */
  function onKey(event) {
    const target = /** @type {Element} */ (event.target);
    const takers = `input, textarea, select, [role=slider]${event.key === " " ? ", button" : ""}`;
    if (event.key === "Escape") return end();
    if (!event.key.startsWith("Page") && target.closest?.(takers)) return;
    if (
      event.altKey ||
      event.ctrlKey ||
      event.metaKey ||
      ![...FORWARD, ...BACK].includes(event.key)
    )
      return;
    event.preventDefault();
    event.stopPropagation();
    if (FORWARD.includes(event.key)) forward();
    else back();
  }

  function end() {
    const { main, parts } = slides[place];
    for (const each of parts) each.classList.remove("on-slide");
    ending.abort();
    sizes.disconnect();
    notes?.close();
    bar.remove();
    article.style.scale = "";
    root.classList.remove("is-presenting");
    byline?.removeAttribute("open");
    useScratch(false);
    history.replaceState(null, "", location.pathname);
    if (document.fullscreenElement) document.exitFullscreen();
    (main.checkVisibility() ? main : parts[0]).scrollIntoView();
  }

  const fullScreen = () => root.requestFullscreen?.().catch(() => {});
  const bar = html(
    "nav",
    { class: "cfs slide-bar", "aria-label": "Slides" },
    button("←", back, { "aria-label": "Previous slide" }),
    counter,
    button("→", forward, { "aria-label": "Next slide" }),
    button("Notes", () => (notes = openNotes(onKey))?.show(slides, place)),
    button("Full screen", fullScreen),
    button("Exit", end),
  );
  useScratch(true);
  root.classList.add("is-presenting");
  byline?.setAttribute("open", "");
  document.body.append(bar);
  addEventListener("keydown", onKey, { capture: true, signal: ending.signal });
  addEventListener("resize", fit, { signal: ending.signal });
  sizes.observe(article);
  go(place);
  return fullScreen;
}

/** A page can be presented if the build gave it teaching notes. */
export function setUpPresenting() {
  if (!document.querySelector("#teaching-notes")) return;
  const article = part(document, "article");
  const start = button("Present", () => (start.blur(), present(article, null)()), {
    class: "presents",
  });
  part(document, "#theme").before(start);
  const asked = new URLSearchParams(location.search).get("present");
  if (asked !== null)
    present(article, document.getElementById(location.hash.slice(1)), parseInt(asked));
}
