// The playground: it sends the form to Python as a link, and shows what comes back.
import { asker } from "../../web/asking.js";
import { copyButtons } from "../../web/copies.js";
import { button, fill, html, set, unbroken } from "../../web/dom.js";
import { messageOf, Refusal } from "../../web/host.js";
import { settingForm } from "./form.js";
import { results } from "./results.js";
/** @import { Host } from "../../web/host.js" */
/** @import { Field, Texts } from "./form.js" */
/** @import { Answer } from "./results.js" */

const PINNED = "vs.";
const OBSOLETE_MS = 2000; // about what it costs to start Python afresh

/**
 * @param {HTMLElement} element
 * @param {{ fields: Field[], presets: Texts, ready: Answer[] }} start
 * @param {Host} host
 * @param {(link: string) => void} [onLink] Told each setting that the reader arrives at.
 */
export function playground(element, { fields, presets, ready }, host, onLink = () => {}) {
  let answer = ready[0];
  /** @type {Texts | undefined} The pinned fields. Any other field follows the form. */
  let pinned;
  /** @type {{ link: string } | undefined} The latest question, even if it repeats another. */
  let wanted;
  let [isWorking, impatience] = [false, 0];

  const defaults = Object.fromEntries(fields.map((field) => [field.key, field.default]));
  const python = asker(host);
  const form = settingForm(fields, () => ask(linkOfForm()));
  const shown = results(host.root);
  const trouble = html("p", { class: "cfs-trouble", role: "alert" });
  const offer = html("div", { class: "cfs-offer", hidden: true });
  const echo = html("p", { class: "cfs-echo", "aria-hidden": "true" });
  const spoken = html("p", { class: "cfs-unseen", role: "status" });
  const incidents = html(
    "select",
    { "aria-label": "Examples" },
    html("option", { value: "", hidden: true }, "Start from an example…"),
    ...Object.entries(presets).map(([title, value]) => html("option", { value }, title)),
  );
  const compare = button("Compare", () => {
    pinned = pinned ? undefined : { ...defaults, ...answer.views[0].fields };
    ask(linkOfForm());
  });
  const address = () => `${host.root}book/playground.html#${answer.link}`;
  const copies = copyButtons({
    ...(host.isNotebook ? {} : { "Copy link": address }),
    "Copy as YAML": () => answer.views[0].copies.YAML,
    "Copy as Python": () => answer.views[0].copies.Python,
  });

  function linkOfForm() {
    const other = Object.entries(pinned ?? {}).map(([key, text]) => [PINNED + key, text]);
    return String(new URLSearchParams([...Object.entries(form.get()), ...other]));
  }

  /** Results for other numbers than those in the form must not look like an answer. */
  function setStale(/** @type {boolean} */ stale, message = "") {
    element.classList.toggle("is-stale", stale);
    trouble.textContent = message;
    if (stale) echo.textContent = message || "Working…";
    if (stale) offer.hidden = copies.output.hidden = true;
    for (const each of [compare, ...copies.buttons]) each.disabled = stale;
  }

  /** @param {Answer} next */
  function show(next) {
    answer = next;
    const [{ fields, figures, sentence }] = answer.views;
    setStale(false);
    form.mark();
    form.put({ load: fields.load, linux: fields.linux });
    form.showLimit(fields.limit);
    shown.show(answer);
    compare.textContent = pinned ? "Stop comparing" : "Compare";
    if (incidents.value !== answer.link) incidents.value = "";
    const headline = Object.entries(figures).filter(([name]) => name !== "p50");
    echo.textContent = headline.map((pair) => pair.join(" ").replaceAll(" ", "\u00a0")).join(" · ");
    if (!answer.more) spoken.textContent = `${echo.textContent}. ${sentence}`;
    set(element, { "data-link": answer.link, "aria-busy": answer.more && "true" });
  }

  /** @param {{ text: string, fields?: Texts, report?: string }} found */
  function showOffer({ text, fields, report }) {
    const adopt = () => (form.put(fields ?? {}), ask(linkOfForm()));
    const whole = html("pre", { tabindex: 0 }, report);
    fill(
      set(offer, { hidden: false }),
      html("p", {}, unbroken(text)),
      fields && button("Use that request and limit", adopt),
      report &&
        html("details", { class: "cfs-more" }, html("summary", {}, "The report of size"), whole),
    );
  }

  /** Python works in short steps, and after each one a newer question takes over. */
  async function follow(/** @type {{ link: string }} */ question) {
    const { link } = question;
    let more = true;
    for (let step = 1; more && question === wanted; step++) {
      const next = await python.ask("play", { link, step });
      if (question !== wanted) return;
      show(next);
      onLink(next.link);
      more = next.more;
    }
    more = (answer.views[0].fields.target ?? "none") !== "none";
    while (more && question === wanted) {
      const found = await python.ask("size", { link });
      if (question === wanted) showOffer(found);
      more = found.more;
    }
  }

  /** @param {string} link */
  async function ask(link) {
    wanted = { link };
    setStale(true);
    set(element, { "aria-busy": "true" });
    if (isWorking) {
      impatience ||= setTimeout(python.stop, OBSOLETE_MS);
      return;
    }
    isWorking = true;
    for (let asked = {}; wanted && asked !== wanted;) {
      await follow((asked = wanted)).catch((error) => {
        if (asked !== wanted) return;
        setStale(true, messageOf(error));
        form.mark(error instanceof Refusal ? error.key : "", messageOf(error));
        set(element, { "aria-busy": false });
      });
      clearTimeout(impatience);
      impatience = 0;
    }
    isWorking = false;
  }

  /** Fill the form from a link. An answer that came with the page needs no Python. */
  function open(/** @type {string} */ link) {
    const pairs = [...new URLSearchParams(link.replace(/[.,;)]+$/, ""))]; // as at the end of a sentence
    const own = Object.fromEntries(pairs.filter(([key]) => !key.startsWith(PINNED)));
    form.put({ ...defaults, ...own });
    const other = pairs.flatMap(([key, text]) =>
      key in own ? [] : [[key.slice(PINNED.length), text]],
    );
    const differs = other.some(([key, text]) => text !== own[key]);
    pinned = differs ? Object.fromEntries(other) : other.length ? form.get() : undefined;
    const known = ready.find((each) => each.link === link);
    if (!known) return ask(link);
    wanted = undefined;
    setStale(true);
    show(known);
    if ((known.views[0].fields.target ?? "none") !== "none") ask(link);
  }

  incidents.addEventListener("change", () => {
    onLink(incidents.value);
    open(incidents.value);
  });
  form.element.addEventListener("focusin", host.warmUp, { once: true });
  form.element.prepend(echo);
  const toForm = button("Your numbers ↓", () => form.element.querySelector("input")?.focus(), {
    class: "cfs-to-form",
  });
  element.classList.add("cfs-playground");
  fill(
    element,
    html(
      "div",
      { class: "cfs-layout" },
      html("div", { class: "cfs-row cfs-incidents" }, incidents, toForm),
      html(
        "div",
        { class: "cfs-results" },
        html("div", { class: "cfs-notices" }, python.element, trouble),
        ...[shown.stage, shown.player, form.slider, shown.findings, offer],
        html("div", { class: "cfs-row" }, compare, ...copies.buttons),
        copies.output,
        shown.error,
        spoken,
      ),
      form.element,
    ),
  );
  open(answer.link);
  return { open };
}
