// City: its districts, its roofs, and close up its rooms, at any prosperity.

import { get, oneAtATime, picture } from "../api.js";
import { button, facts, failure, fill, h, load, notice, number, select, toggle, words } from "../dom.js";
import { chosenBody } from "../map/body.js";
import { showImagery } from "../map/imagery.js";
import { Viewport } from "../map/viewport.js";
import { link, linkTo, placed, remember } from "../place.js";
import { section } from "./explain.js";

/** @import { Built, Context, Point } from "../types.js" */
/** @import { Rectangle } from "../map/viewport.js" */
/** @typedef {{kind: string, character: string, first: Point, prosperity: number, condition: string}} District */
/** @typedef {{settlement: Record<string, any>, isAlive: boolean, window: Rectangle, tileMetres: number, districtTiles: number, districts: District[]}} City */

/** From this many pixels to a tile, the roofs come off. */
const CLOSE_UP = 2.5;
const MOST_LISTED = 500;

/** @param {Context} context @param {Built} built */
export async function city({ root, signal }, built) {
  const named = built.cities.find(({ id }) => id === placed("city"));
  const body = named?.body ?? chosenBody(built);
  const chosen = named ?? built.cities.find((city) => city.body === body) ?? built.cities[0];
  if (!chosen) return void fill(root, notice("No cities yet", "Add a page or a row with a body and a population."));
  remember({ city: chosen.id, body: chosen.body });

  let prosperity = placed("prosperity") === null ? null : Math.round(Number(placed("prosperity")));
  const asked = () => ({ city: chosen.id, prosperity });
  /** @type {City} */
  let city = await get("city", asked(), signal);
  const viewport = new Viewport(city.window, { label: `Streets of ${chosen.name}`, signal, closest: 20 });
  const refresh = showImagery(viewport, async (rectangle, pixelsATile) => {
    // An even number of tiles to a pixel is much the quickest to draw.
    const zoom =
      pixelsATile >= CLOSE_UP * devicePixelRatio
        ? Math.min(24, Math.round(pixelsATile))
        : -Math.max(1, 2 * Math.round(0.45 / pixelsATile));
    const window = aligned(rectangle, city.window, Math.max(1, -zoom));
    return { window, image: await picture("streets", { ...asked(), window, zoom }, signal) };
  });
  let showsDistricts = false;
  viewport.painters.push((pen) => showsDistricts && outlineDistricts(pen, viewport, city));
  viewport.element.append(
    h(
      "div",
      "float row top left",
      toggle("districts", false, (isOn) => {
        showsDistricts = isOn;
        viewport.redraw();
      }),
    ),
  );
  const hint = viewport.element.appendChild(h("div", "float bottom left faint readout"));
  viewport.settled.push(() => fill(hint, viewport.camera.zoom < CLOSE_UP && "Zoom in to take the roofs off"));

  const districts = h("div");
  const spot = h("div", {}, h("p", "faint spaced", "Click a tile to see what is there."));
  const slider = h("input", { type: "range", min: 0, max: 1000, step: 10, "aria-label": "Prosperity" });
  const planned = button("As planned", () => change(null));
  const describe = () => {
    if (prosperity === null)
      slider.valueAsNumber =
        city.districts.reduce((sum, district) => sum + district.prosperity, 0) / city.districts.length;
    planned.disabled = prosperity === null;
    fill(districts, districtList(city, viewport));
  };
  const update = oneAtATime(
    async () => {
      city = await get("city", asked(), signal);
      describe();
    },
    (error) => fill(districts, failure(error)),
  );
  const change = (/** @type {number?} */ value) => {
    remember({ prosperity: (prosperity = value) });
    refresh();
    update();
  };
  slider.value = String(prosperity ?? 0);
  slider.oninput = () => change(slider.valueAsNumber);
  viewport.onClick = ([x, y]) =>
    load(spot, () => describeTile({ ...asked(), at: { x: Math.floor(x), y: Math.floor(y) } }, city, signal));
  describe();

  const { settlement } = city;
  const about = facts([
    ["people", number(settlement.population)],
    ["archetype", words(settlement.archetype)],
    ["role", words(settlement.economic_role)],
    ["founded", `${settlement.founding_age_years} years ago`],
    ["faces", `the ${settlement.facing}`],
  ]);
  const heading = [
    h("h2", {}, chosen.name),
    h("p", {}, h("a", { href: linkTo(`city/${chosen.id}`) }, "Find it on the map →")),
  ];
  const fortune = [
    h("h3", {}, "Prosperity"),
    slider,
    h("div", "row faint", h("span", "grow", "ruins"), planned, h("span", "grow"), "thriving"),
  ];
  fill(root, cityList(built, chosen), viewport.element, h("aside", "wide", heading, about, fortune, spot, districts));
}

/** A window of whole tiles, whose sides are a whole number of pixels. @param {Rectangle} window @param {Rectangle} all @param {number} step @returns {Rectangle} */
function aligned(window, all, step) {
  const [x, y] = [0, 1].map((axis) => all[axis] + Math.floor((window[axis] - all[axis]) / step) * step);
  const [width, height] = [x, y].map(
    (start, axis) =>
      Math.min(Math.ceil((window[axis + 2] + step) / step), Math.floor((all[axis] + all[axis + 2] - start) / step)) *
      step,
  );
  return [x, y, width, height];
}

/** @param {Built} built @param {Built["cities"][0]} chosen */
function cityList({ bodies, cities }, chosen) {
  const inhabited = new Set(cities.map(({ body }) => body));
  const options = bodies.filter(({ id }) => inhabited.has(id)).map(({ id, name }) => ({ value: id, text: name }));
  const rows = cities
    .filter(({ body }) => body === chosen.body)
    .slice(0, MOST_LISTED)
    .map(({ id, name, population }) =>
      h(
        "a",
        { href: link("city", { city: id }), "aria-current": id === chosen.id || null },
        h("span", {}, name),
        h("small", {}, number(population)),
      ),
    );
  return h(
    "aside",
    {},
    h(
      "p",
      "row spaced",
      Object.assign(
        select("Body", options, chosen.body, (body) => (location.hash = link("city", { body }))),
        { className: "grow" },
      ),
    ),
    h("div", "list", rows),
  );
}

/** @param {City} city @param {Viewport} viewport */
function districtList({ districts, districtTiles, isAlive }, viewport) {
  const rows = districts.map(({ kind, condition, first }) => {
    const visit = () => viewport.look(first[0] + districtTiles / 2, first[1] + districtTiles / 2, 6);
    return h("button", { onclick: visit }, h("span", {}, words(kind)), h("small", {}, condition));
  });
  return [
    h("h3", {}, isAlive ? "Districts" : "Districts, abandoned"),
    h("div", { className: "list", "aria-label": "Districts" }, rows),
  ];
}

/** @param {CanvasRenderingContext2D} pen @param {Viewport} viewport @param {City} city */
function outlineDistricts(pen, viewport, { districts, districtTiles }) {
  const side = districtTiles * viewport.camera.zoom;
  Object.assign(pen, {
    font: "600 13px system-ui, sans-serif",
    textAlign: "center",
    lineJoin: "round",
    fillStyle: "#fff",
  });
  for (const { kind, first } of districts) {
    const [x, y] = viewport.toScreen(first);
    Object.assign(pen, { strokeStyle: "#fffc", lineWidth: 1.5 }).strokeRect(x, y, side, side);
    Object.assign(pen, { strokeStyle: "#000a", lineWidth: 4 }).strokeText(
      words(kind),
      x + side / 2,
      y + side / 2,
      side,
    );
    pen.fillText(words(kind), x + side / 2, y + side / 2, side);
  }
}

/** @param {{at: {x: number, y: number}}} input @param {City} city @param {AbortSignal} signal */
async function describeTile(input, city, signal) {
  const tile = await get("tile", input, signal);
  const district = city.districts[tile.district];
  return section(`Tile ${input.at.x}, ${input.at.y}`, [
    ["ground", tile.ground],
    ["fixture", tile.fixture !== "none" && tile.fixture],
    ["walkable", tile.isWalkable ? "yes" : "no"],
    ["lot", tile.zoning && `${tile.zoning}${tile.storeys ? `, ${tile.storeys} storeys` : ""}`],
    ["district", district ? `${words(district.kind)}, ${words(district.character)}` : "outskirts"],
    ["condition", tile.condition],
  ]);
}
