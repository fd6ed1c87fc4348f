// An intent's placement: its mode, and points that are typed, picked on the map or earlier intents.

import { button, fill, h, select, toggle } from "../dom.js";
import { numberInput } from "./schema.js";

/** @import { Form, Slot } from "./schema.js" */
/** @typedef {string | Record<string, number>} Anchor */

/** Each mode's least and most points. @type {Record<string, [number, number]>} */
const MODES = { derived: [0, 0], near: [1, 1], between: [2, 2], along: [2, Infinity], inside: [3, Infinity] };

/** @param {any} placement @returns {[string, Anchor[]]} */
export function parts(placement) {
  const [mode, anchors] = typeof placement === "object" ? Object.entries(placement)[0] : ["derived", []];
  return [mode, [anchors].flat().filter(Boolean)];
}

/**
 * @param {Slot} slot
 * @param {Form} form
 * @param {{earlier: () => string[], listen: (onPick: ((place: Anchor) => void)?) => void}} map
 *   `listen` hands it the clicks on the map, until it is called with null or by another.
 */
export function placementControl(slot, form, { earlier, listen }) {
  const element = h("div");
  let isPicking = false;
  const set = (/** @type {string} */ mode, /** @type {Anchor[]} */ anchors) => {
    const kept = anchors.slice(Math.max(0, anchors.length - MODES[mode][1]));
    slot.set(mode === "derived" ? undefined : { [mode]: mode === "near" ? (kept[0] ?? null) : kept });
    draw();
    form.changed();
  };
  const add = (/** @type {Anchor} */ anchor) => set(parts(slot.get())[0], [...parts(slot.get())[1], anchor]);
  const pick = (/** @type {boolean} */ isOn) => {
    isPicking = isOn;
    listen(isOn ? add : null);
  };

  const draw = () => {
    const [mode, anchors] = parts(slot.get());
    const row = (/** @type {Anchor} */ anchor, /** @type {number} */ at) => {
      const input = (/** @type {string} */ key) => {
        const place = /** @type {Record<string, number>} */ (anchor);
        return Object.assign(
          numberInput(
            {},
            { pointer: "", label: key, get: () => place[key], set: (value) => (place[key] = value) },
            form,
          ),
          { title: key, step: "any" },
        );
      };
      const remove = button("×", () => set(mode, anchors.toSpliced(at, 1)), { "aria-label": "Remove this point" });
      return h(
        "p",
        "row",
        typeof anchor === "string" ? h("span", "grow", anchor) : Object.keys(anchor).map(input),
        remove,
      );
    };
    const modes = select(
      "Placement",
      Object.keys(MODES).map((value) => ({ value, text: value })),
      mode,
      (mode) => {
        pick(mode !== "derived");
        set(mode, anchors);
      },
    );
    const intents = [{ value: "", text: "add an intent…" }, ...earlier().map((value) => ({ value, text: value }))];
    const lacking = MODES[mode][0] - anchors.length;
    fill(
      element,
      h("div", "row", modes, mode !== "derived" && toggle("Pick on map", isPicking, pick)),
      anchors.map(row),
      mode !== "derived" && intents.length > 1 && h("p", {}, select("Add an earlier intent", intents, "", add)),
      lacking > 0 && h("p", "faint", `Click ${lacking} more on the map.`),
    );
  };
  draw();
  return element;
}
