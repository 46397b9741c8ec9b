// The presenter's second window: the time, the text around the slide, and the teaching notes.
import { fill, html } from "../../cfs_model/course/web/dom.js";
/** @import { Slide } from "./slides.js" */

const STYLE =
  "body { margin: 16px; font: 18px/1.45 sans-serif } h2 { font-size: 1em; margin: 1em 0 0 }";

/** The paragraphs between two slides. @param {Slide | undefined} from @param {Slide | undefined} to */
function textBetween(from, to) {
  if (!from) return [];
  const range = new Range();
  range.setStartAfter(from.main);
  range.setEndBefore(to?.main ?? from.main.closest("section")?.nextSibling ?? from.main);
  const paragraphs = document.querySelectorAll(
    ":is(section, .after-guess) > :is(p:not(.prediction), ul, ol)",
  );
  return [...paragraphs]
    .filter(
      (each) => range.intersectsNode(each) && !each.closest("#exercises, #your-own-experiment"),
    )
    .map((each) => html("p", {}, each.textContent));
}

/** @param {(event: KeyboardEvent) => void} onKey The clicker works in this window too. */
export function openNotes(onKey) {
  const notes = open("", "cfs-notes", "width=640,height=800");
  if (!notes) return null;
  const [clock, about, start] = [html("b"), html("div"), Date.now()];
  /** @type {string[]} */
  const teaching = JSON.parse(document.querySelector("#teaching-notes")?.textContent ?? "[]");
  fill(notes.document.head, html("title", {}, "Notes"), html("style", {}, STYLE));
  fill(
    notes.document.body,
    clock,
    html("h2", {}, "Teaching notes"),
    ...teaching.map((text) => html("p", {}, text)),
    about,
  );
  notes.onkeydown = onKey;
  const tick = () =>
    (clock.textContent = `${Math.floor((Date.now() - start) / 60_000)} minutes so far`);
  tick();
  notes.setInterval(tick, 5000);

  /** @param {Slide[]} slides @param {number} place */
  function show(slides, place) {
    const [before, now, next] = [slides[place - 1], slides[place], slides[place + 1]];
    const [leading, following] = [textBetween(before, now), textBetween(now, next)];
    fill(
      about,
      html(
        "h2",
        {},
        `Slide ${place + 1} of ${slides.length}. ${next ? `The next is in “${next.parts[0].textContent?.replace(/#$/, "")}”.` : ""}`,
      ),
      following.length > 0 && html("h2", {}, "The book's text after this slide"),
      ...following,
      leading.length > 0 && html("h2", {}, "The book's text before it"),
      ...leading,
    );
  }
  return { show, close: () => notes.close() };
}
