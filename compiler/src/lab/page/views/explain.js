// The side panel's accounts of a thing and of a place.

import { get } from "../api.js";
import { facts, finding, h, number, words } from "../dom.js";
import { placeName } from "../map/body.js";
import { link, linkTo } from "../place.js";

/** @import { Diagnostic, Grid, Point } from "../types.js" */

/**
 * @typedef {object} Explanation
 * @property {string} id
 * @property {string} name
 * @property {{field: string, typed: string, file: string, line: number}[]} written
 * @property {{field: string, value: string, why: string}[]} assumed
 * @property {{topic: string, text: string}[]} outcome
 * @property {{kind: string, lat: number, lon: number, score: number, distance_km: number?, taken_by: string?}[]} sites
 * @property {{rolled: {candidate: string, recipe: string, name: string}, fate: string | object, measures: Record<string, number>?}[]} candidates
 * @property {Diagnostic[]} findings
 */

/** @param {string} heading @param {[string, import("../dom.js").Children][]} rows */
export function section(heading, rows) {
  return rows.length > 0 && h("section", {}, h("h3", {}, heading), facts(rows));
}

/** @param {Explanation} explanation */
export function explained({ id, name, written, assumed, outcome, sites, findings }) {
  const files = [...new Set(written.map(({ file }) => file))];
  const site = (/** @type {Explanation["sites"][0]} */ { score, distance_km, taken_by }) => [
    `score ${score}${distance_km ? `, ${number(distance_km)} km away` : ""}`,
    taken_by &&
      taken_by !== id &&
      h("small", {}, h("a", { href: linkTo(taken_by) }, `taken by ${taken_by.split("/")[2]}`)),
  ];
  return [
    h("h2", {}, name),
    h("p", {}, h("code", "faint", id)),
    id.startsWith("city/") && h("p", {}, h("a", { href: link("city", { city: id.slice(5) }) }, "Walk its streets →")),
    ...findings.map(finding),
    section(
      "Outcome",
      outcome.map(({ topic, text }) => [topic, text]),
    ),
    section(
      "Assumed",
      assumed.map(({ field, value, why }) => [words(field), [value, h("small", {}, why)]]),
    ),
    ...files.map((file) =>
      section(
        file,
        written
          .filter((row) => row.file === file)
          .map(({ field, typed, line }) => [words(field), h("span", { title: `line ${line}` }, typed)]),
      ),
    ),
    section(
      "Sites, its own first",
      sites.map((one) => [one.kind, site(one)]),
    ),
  ];
}

/** @param {string} body @param {Grid} grid @param {Point} at @param {AbortSignal} signal */
export async function describePlace(body, grid, at, signal) {
  const place = await get("place", { body, at }, signal);
  const { province, location } = place;
  const town = (/** @type {{id: string, name: string}} */ { id, name }) =>
    h("div", {}, h("a", { href: linkTo(`city/${id}`) }, name));
  const rivers =
    location &&
    (location.navigable_river
      ? "a navigable river"
      : location.major_river
        ? "a major river"
        : location.fresh_water
          ? "fresh water"
          : "none");
  return [
    h("h2", {}, place.waterName ?? province?.name ?? place.biome),
    h("p", "faint", placeName(grid, at)),
    section("Here", [
      ["height", `${number(place.height)} m`],
      ["ground", place.water],
      ["biome", [place.biome, h("small", {}, place.variant)]],
      ["influence", place.influence],
    ]),
    province &&
      section("Province", [
        ["name", province.name],
        ["area", `${number(province.area)} km²`],
        ["status", province.status],
        ["realm", province.realm],
        ["settlements", province.cities.length > 0 && province.cities.map(town)],
      ]),
    location &&
      section("Location", [
        ["fertility", `${location.fertility} of 100`],
        ["minerals", `${location.minerals} of 100`],
        ["roughness", `${location.roughness} of 100`],
        ["water", rivers],
        ["road", location.on_road ? "yes" : "no"],
      ]),
  ];
}
