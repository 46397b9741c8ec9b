// The playground's fields. Python reads what is typed; this only knows which fields to show.
import { slider } from "../../web/controls.js";
import { html, set, uniqueId, VERBATIM } from "../../web/dom.js";

/**
 * @typedef {Record<string, string>} Texts
 *
 * @typedef {object} Field As in setting.py.
 * @property {string} key
 * @property {string} group
 * @property {string} label
 * @property {string} periodic_label
 * @property {string} default
 * @property {string} empty
 * @property {string[]} loads
 * @property {string} needs
 * @property {Texts} choices
 */

const LIMITS = [50, 100, 150, 200, 250, 300, 400, 500, 600, 700, 750, 800, 900]
  .map((millicores) => `${millicores}m`)
  .concat(["1", "1250m", "1500m", "2", "3", "4", "6", "8", "12", "16", "24", "32", "48", "none"]);

/** @param {Field} field */
function control(field) {
  const options = Object.entries(field.choices).map(([value, t]) => html("option", { value }, t));
  const input = options.length
    ? html("select", {}, ...options)
    : html("input", { type: "text", maxlength: 40, placeholder: field.empty, ...VERBATIM });
  const name = html("span");
  const wide = options.length ? " cfs-whole" : "";
  const element = html(
    "label",
    { class: `cfs-field${wide}` },
    name,
    set(input, { name: field.key }),
  );
  return { field, input, name, element };
}

/** @param {Field[]} fields @param {() => void} onChange */
export function settingForm(fields, onChange) {
  const controls = fields.map(control);
  const byKey = new Map(controls.map((each) => [each.field.key, each]));
  const valueOf = (/** @type {string} */ key) => byKey.get(key)?.input.value ?? "";
  const mistake = html("p", { class: "cfs-mistake cfs-whole", id: uniqueId(), role: "alert" });
  const groups = [...new Set(fields.map((field) => field.group))].map((group) => {
    const members = controls.filter(({ field }) => field.group === group);
    return html("fieldset", {}, html("legend", {}, group), ...members.map((m) => m.element));
  });
  const element = html("form", { class: "cfs-form", "aria-label": "Your numbers" }, ...groups);

  const limits = slider({ name: "slider", label: "Slide the limit", texts: LIMITS }, (place) => {
    put({ limit: LIMITS[place] });
    limits.show(place);
    onChange();
  });

  function arrange() {
    const load = valueOf("load");
    for (const { field, name, element } of controls) {
      const applies = field.key === "load" || field.loads.includes(load);
      element.hidden = !applies || (field.needs !== "" && !/[1-9]/.test(valueOf(field.needs)));
      name.textContent = (load === "periodic" && field.periodic_label) || field.label;
    }
    for (const group of groups) group.hidden = !group.querySelector("label:not([hidden])");
  }

  /** @param {string} limit As Python spells it. */
  function showLimit(limit) {
    const cpus = (/** @type {string} */ text) => parseFloat(text) / (text.endsWith("m") ? 1000 : 1);
    const place = LIMITS.findIndex((each) => each === "none" || cpus(each) >= cpus(limit));
    limits.show(place, limit);
  }

  /** @param {Texts} texts */
  function put(texts) {
    for (const { field, input } of controls) {
      const text = texts[field.key];
      if (text === undefined) continue;
      if (input instanceof HTMLSelectElement) {
        // A link may spell a choice in another way, which stands until Python has read it.
        input.options[Object.keys(field.choices).length]?.remove();
        if (!Object.hasOwn(field.choices, text)) input.add(new Option(text, text));
      }
      input.value = text === field.empty ? "" : text;
    }
    arrange();
  }

  /** @returns {Texts} */
  function get() {
    const shown = controls.filter(({ element }) => !element.hidden);
    return Object.fromEntries(
      shown.map(({ field, input }) => [field.key, input.value || field.empty]),
    );
  }

  /** Point to the field that Python refused, or to none. */
  function mark(key = "", message = "") {
    for (const { field, input } of controls) {
      const wrong = field.key === key;
      set(input, { "aria-invalid": wrong && "true", "aria-describedby": wrong && mistake.id });
    }
    mistake.remove();
    mistake.textContent = message;
    byKey.get(key)?.element.parentElement?.append(mistake);
  }

  element.addEventListener("submit", (event) => event.preventDefault());
  element.addEventListener("input", () => {
    arrange();
    onChange();
  });
  return { element, slider: limits.element, get, put, mark, showLimit };
}
