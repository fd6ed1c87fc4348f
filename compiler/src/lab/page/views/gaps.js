// Gaps: what is missing, as a grid to type or paste into, and what else the build found.

import { get, post } from "../api.js";
import { button, counted, failure, fill, finding, h, notice, select, words } from "../dom.js";
import { linkTo, placed, remember } from "../place.js";
import { confirmWrite } from "../write.js";

/** @import { Context, Diagnostic } from "../types.js" */
/** @typedef {{id: string, name: string, field: string, written: string?, suggested: string?, why: string, file: string, line: number}} Gap */
/** @typedef {{gaps: Gap[], choices: Record<string, string[]>, findings: Diagnostic[], undoable: number}} Report */

const MOST_FINDINGS = 200;

/** What has been typed, which outlasts the view. @type {Map<string, string>} */
let typed = new Map();
/** What was typed before each paste or fill. @type {Map<string, string>[]} */
const earlier = [];

/** @param {{id: string?, field: string?}} gap */
const keyOf = ({ id, field }) => `${id} ${field}`;

/** @param {Context} context */
export async function gaps({ root, signal, onBuild }) {
  let last = "";
  const refresh = async () => {
    /** @type {Report} */
    const report = await get("gaps", {}, signal);
    if (JSON.stringify(report) === last) return;
    last = JSON.stringify(report);
    const order = { error: 0, warning: 1, note: 2 };
    const found = report.findings.toSorted((a, b) => order[a.severity] - order[b.severity]);
    const codes = [...new Set(found.map(({ code }) => code))];
    const groups = codes.map((code) => folded(found.filter((one) => one.code === code)));
    const findings = groups.length > 0 ? groups : h("p", "faint", "The last build found nothing else.");
    fill(root, sheet(report, refresh), h("aside", "wide", h("h2", {}, "Other findings"), findings));
  };
  onBuild(() => refresh().catch(failure));
  await refresh();
}

/** Findings of one code: the first, and the rest a click away. @param {Diagnostic[]} all */
function folded([first, ...rest]) {
  const unlisted = rest.length > MOST_FINDINGS && h("p", "faint", "seasonc check --all lists the others.");
  const more = h(
    "details",
    {},
    h("summary", "faint", `${rest.length} more like it`),
    rest.slice(0, MOST_FINDINGS).map(finding),
    unlisted,
  );
  return h("section", {}, h("h3", {}, words(first.code)), finding(first), rest.length > 0 && more);
}

/** @param {Report} report @param {() => Promise<void>} refresh */
function sheet({ gaps, choices, undoable }, refresh) {
  const column = h("div", "column");
  const message = h("span", { className: "grow", role: "status" });
  const fields = [...new Set(gaps.map(({ field }) => field))];
  const count = (/** @type {string} */ field) => gaps.filter((gap) => gap.field === field).length;
  const field = fields.find((field) => field === placed("field")) ?? fields.toSorted((a, b) => count(b) - count(a))[0];
  const shown = gaps.filter((gap) => gap.field === field);
  const inputs = shown.map((gap) =>
    h("input", {
      value: typed.get(keyOf(gap)) ?? "",
      placeholder: gap.suggested ?? "needed",
      list: "choices",
      "aria-label": `${words(field)} of ${gap.name}`,
    }),
  );
  let focused = 0;

  const filled = () => gaps.filter((gap) => typed.get(keyOf(gap))?.trim());
  const sync = () => {
    inputs.forEach((input, at) => (input.value = typed.get(keyOf(shown[at])) ?? ""));
    preview.disabled = filled().length === 0;
    undo.disabled = earlier.length === 0 && undoable === 0;
    fill(undo, earlier.length === 0 && undoable > 0 ? "Undo the last write" : "Undo");
    fill(message, h("span", "faint", `${filled().length} of ${counted(gaps.length, "gap")} filled in`));
  };
  /** Sets cells from one downwards, as one step to undo. @param {number} first @param {(string | null)[]} values */
  const setCells = (first, values) => {
    earlier.push(new Map(typed));
    shown.slice(first, first + values.length).forEach((gap, at) => typed.set(keyOf(gap), values[at] ?? ""));
    sync();
  };
  const fillDown = () =>
    setCells(
      focused,
      inputs.slice(focused).map((input) => input.value || inputs[focused].value),
    );
  const takeBack = async () => {
    if (earlier.length > 0) typed = earlier.pop() ?? typed;
    else return post("undo").then(refresh, (error) => fill(message, h("span", "error toned", error.message)));
    sync();
  };
  const write = async () => {
    const values = filled().map((gap) => ({
      id: gap.id,
      field: gap.field,
      value: typed.get(keyOf(gap))?.trim(),
      replaces: gap.written,
    }));
    const { isWritten, refusals } = await confirmWrite(`Write ${counted(values.length, "value")}`, "fix", { values });
    inputs.forEach((input, at) => {
      const refusal = refusals.find((refusal) => keyOf(refusal) === keyOf(shown[at]));
      Object.assign(input, { ariaInvalid: String(Boolean(refusal)), title: refusal?.message ?? "" });
    });
    if (!isWritten) return;
    typed = new Map();
    earlier.length = 0;
    await refresh();
  };
  const preview = button("Preview…", write, { className: "primary" });
  const undo = button("Undo", takeBack);

  inputs.forEach((input, at) => {
    input.onfocus = () => (focused = at);
    input.oninput = () => {
      typed.set(keyOf(shown[at]), input.value);
      sync();
    };
    input.onpaste = (event) => {
      const rows = (event.clipboardData?.getData("text") ?? "").replace(/(\r\n?|\n)$/, "").split(/\r\n?|\n/);
      if (rows.length < 2 && !rows[0].includes("\t")) return;
      event.preventDefault();
      if (rows.some((row) => row.includes("\t")))
        fill(message, h("span", "error toned", "That has several columns. Copy only the values."));
      else if (at + rows.length > shown.length)
        fill(
          message,
          h("span", "error toned", `That has ${rows.length} rows, and there is room for ${shown.length - at}.`),
        );
      else
        setCells(
          at,
          rows.map((row) => row.trim()),
        );
    };
    input.onkeydown = (event) => {
      const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) inputs[at + step]?.select();
      else if (event.key === "d" && (event.ctrlKey || event.metaKey)) fillDown();
      else return;
      event.preventDefault();
    };
  });
  sync();
  if (gaps.length === 0)
    return fill(
      column,
      h("div", "row", h("span", "grow"), undo),
      notice("No gaps", "Every value that a build needs has been written down."),
    );

  const choose = (/** @type {string} */ field) => {
    remember({ field });
    column.replaceWith(sheet({ gaps, choices, undoable, findings: [] }, refresh));
  };
  const picker = select(
    "Field",
    fields.map((field) => ({ value: field, text: `${words(field)} (${count(field)})` })),
    field,
    choose,
  );
  const suggest = button("Take suggestions", () =>
    setCells(
      0,
      shown.map((gap, at) => inputs[at].value || gap.suggested),
    ),
  );
  const row = (/** @type {Gap} */ gap, /** @type {number} */ at) =>
    h(
      "tr",
      {},
      h("td", {}, h("a", { href: linkTo(gap.id), tabIndex: -1 }, gap.name)),
      h("td", {}, inputs[at]),
      h("td", "faint", gap.why),
      h("td", "faint", h("code", {}, `${gap.file}:${gap.line}`)),
    );
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      ["Name", "Value", "Why that suggestion", "Goes to"].map((heading) => h("th", {}, heading)),
    ),
  );
  return fill(
    column,
    h(
      "div",
      "row",
      picker,
      message,
      button("Fill down", fillDown, { title: "Copies the cell into the empty ones below it (Ctrl-D)" }),
      suggest,
      undo,
      preview,
    ),
    h("div", "scroll", h("table", "grid", head, h("tbody", {}, shown.map(row)))),
    h(
      "datalist",
      { id: "choices" },
      (choices[field] ?? []).map((value) => h("option", { value })),
    ),
  );
}
