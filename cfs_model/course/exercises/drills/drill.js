// Brings a drill to life. Its first problems came with the page, and Python poses the rest.
// A problem's index says which seed it has, and saved work goes by that. Its place says when it
// comes: first the drill's opening, and then every other index in turn.
import { asker } from "../../web/asking.js";
import { button, fill, html, set, unbroken, VERBATIM } from "../../web/dom.js";
import { messageOf } from "../../web/host.js";
import { choiceIn, markAnswer } from "./marking.js";
/** @import { Host } from "../../web/host.js" */
/** @import { Problem, Rules } from "./marking.js" */

const SAVED_BY_INDEX = 6; // a later problem is saved whole, so that a reload needs no Python
const MOST_REPEATS = 20; // that are skipped. A drill may have only a few different problems
const NOT_COUNTED =
  "To count as solved, a problem must be new to you, with no look at its solution and no wrong choice. Try another problem.";

/** @param {number[]} opening @param {number} index */
function placeOf(opening, index) {
  if (opening.includes(index)) return opening.indexOf(index);
  return index + opening.filter((each) => each > index || each < 0).length;
}

/** @param {number[]} opening @param {number} index */
function indexAfter(opening, index) {
  const place = placeOf(opening, index) + 1;
  if (place < opening.length) return opening[place];
  let next = opening.includes(index) ? 0 : index + 1;
  while (opening.includes(next)) next += 1;
  return next;
}

/** @param {Rules} rules @param {(typed: string) => void} onEdit */
function answerBox(rules, onEdit) {
  const input = html("input", { type: "text", name: "typed", enterkeyhint: "go", ...VERBATIM });
  input.addEventListener("input", () => onEdit(input.value));
  const field = html("label", { class: "cfs-field" }, html("span", {}, "Your answer"), input);
  const check = html("button", { class: "cfs-main" }, "Check");
  const row = html("div", { class: "cfs-row drill-answer" }, field, check);
  const element = html("div", {}, row, html("p", { class: "cfs-note" }, rules.prompt));
  return { element, show: (/** @type {string} */ typed) => (input.value = typed) };
}

/** @param {Rules} rules @param {(word: string) => void} onChoice */
function answerButtons(rules, onChoice) {
  const buttons = rules.choices.map(([word, label]) =>
    button(label, () => onChoice(word), { value: word }),
  );
  const group = { class: "drill-choices", role: "group", "aria-label": "Your answer" };
  const note = html("p", { class: "cfs-note" });

  /** Saved work may hold any text. @param {string} typed */
  function show(typed) {
    const choice = choiceIn(rules, typed);
    for (const each of buttons) set(each, { "aria-pressed": String(each.value === choice) });
    note.textContent = typed && !choice ? `You typed: ${typed}` : "";
  }

  return { element: html("div", {}, html("div", group, ...buttons), note), show };
}

/**
 * @param {HTMLElement} form
 * @param {{drill: string, title: string, seed: number, key: string, rules: Rules,
 *   opening: number[], problems: Record<number, Problem>}} start As display/drills.py writes it.
 * @param {Host} host
 */
export function setUpDrill(form, { drill, title, seed, key, rules, opening, problems }, host) {
  const question = html("p", { class: "drill-question" });
  const tally = html("span", { class: "drill-tally" });
  const reply = html("p", { class: "drill-reply", role: "status" });
  const aid = html("p", { class: "drill-aid", "aria-live": "polite" });
  const answer = rules.choices.length ? answerButtons(rules, choose) : answerBox(rules, edit);
  const python = asker(host);
  let [index, problem, typed] = [opening[0], problems[opening[0]], ""];
  /** @type {number[]} */
  let solved = [];
  /** @type {Record<number, string>} What was typed for each of those, so that it can be marked. */
  let answers = {};
  /** @type {number[]} Those whose answer was given away before they were solved. */
  let spoiled = [];

  function say(text = "", isRight = false) {
    reply.textContent = text;
    form.classList.toggle("is-right", isRight);
  }

  function count() {
    const tick = solved.includes(index) ? " ✓" : "";
    const total = solved.length ? `, ${solved.length} solved` : "";
    tally.textContent = `Problem ${placeOf(opening, index) + 1}${tick}${total}`;
  }

  function pose() {
    // A saved question may end with the prompt.
    question.textContent = unbroken(problem.question.replace(rules.prompt, ""));
    aid.textContent = "";
    answer.show(typed);
    say();
    count();
  }

  function save() {
    const later = index >= SAVED_BY_INDEX && { problem: { ...problem, ...rules } };
    host.store.set(key, { index, solved, answers, spoiled, typed, ...later });
  }

  function restore() {
    const kept = host.store.get(key);
    const isWhole = Array.isArray(kept?.problem?.replies) && kept.problem.question?.replace;
    const found =
      Number.isInteger(kept?.index) && (problems[kept.index] ?? (isWhole && kept.problem));
    [index, problem] = found ? [kept.index, found] : [opening[0], problems[opening[0]]];
    solved = Array.isArray(kept?.solved) ? kept.solved : [];
    answers = { ...kept?.answers };
    spoiled = Array.isArray(kept?.spoiled) ? kept.spoiled : [];
    typed = String((found && kept.typed) || "");
    pose();
  }

  /** @param {string} text */
  function edit(text) {
    typed = text;
    say();
    save();
  }

  /** @param {string} word */
  function choose(word) {
    answer.show((typed = word));
    check();
  }

  function check() {
    const text = markAnswer(rules, problem, typed);
    const isRight = text === problem.replies[0][1];
    if (!isRight && rules.choices.length) spoil();
    const counts = isRight && !spoiled.includes(index);
    if (counts && !solved.includes(index)) solved.push(index);
    if (counts) answers[index] = typed;
    say(isRight && !counts ? `${text} ${NOT_COUNTED}` : text, isRight);
    count();
    save();
  }

  function spoil() {
    if (!solved.includes(index) && !spoiled.includes(index)) spoiled.push(index);
  }

  function showSolution() {
    aid.textContent = unbroken(problem.working);
    spoil();
    save();
  }

  /** A problem that the learner has had before does not count again. @param {number} next */
  async function fetch(next) {
    const earlier = [...solved, ...spoiled].filter((each) => each !== next);
    const found = problems[next];
    if (found)
      return {
        ...found,
        isRepeat: earlier.some((each) => problems[each]?.question === found.question),
      };
    return python.ask("problem", {
      name: drill,
      seed: seed + next,
      earlier: earlier.map((each) => seed + each),
    });
  }

  async function another() {
    let [next, found] = [index, { ...problem, isRepeat: true }];
    try {
      for (let tries = 0; tries < MOST_REPEATS && found.isRepeat; tries++) {
        do next = indexAfter(opening, next);
        while (solved.includes(next));
        found = await fetch(next);
      }
    } catch (error) {
      return say(messageOf(error));
    }
    [index, problem, typed] = [next, found, ""];
    if (found.isRepeat) spoil();
    pose();
    save();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check();
  });
  const tools = html(
    "div",
    { class: "drill-tools" },
    button("Hint", () => (aid.textContent = unbroken(rules.hint))),
    button("Show solution", showSolution),
    button("Another problem", another, { class: "drill-next" }),
  );
  const head = html("div", { class: "drill-head" }, html("b", {}, title), tally);
  fill(form, head, question, answer.element, reply, tools, aid, python.element);
  host.store.watch(restore, key);
}
