// The frame around every page: the theme's switch, the contents, and buttons that copy code.
import { button, part, set } from "../../cfs_model/course/web/dom.js";

const COPIED_MS = 2000;

/** A choice that agrees with the system's is not kept, so the page follows the system again. */
function switchTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
  const isSystems = matchMedia(`(prefers-color-scheme: ${dataset.theme})`).matches;
  localStorage.setItem("mode", isSystems ? "auto" : dataset.theme);
}

/** @param {HTMLElement} listing */
function addCopyButton(listing) {
  const copy = button("Copy", () => {
    navigator.clipboard.writeText(listing.innerText.trimEnd()).then(() => {
      copy.textContent = "Copied";
      setTimeout(() => (copy.textContent = "Copy"), COPIED_MS);
    });
  });
  if (navigator.clipboard) listing.after(set(copy, { class: "copy" }));
}

export function setUpLayout() {
  const contents = part(document, "#contents");
  part(document, "#theme").addEventListener("click", switchTheme);
  contents.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")) contents.togglePopover(false);
  });
  const here = contents.querySelector("a.current");
  if (here instanceof HTMLElement) contents.scrollTop = here.offsetTop - innerHeight / 4;
  const pasted = ":is(.highlight-bash, .highlight-yaml, .highlight-promql, .highlight-text) pre";
  for (const listing of document.querySelectorAll(pasted)) {
    addCopyButton(/** @type {HTMLElement} */ (listing));
  }
}
