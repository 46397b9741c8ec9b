// A report, as text. Each line is a block of its own, so that it wraps under its own indentation.
import { copyButtons } from "./copies.js";
import { html } from "./dom.js";

/** @param {string} text @param {Record<string, string>} links Addresses from `root`, by words. */
export function reportOf(text, links = {}, root = "") {
  const lines = text.split("\n").flatMap((line) => {
    const element = html("span", {}, line);
    const linked = Object.keys(links)
      .sort((a, b) => b.length - a.length)
      .find((words) => line.includes(words));
    if (linked) {
      const [link, at] = [html("a", { href: root + links[linked] }, linked), line.indexOf(linked)];
      element.replaceChildren(line.slice(0, at), link, line.slice(at + linked.length));
    }
    const indent = /^ *(\[.\] |- |\d+\. |\S{1,10} {2,})?/.exec(line)?.[0].length;
    element.style.cssText = `padding-left: ${indent}ch; text-indent: -${indent}ch`;
    element.classList.toggle("is-met", line.startsWith("[x] "));
    element.classList.toggle("is-unmet", line.startsWith("[ ] "));
    const cells = line.trim().split(/ {2,}/).length;
    element.classList.toggle("is-row", cells > 4 || (cells > 2 && line.length < 60));
    return [element, "\n"];
  });
  const report = html("pre", { class: "cfs-report", tabindex: 0 }, ...lines);
  const yaml = text.split("\n\n").find((part) => /^resources:$/m.test(part));
  if (!yaml) return report;
  const { buttons, output } = copyButtons({ "Copy the YAML": () => `${yaml}\n` });
  return html("div", {}, report, html("div", { class: "cfs-row" }, ...buttons), output);
}
