// A review: incidents, each with a cause and a fix to choose. sets.py draws them.
import { asker } from "../../web/asking.js";
import { button, fill, html, uniqueId } from "../../web/dom.js";
import { messageOf } from "../../web/host.js";
/** @import { Host } from "../../web/host.js" */

/**
 * @typedef {{ story: string, exhibits: [string, string][], fixes: string[], fix: number,
 *   why: string, cause: string, chapter: string }} Incident
 * @typedef {{ causes: [string, string][], incidents: Incident[] }} Review
 * @typedef {{ cause: string, fix: number }} Answer
 */

/**
 * @param {Incident} incident @param {Review["causes"]} causes @param {string} root
 * @param {Answer | undefined} kept @param {(answer: Answer) => void} onAnswer
 */
function formFor(incident, causes, root, kept, onAnswer) {
  const options = causes.map(([words, value]) => html("option", { value }, words));
  const cause = html(
    "select",
    { required: true },
    html("option", { value: "" }, "Choose…"),
    ...options,
  );
  const name = uniqueId();
  const fixes = incident.fixes.map(() => html("input", { type: "radio", name, required: true }));
  const reply = html("div", { role: "status" });
  const check = html("button", { class: "cfs-main" }, "Check");

  /** Only the first answer counts, so the form is then locked. @param {Answer} answer */
  function show(answer) {
    cause.value = answer.cause;
    fixes.forEach((input, place) => (input.checked = place === answer.fix));
    for (const each of [cause, ...fixes]) each.disabled = true;
    check.hidden = true;
    const [words] = causes.find(([, id]) => id === incident.cause) ?? [];
    const chapter = `chapter ${parseInt(incident.chapter)}`;
    fill(
      reply,
      html(
        "p",
        {},
        html(
          "b",
          {},
          answer.cause === incident.cause ? "✓ The cause is right." : `✗ The cause: ${words}.`,
        ),
        ` ${incident.why}`,
      ),
      html(
        "p",
        {},
        html(
          "b",
          {},
          answer.fix === incident.fix
            ? "✓ The fix works."
            : `✗ In the model, your fix is not enough. This one works: ${incident.fixes[incident.fix]}`,
        ),
        " See ",
        root ? html("a", { href: `${root}notebooks/${incident.chapter}.html` }, chapter) : chapter,
        ".",
      ),
    );
  }

  const labels = fixes.map((input, place) =>
    html("label", { class: "cfs-check" }, input, incident.fixes[place]),
  );
  const form = html(
    "form",
    { autocomplete: "off" },
    ...incident.exhibits.flatMap(([title, text]) => [
      html("p", { class: "cfs-note" }, title),
      html("pre", { tabindex: 0 }, text),
    ]),
    html("label", { class: "cfs-field" }, html("b", {}, "What is the cause?"), cause),
    html("fieldset", {}, html("legend", {}, "Which change fixes it?"), ...labels),
    html("div", { class: "cfs-row" }, check),
    reply,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const answer = { cause: cause.value, fix: fixes.findIndex((input) => input.checked) };
    show(answer);
    onAnswer(answer);
  });
  if (kept) show(kept);
  return form;
}

/** @param {HTMLElement} element @param {{ key: string, through: number, first: Review }} start @param {Host} host */
export function review(element, { key, through, first }, host) {
  const python = asker(host);
  const [list, score] = [html("div"), html("p", { class: "cfs-heading", role: "status" })];

  /** @param {number} seed */
  async function open(seed) {
    /** @type {Review | undefined} */
    const set = seed
      ? await python
          .ask("review", { through, seed })
          .catch((e) => void (score.textContent = messageOf(e)))
      : first;
    if (!set) return;
    const answers = () =>
      /** @type {Record<string, Answer>} */ (host.store.get(`${key}/${seed}`) ?? {});
    const count = () => {
      const right = set.incidents.filter(
        ({ cause, fix }) => answers()[cause]?.cause === cause && answers()[cause].fix === fix,
      );
      const answered = Object.keys(answers()).length;
      score.textContent = answered
        ? `Set ${seed + 1}: you have answered ${answered} of ${set.incidents.length} incidents, and found both the cause and the fix in ${right.length}.`
        : `Set ${seed + 1}: you have not answered any incident yet.`;
    };
    const cards = set.incidents.map((each, place) => {
      const save = (/** @type {Answer} */ answer) => (
        host.store.set(`${key}/${seed}`, { ...answers(), [each.cause]: answer }),
        count()
      );
      const story = html("p", {}, html("b", {}, `Incident ${place + 1}. `), each.story);
      return html(
        "div",
        { class: "cfs-card cfs-incident" },
        story,
        formFor(each, set.causes, host.root, answers()[each.cause], save),
      );
    });
    fill(list, ...cards);
    count();
    return true;
  }

  const current = () => Number(host.store.get(`${key}/seed`)) || 0;
  async function another() {
    if (!(await open(current() + 1))) return;
    host.store.set(`${key}/seed`, current() + 1);
    list.scrollIntoView();
  }

  element.className = "cfs";
  fill(
    element,
    list,
    score,
    html("div", { class: "cfs-row" }, button("Another set of incidents", another)),
    python.element,
  );
  host.store.watch(() => open(current()), key);
}
