// Forms made from JSON Schemas. A control changes its document in place.

import { button, fill, h, select, words } from "../dom.js";

/** @typedef {Record<string, any>} Schema */

/**
 * @typedef {object} Form
 * @property {Schema} root
 * @property {Record<string, {id: string, name?: string, definition?: string}[]>} tokens
 * @property {() => void} changed
 * @property {Record<string, (slot: Slot) => Node>} own Controls for the definitions of those names.
 * @property {Set<string>} opened The pointers of the sections that are open.
 */

/** A place in a document. @typedef {{pointer: string, label: string, get: () => any, set: (value: any) => void}} Slot */

/** What matters most comes first. A schema keeps its keys in the order of the alphabet. */
const ORDER =
  "id name displayName description kind priority placement side latitudeBand pattern min max exactly coast orogens cratons basins rainfall surface counts globe".split(
    " ",
  );
const HIDDEN = ["$schema", "schemaVersion", "intents"];

/** @param {string} key */
function labelOf(key) {
  const label = words(key).replace(/ (km|m|deg)$/, (_, unit) => `, ${unit === "deg" ? "°" : unit}`);
  return label[0].toUpperCase() + label.slice(1);
}

/** Follows references, and looks past "or null". @param {Schema} schema @param {Form} form @returns {Schema} */
function resolved(schema, form) {
  const { $ref, anyOf, ...own } = schema;
  const name = $ref?.split("/").pop();
  const inner = name
    ? { ...form.root.$defs[name], name }
    : anyOf?.find((/** @type {Schema} */ one) => one.type !== "null");
  const merged = inner ? { ...resolved(inner, form), ...own } : own;
  return { ...merged, type: [merged.type].flat()[0] };
}

/** @param {Schema} schema @param {Form} form */
function choicesOf(schema, form) {
  if (schema["x-tokens"])
    return (form.tokens[schema["x-tokens"]] ?? []).map(({ id, name, definition }) => ({
      value: id,
      text: name ?? words(id),
      title: definition,
    }));
  const options = schema.oneOf ?? schema.enum?.filter(Boolean).map((/** @type {string} */ value) => ({ const: value }));
  return options?.map((/** @type {Schema} */ one) => ({
    value: one.const,
    text: words(one.const),
    title: one.description,
  }));
}

/** A value that the schema allows. @param {Schema} given @param {Form} form @returns {any} */
export function blank(given, form) {
  const schema = resolved(given, form);
  if (schema.type === "object")
    return Object.fromEntries(
      (schema.required ?? []).map((/** @type {string} */ key) => [key, blank(schema.properties[key], form)]),
    );
  if (schema.type === "number")
    return Number((schema.minimum + (schema.maximum - schema.minimum) * 0.2).toPrecision(1));
  return choicesOf(schema, form)?.[0]?.value ?? "";
}

/** A slot inside another, whose object is made when first needed and dropped when empty. @param {Slot} outer @param {string} key @returns {Slot} */
function inside(outer, key) {
  const set = (/** @type {any} */ value) => {
    const object = outer.get() ?? {};
    if (value === undefined) delete object[key];
    else object[key] = value;
    outer.set(Object.keys(object).length > 0 ? object : undefined);
  };
  return { pointer: `${outer.pointer}/${key}`, label: labelOf(key), get: () => outer.get()?.[key], set };
}

/** The controls of an object's fields. @param {Schema} given @param {Slot} slot @param {Form} form @returns {HTMLElement[]} */
export function fields(given, slot, form) {
  const schema = resolved(given, form);
  const rank = (/** @type {string} */ key) =>
    ORDER.includes(key) ? ORDER.indexOf(key) : schema.required?.includes(key) ? 50 : 99;
  const keys = Object.keys(schema.properties)
    .filter((key) => !HIDDEN.includes(key))
    .sort((a, b) => rank(a) - rank(b));
  const all = keys.map((key) =>
    field(resolved(schema.properties[key], form), inside(slot, key), schema.required?.includes(key), form),
  );
  return [...all.filter((one) => one.tagName !== "DETAILS"), ...all.filter((one) => one.tagName === "DETAILS")];
}

/** @param {Schema} schema @param {Slot} slot @param {boolean} isRequired @param {Form} form */
function field(schema, slot, isRequired, form) {
  const marks = { title: schema.description, "data-pointer": slot.pointer };
  const isList = schema.type === "array" && !schema.maxItems;
  if (!form.own[schema.name] && (schema.type === "object" || isList)) {
    const section = h(
      "details",
      { "data-pointer": slot.pointer, open: form.opened.has(slot.pointer) },
      h("summary", { title: schema.description }, slot.label),
    );
    section.ontoggle = () => form.opened[section.open ? "add" : "delete"](slot.pointer);
    section.append(...(isList ? [list(schema.items, slot, form)] : fields(schema, slot, form)));
    return section;
  }
  return h(
    "div",
    { className: "field", ...marks },
    h("span", {}, slot.label),
    form.own[schema.name]?.(slot) ?? control(schema, slot, isRequired, form),
  );
}

/** @param {Schema} schema @param {Slot} slot @param {boolean} isRequired @param {Form} form @returns {Node} */
function control(schema, slot, isRequired, form) {
  const set = (/** @type {any} */ value) => {
    slot.set(value);
    form.changed();
  };
  const choices = choicesOf(schema, form);
  if (choices) {
    const unset = isRequired
      ? []
      : [{ value: "", text: schema.default ? `${words(schema.default)} (default)` : "not set" }];
    const unknown =
      slot.get() && !choices.some((/** @type {Schema} */ one) => one.value === slot.get())
        ? [{ value: slot.get(), text: slot.get() }]
        : [];
    return select(slot.label, [...unset, ...choices, ...unknown], slot.get() ?? "", (value) => set(value || undefined));
  }
  if (schema.type === "array") {
    const end = (/** @type {number} */ at) => ({
      ...slot,
      label: `${slot.label} ${at + 1}`,
      get: () => slot.get()?.[at],
      set: (/** @type {number} */ value) => slot.set((slot.get() ?? [0, 0]).with(at, value)),
    });
    return h("div", "row", numberInput(schema.items, end(0), form), "to", numberInput(schema.items, end(1), form));
  }
  if (schema.type === "number" || schema.type === "integer") return slider(schema, slot, form);
  const isFlag = schema.type === "boolean";
  const input = h("input", {
    type: isFlag ? "checkbox" : "text",
    "aria-label": slot.label,
    ...(isFlag ? { checked: Boolean(slot.get()) } : { value: slot.get() ?? "" }),
  });
  input.oninput = () => set((isFlag ? input.checked : input.value) || undefined);
  return input;
}

/** @param {Schema} schema @param {Slot} slot @param {Form} form */
export function numberInput({ minimum, maximum, type, default: usual }, slot, form) {
  const step = type === "integer" || maximum > 2 ? 1 : 0.05;
  const input = h("input", {
    type: "number",
    min: minimum,
    max: maximum,
    step,
    value: slot.get() ?? "",
    placeholder: usual ?? "",
    "aria-label": slot.label,
  });
  input.addEventListener("input", () => {
    slot.set(input.value === "" ? undefined : input.valueAsNumber);
    form.changed();
  });
  return input;
}

/** A number, with a slider where its range is small enough for one. @param {Schema} schema @param {Slot} slot @param {Form} form */
function slider(schema, slot, form) {
  const input = numberInput(schema, slot, form);
  if (schema.maximum > 24) return input;
  const range = h("input", {
    type: "range",
    min: input.min,
    max: input.max,
    step: input.step,
    value: input.value || input.placeholder || input.min,
    tabIndex: -1,
    "aria-hidden": true,
  });
  range.oninput = () => Object.assign(input, { value: range.value }).dispatchEvent(new Event("input"));
  input.addEventListener("input", () => (range.value = input.value));
  return h("div", "row", input, range);
}

/** @param {Schema} item @param {Slot} slot @param {Form} form @param {(all: any[]) => any} [make] */
export function list(item, slot, form, make = () => blank(item, form)) {
  const element = h("div");
  const replace = (/** @type {any[]} */ all) => {
    slot.set(all);
    draw();
    form.changed();
  };
  const draw = () => {
    const all = slot.get() ?? [];
    const entry = (/** @type {any} */ value, /** @type {number} */ at) => {
      const own = { pointer: `${slot.pointer}/${at}`, label: slot.label, get: () => value, set: () => {} };
      const raise = at > 0 && button("Move up", () => replace(all.with(at, all[at - 1]).with(at - 1, value)));
      const actions = h(
        "div",
        "row",
        h("span", "grow"),
        raise,
        button("Remove", () => replace(all.toSpliced(at, 1))),
      );
      return h("div", { className: "item", "data-pointer": own.pointer }, fields(item, own, form), actions);
    };
    fill(
      element,
      all.map(entry),
      h(
        "p",
        {},
        button(`Add ${words(resolved(item, form).name)}`, () => replace([...all, make(all)])),
      ),
    );
  };
  draw();
  return element;
}

/**
 * Shows each fault beside the control that its pointer names, or the nearest above it.
 * @param {HTMLElement} root
 * @param {import("../types.js").Diagnostic[]} faults
 */
export function showFaults(root, faults) {
  root.querySelectorAll(".fault").forEach((old) => old.remove());
  root.querySelectorAll("[aria-invalid]").forEach((old) => old.removeAttribute("aria-invalid"));
  const all = [...root.querySelectorAll("[data-pointer]")];
  for (const { field, message, hint } of faults) {
    const owner = all.findLast((element) => `${field}/`.startsWith(`${element.getAttribute("data-pointer")}/`));
    const note = h("div", { className: "fault", role: "alert" }, hint ? `${message}: ${hint}` : message);
    if (owner) owner.append(note);
    else root.prepend(note);
    if (owner?.matches(".field"))
      owner.querySelectorAll("input, select").forEach((input) => (input.ariaInvalid = "true"));
    for (let section = note.closest("details"); section; section = section.parentElement?.closest("details") ?? null)
      section.open = true;
  }
}
