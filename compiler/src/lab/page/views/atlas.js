// Atlas: a body's map. Click anything to learn why it is so, and drag a city to pin it.

import { get } from "../api.js";
import { button, failure, fill, h, load, notice, number, satisfaction, toggle } from "../dom.js";
import { bodyList, bodyMap, chosenBody, mark, placeName, toDegrees } from "../map/body.js";
import { linkTo, placed, remember } from "../place.js";
import { confirmWrite } from "../write.js";
import { describePlace, explained } from "./explain.js";

/** @import { Body, Built, Context, Grid, Point, Town } from "../types.js" */
/** @import { Explanation } from "./explain.js" */

const LAYERS = ["biomes", "status", "realms", "provinces", "locations", "rivers", "roads", "labels"];
const USUAL = "biomes,realms,provinces,rivers,roads,labels";
const REACH_PIXELS = 10;

/** @param {Context} context @param {Built} built */
export async function atlas({ root, signal }, built) {
  const id = chosenBody(built);
  if (!id)
    return void fill(
      root,
      notice("No bodies yet", "Add a page with a planet_class to the content folder, and it will show here."),
    );
  /** @type {Body} */
  const body = await get("body", { body: id }, signal);
  const panel = h("aside", { className: "wide", "aria-label": "Details" });
  const stage = body.grid
    ? mapOf(body, body.grid, panel, signal)
    : h("div", "stage", notice(`${body.name} has no surface`, "Its cities are in orbit."));
  fill(root, bodyList(built, "atlas", id), stage, panel);
  explain(panel, body, placed("thing") ?? `body/${id}`, signal);
}

/** @param {HTMLElement} panel @param {Body} body @param {string} thing @param {AbortSignal} signal @param {Node} [action] */
function explain(panel, body, thing, signal, action) {
  const largest = body.cities.toSorted((a, b) => b.population - a.population).slice(0, 30);
  const town = (/** @type {Town} */ city) =>
    h("a", { href: linkTo(`city/${city.id}`) }, h("span", {}, city.name), h("small", {}, number(city.population)));
  load(panel, async () => {
    const account = explained(await get("explain", { id: thing }, signal));
    if (thing !== `body/${body.id}`)
      return [h("p", {}, h("a", { href: linkTo(`body/${body.id}`) }, `← ${body.name}`)), ...account, action];
    const towns = largest.length > 0 ? [h("h3", {}, "Settlements"), h("div", "list", largest.map(town))] : [];
    return [
      ...account,
      ...(body.requests.length > 0 ? [h("h3", {}, "Requests"), satisfaction(body.requests)] : []),
      ...towns,
    ];
  });
}

/** @param {Body} body @param {Grid} grid @param {HTMLElement} panel @param {AbortSignal} signal */
function mapOf(body, grid, panel, signal) {
  const layers = new Set((placed("layers") ?? USUAL).split(",").filter((layer) => LAYERS.includes(layer)));
  const { viewport, refresh } = bodyMap(body, grid, { layers: () => [...layers, "overrides", "settlements"], signal });
  const switches = LAYERS.map((layer) =>
    toggle(layer, layers.has(layer), (isOn) => {
      layers[isOn ? "add" : "delete"](layer);
      remember({ layers: [...layers].join() });
      refresh();
    }),
  );
  const readout = h("div", "float bottom left readout");
  viewport.element.append(h("div", "float row top left", switches), readout);

  /** @type {{at: Point, text: string} | undefined} */
  let marked;
  const setMark = (/** @type {Point?} */ at, text = "") => {
    marked = at ? { at, text } : undefined;
    viewport.redraw();
  };
  viewport.painters.push((pen) => marked && mark(pen, viewport.toScreen(marked.at), marked.text, "accent"));

  const distance = (/** @type {Town} */ city, /** @type {Point} */ [x, y]) =>
    city.at ? Math.hypot(city.at[0] - x, city.at[1] - y) * viewport.camera.zoom : Infinity;
  const townAt = (/** @type {Point} */ at) =>
    body.cities
      .filter((city) => distance(city, at) < REACH_PIXELS)
      .sort((a, b) => distance(a, at) - distance(b, at))[0];
  const isAuthored = (/** @type {Town} */ city) => !city.id.includes("/~");
  const drop = async (/** @type {Town} */ city, /** @type {Point} */ at) => {
    setMark(at, city.name);
    if (!viewport.holds(at) || !(await pin(city, grid, at).catch((error) => void fill(panel, failure(error)))))
      setMark(null);
  };
  const choose = (/** @type {Town} */ city) => {
    const middle = () => drop(city, [viewport.camera.x, viewport.camera.y]);
    const action = h("p", "faint spaced", "Drag it on the map to pin it, or ", button("pin it in the middle", middle));
    remember({ thing: `city/${city.id}` });
    setMark(city.at);
    explain(panel, body, `city/${city.id}`, signal, isAuthored(city) && city.at ? action : undefined);
  };

  viewport.onHover = (at) => {
    const city = townAt(at);
    viewport.canvas.style.cursor = city ? "pointer" : "";
    fill(readout, viewport.holds(at) && `${city ? `${city.name} · ` : ""}${placeName(grid, at)}`);
  };
  viewport.onClick = (at) => {
    if (townAt(at)) return choose(townAt(at));
    remember({ thing: null });
    setMark(at);
    load(panel, () => describePlace(body.id, grid, at, signal));
  };
  viewport.grab = (at) => {
    const city = townAt(at);
    return city && isAuthored(city)
      ? { move: (to) => setMark(to, city.name), drop: (to) => drop(city, to) }
      : undefined;
  };

  const named = body.cities.find((city) => `city/${city.id}` === placed("thing"));
  if (named?.at && !placed("at")) viewport.camera = { x: named.at[0], y: named.at[1], zoom: 3000 / grid.size[0] };
  if (named) queueMicrotask(() => choose(named));
  return viewport.element;
}

/** Writes a place in the units that the city has already, or else in degrees if the map has them. @param {Town} city @param {Grid} grid @param {Point} at */
async function pin(city, grid, at) {
  const id = `city/${city.id}`;
  /** @type {Explanation} */
  const { written } = await get("explain", { id });
  const typed = (/** @type {string} */ field) => written.find((row) => row.field === field)?.typed;
  const place =
    typed("x_km") || (!grid.hasLongitudes && !typed("lat"))
      ? { x_km: (at[0] * grid.cell[0]) / 1000, y_km: (at[1] * grid.cell[1]) / 1000 }
      : toDegrees(grid, at);
  const values = Object.entries(place).map(([field, value]) => ({
    id,
    field,
    value: String(Number(value.toFixed(4))),
    replaces: typed(field),
  }));
  const { isWritten } = await confirmWrite(`Pin ${city.name}`, "fix", { values });
  if (isWritten) remember({ thing: id });
  return isWritten;
}
