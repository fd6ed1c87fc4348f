// Review: what differs from an earlier build, on the maps before and after.

import { address, get } from "../api.js";
import { failure, fill, h, notice, select } from "../dom.js";
import { bodyMap, mark } from "../map/body.js";
import { link, placed } from "../place.js";

/** @import { Body, Context, Source } from "../types.js" */
/** @typedef {{id: string, grade: string, cause: string, summary: string}} Change */
/** @typedef {{old: string?, new: string?}} Pair */

const LAYERS = ["biomes", "realms", "provinces", "rivers", "roads", "settlements"];
const GRADES = ["cosmetic", "additive", "rerouted", "breaking"];
const MOST_LISTED = 400;

/** The id of the plan that a change is in. @param {Change} change */
const planOf = ({ id }) => id.replace(/^city\/([^/]*).*/, "body/$1");

/** @param {Context} context */
export async function review({ root, index, signal }) {
  const against = placed("against") ?? "";
  /** @type {Source} */
  const source = against ? { season: against } : "approved";
  const others = index.seasons.filter((season) => season !== index.season).map((value) => ({ value, text: value }));
  const picker = select(
    "Compare with",
    [{ value: "", text: "the approved build" }, ...others],
    against,
    (against) => (location.hash = link("review", { against })),
  );
  const list = h("aside", "wide", h("p", "row", "Compare with", picker));
  const column = h("div", "column");
  try {
    /** @type {{tally: string, sides: string[], changes: Change[], plans: Pair[]}} */
    const { tally, sides, changes, plans } = await get("diff", { source }, signal);
    const pair = plans.find((pair) => [pair.new, pair.old].includes(placed("plan") ?? "")) ?? plans[0];
    const isShown = (/** @type {Change} */ change) => Boolean(pair) && [pair.new, pair.old].includes(planOf(change));
    const row = (/** @type {Change} */ change) =>
      h(
        "a",
        {
          href: link("review", { against, plan: planOf(change), thing: change.id }),
          "aria-current": (placed("thing") ? change.id === placed("thing") : isShown(change)) || null,
        },
        h("span", {}, change.summary),
        h("span", `pill ${change.grade}`, change.grade),
      );
    const groups = ["edited", "followed"].map((cause) => {
      const own = changes.filter((change) => change.cause === cause);
      const more = own.length > MOST_LISTED && h("span", "faint", `…and ${own.length - MOST_LISTED} more`);
      return own.length > 0
        ? [h("h3", {}, cause === "edited" ? "Edited" : "What followed"), ...own.slice(0, MOST_LISTED).map(row), more]
        : [];
    });
    list.append(h("h2", "spaced", tally), h("div", "list", groups));
    if (pair) fill(column, h("div", "pair", await beforeAndAfter(pair, [source, "current"], sides, changes, signal)));
    else
      fill(
        column,
        changes.length > 0
          ? notice("No map has changed", "These changes are in no body or strate.")
          : notice("Nothing has changed", `${sides[1]} is the same as ${sides[0]}.`),
      );
  } catch (error) {
    const how = h(
      "p",
      "faint",
      "Run ",
      h("code", {}, `seasonc approve ${index.season}`),
      " once the season is as you want it. Later edits then show here.",
    );
    fill(column, h("div", "notice", failure(error), !against && how));
  }
  if (!signal.aborted) fill(root, list, column);
}

/** @param {Pair} pair @param {Source[]} sources @param {string[]} sides @param {Change[]} changes @param {AbortSignal} signal */
async function beforeAndAfter(pair, sources, sides, changes, signal) {
  const panes = await Promise.all([pair.old, pair.new].map((plan, at) => pane(plan, sources[at], changes, signal)));
  if (panes[0].viewport && panes[1].viewport) panes[0].viewport.join(panes[1].viewport);
  return panes.map(({ element }, at) => {
    element.append(h("div", "float top left", at ? "After" : "Before", h("small", {}, ` ${sides[at]}`)));
    return element;
  });
}

/** @param {string?} plan @param {Source} source @param {Change[]} changes @param {AbortSignal} signal */
async function pane(plan, source, changes, signal) {
  if (!plan) return { element: h("div", "stage", notice("", "It is not in this build.")) };
  const [kind, id] = plan.split("/");
  if (kind === "strate")
    return {
      element: h(
        "div",
        "stage",
        h("img", {
          src: address("strate-plan", { source, depth: Number(id), pixels: 800 }),
          alt: `Plan of strate ${id}`,
        }),
      ),
    };
  /** @type {Body} */
  const body = await get("body", { source, body: id }, signal);
  if (!body.grid) return { element: h("div", "stage", notice(body.name, "It has no surface.")) };

  const { viewport } = bodyMap(body, body.grid, { source, layers: () => LAYERS, signal });
  viewport.element.classList.toggle("globe", body.grid.wraps);
  const marks = body.cities.flatMap(({ id, name, at }) => {
    const grade = GRADES.findLast((grade) =>
      changes.some((change) => change.id === `city/${id}` && change.grade === grade),
    );
    return grade && at ? [{ id, name, at, grade }] : [];
  });
  viewport.painters.push((pen) =>
    marks.forEach(({ name, at, grade }) => mark(pen, viewport.toScreen(at), name, grade)),
  );
  const named = marks.find(({ id }) => `city/${id}` === placed("thing"));
  if (named && !placed("at")) viewport.camera = { x: named.at[0], y: named.at[1], zoom: 2400 / body.grid.size[0] };
  return { element: viewport.element, viewport };
}
