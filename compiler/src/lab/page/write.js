// Every write is shown first. It is then made only if the files are still as they were shown.

import { post } from "./api.js";
import { button, counted, failure, fill, finding, h } from "./dom.js";

/** @import { Diagnostic } from "./types.js" */
/** @typedef {{refusals: Diagnostic[], changes: {file: string}[], diff: string, stamps: object}} Preview */

/** @param {string} diff */
function coloured(diff) {
  const tone = (/** @type {string} */ line) =>
    /^(\+\+\+|---|@@)/.test(line) ? "note" : { "+": "good", "-": "error" }[line[0]];
  const lines = diff
    .trimEnd()
    .split(/\r?\n/)
    .filter((line) => !/^(---|@@)/.test(line));
  return h(
    "pre",
    {},
    lines.map((line) => h("span", tone(line) ?? "", line.replace(/^\+\+\+ /, ""))),
  );
}

/**
 * Asks before a call that writes, and tells whether it wrote, or else what was refused.
 * @param {string} title
 * @param {string} call
 * @param {object} input
 * @returns {Promise<{isWritten: boolean, refusals: Diagnostic[]}>}
 */
export async function confirmWrite(title, call, input) {
  const [body, actions] = [h("div"), h("div", "row spaced")];
  const dialog = document.body.appendChild(h("dialog", { "aria-label": title }, h("h2", {}, title), body, actions));
  const outcome = { isWritten: false, refusals: /** @type {Diagnostic[]} */ ([]) };
  const close = () => dialog.close();
  const stop = (/** @type {import("./dom.js").Children} */ why) => {
    fill(body, why);
    fill(actions, button("Close", close)).querySelector("button")?.focus();
  };

  /** @param {object} [stamps] */
  const attempt = async (stamps) => {
    /** @type {Preview} */
    const preview = await post(call, { ...input, stamps });
    outcome.refusals = preview.refusals;
    if (preview.refusals.length > 0)
      return stop([h("p", {}, "Nothing was written."), ...preview.refusals.slice(0, 6).map(finding)]);
    if (preview.changes.length === 0) return stop(h("p", {}, "The files say that already."));
    outcome.isWritten = stamps !== undefined;
    if (outcome.isWritten) return close();
    const write = () => attempt(preview.stamps).catch((error) => stop(failure(error)));
    fill(body, coloured(preview.diff));
    fill(
      actions,
      button("Cancel", close),
      button(`Write ${counted(preview.changes.length, "file")}`, write, { className: "primary", autofocus: true }),
    );
  };
  await attempt().catch((error) => stop(failure(error)));
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  dialog.remove();
  return outcome;
}
