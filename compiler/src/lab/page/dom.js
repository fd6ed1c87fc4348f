// Making elements. Text only ever becomes text nodes, so no author's words are taken for markup.

import { Refusal } from "./api.js";

/** @import { Diagnostic, Request } from "./types.js" */
/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Child | Child[] | Child[][]} Children */

/**
 * An element. A key with a hyphen is an attribute, and any other a property.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, unknown>} [properties] Or its class alone.
 * @param {...Children} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  const entries = typeof properties === "string" ? { className: properties } : properties;
  for (const [key, value] of Object.entries(entries)) {
    if (value === undefined || value === null) continue;
    if (key.includes("-") || key === "list" || key === "role") element.setAttribute(key, String(value));
    else Object.assign(element, { [key]: value });
  }
  return fill(element, ...children);
}

/** @template {Element} Parent @param {Parent} parent @param {...Children} children */
export function fill(parent, ...children) {
  const shown = children.flat(2).filter((child) => child || child === 0);
  parent.replaceChildren(...shown.map((child) => (child instanceof Node ? child : String(child))));
  return parent;
}

/** @param {string} text @param {() => unknown} onclick @param {Record<string, unknown>} [more] */
export function button(text, onclick, more = {}) {
  return h("button", { type: "button", onclick, ...more }, text);
}

/** A button that stays down. @param {string} text @param {boolean} isOn @param {(isOn: boolean) => void} onChange */
export function toggle(text, isOn, onChange) {
  const element = button(text, () => {
    element.ariaPressed = String(element.ariaPressed !== "true");
    onChange(element.ariaPressed === "true");
  });
  element.ariaPressed = String(isOn);
  return element;
}

/**
 * @param {string} label
 * @param {{value: string, text: string, title?: string}[]} options
 * @param {string} chosen
 * @param {(value: string) => void} onChange
 */
export function select(label, options, chosen, onChange) {
  const choices = options.map(({ value, text, title }) =>
    h("option", { value, title, selected: value === chosen }, text),
  );
  const element = h("select", { "aria-label": label }, choices);
  element.onchange = () => onChange(element.value);
  return element;
}

/** Rows of a heading and a value. Those without a value are left out. @param {[string, Children][]} rows */
export function facts(rows) {
  const known = rows.filter(([, value]) => value || value === 0);
  return h(
    "table",
    {},
    known.map(([name, value]) => h("tr", {}, h("th", {}, name), h("td", {}, value))),
  );
}

/** @param {string} title @param {...Children} text */
export function notice(title, ...text) {
  return h("div", "notice", title && h("h2", {}, title), h("p", {}, ...text));
}

/** @param {Diagnostic} found */
export function finding(found) {
  const place = found.file && `${found.file}:${found.line}`;
  return h("div", `finding ${found.severity}`, found.message, h("small", {}, found.hint), h("small", {}, place));
}

/** What went wrong, unless the view was only left. @param {unknown} error */
export function failure(error) {
  if (error instanceof DOMException && error.name === "AbortError") return null;
  const hint = error instanceof Refusal ? error.diagnostic.hint : "Is seasonc lab still running?";
  const message = error instanceof Error ? error.message : String(error);
  return h("div", { className: "notice error", role: "alert" }, h("p", "toned", message), h("p", {}, hint));
}

/**
 * Fills an element with what is being fetched. Only the latest call shows its result.
 * @param {HTMLElement} element
 * @param {() => Promise<Children>} make
 */
export async function load(element, make) {
  const turn = String(Number(element.dataset.turn ?? 0) + 1);
  element.dataset.turn = turn;
  const slow = setTimeout(() => element.dataset.turn === turn && fill(element, notice("", "Loading…")), 250);
  const content = await make().catch(failure);
  clearTimeout(slow);
  if (element.dataset.turn === turn) fill(element, content);
}

/** @param {number} value @param {number} [digits] */
export function number(value, digits = 0) {
  return value.toLocaleString("en", { maximumFractionDigits: digits });
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A token or a key as words. @param {string} token */
export function words(token) {
  return token.replace(/(?<=[a-z])(?=[A-Z])|[-_]/g, " ").toLowerCase();
}

/** @param {Request} request */
export function toneOf({ state, priority }) {
  return state === "satisfied" ? "good" : { hard: "error", soft: "warning", suggest: "note" }[priority];
}

/** @param {Request[]} requests */
export function satisfaction(requests) {
  const row = (/** @type {Request} */ request) => {
    const state = h(
      "span",
      `pill ${toneOf(request)}`,
      request.state === "partly" ? `${request.score_percent}%` : request.state,
    );
    const reasons = request.reasons.split("\n").map((reason) => h("small", {}, reason));
    return h("tr", {}, h("td", {}, request.request_id, reasons), h("th", {}, state));
  };
  return h("table", {}, requests.map(row));
}
