// Inspect: any raster of a body, with its ramp, its histogram and the value under the cursor.

import { get, read } from "../api.js";
import { facts, failure, fill, h, notice, number, select, toggle, words } from "../dom.js";
import { bodyList, chosenBody, mark, placeName, trace, viewportOver } from "../map/body.js";
import { DUSK, EARTH, css, ofId, packed, table } from "../map/ramps.js";
import { link, placed } from "../place.js";

/** @import { Body, Built, Channel, Context, Point } from "../types.js" */
/** @import { Viewport } from "../map/viewport.js" */
/** @typedef {Float32Array | Uint32Array} Cells */
/** @typedef {{colour: (value: number) => number, name: (value: number) => string, legend: Node[]}} Scheme */

const STEPS = 1024;
const BARS = 64;
const MOST_SAMPLES = 200_000;
const WATERS = [
  ["land", 214, 206, 180],
  ["sea", 52, 96, 156],
  ["lake", 96, 170, 220],
  ["river", 20, 70, 190],
  ["wetland", 70, 150, 130],
  ["floodplain", 150, 190, 110],
];

/** @param {Context} context @param {Built} built */
export async function inspect({ root, signal }, built) {
  const id = chosenBody(built);
  if (!id) return void fill(root, notice("No bodies yet", "There is nothing to inspect."));
  /** @type {Body} */
  const body = await get("body", { body: id }, signal);
  const channel = body.channels.find(({ name }) => name === placed("channel")) ?? body.channels[0];
  const list = bodyList(built, "inspect", id, { channel: channel.name });
  const { grid } = body;
  if (!grid) return void fill(root, list, notice(`${body.name} has no surface`, "So it has no rasters."));

  const viewport = viewportOver(body, grid, signal);
  const options = body.channels.map(({ name, meaning }) => ({ value: name, text: words(name), title: meaning }));
  const picker = select(
    "Channel",
    options,
    channel.name,
    (name) => (location.hash = link("inspect", { body: id, channel: name, at: placed("at") })),
  );
  const legend = h("div", {}, notice("", "Loading…"));
  const readout = h("div", { className: "float bottom left readout", role: "note" });
  const hadFocus = document.activeElement?.ariaLabel === "Channel";
  fill(
    root,
    list,
    viewport.element,
    h("aside", "wide", h("h2", {}, body.name), h("p", {}, picker), h("p", "faint", channel.meaning), legend),
  );
  if (hadFocus) picker.focus();
  viewport.element.append(readout);

  try {
    const buffer = await (await read("channel", { body: id, channel: channel.name }, signal)).arrayBuffer();
    const cells = new Uint32Array(buffer, 0, 1)[0] ? new Float32Array(buffer, 4) : new Uint32Array(buffer, 4);
    const scheme =
      channel.pooling === "commonest" || channel.pooling === "none"
        ? categories(cells, channel, body)
        : quantities(cells, channel);
    const image = await painted(cells, grid.size[0], scheme);
    viewport.painters.push((pen) => {
      pen.imageSmoothingEnabled = viewport.camera.zoom < 1.5;
      viewport.drawImage(pen, image, viewport.bounds);
    });
    viewport.onHover = viewport.onClick = (at) => {
      const [x, y] = at.map(Math.floor);
      fill(
        readout,
        viewport.holds(at) && [
          h("strong", {}, scheme.name(cells[y * grid.size[0] + x])),
          h("span", "faint", ` · cell ${x}, ${y} · ${placeName(grid, at)}`),
        ],
      );
    };
    fill(legend, scheme.legend);
    if (channel.needs === "recipe" || body.requests.length > 0) offerLandforms(viewport, id, signal);
    viewport.redraw();
  } catch (error) {
    fill(legend, failure(error));
  }
}

/** @param {Cells} cells @param {number} width @param {Scheme} scheme */
function painted(cells, width, { colour }) {
  const pixels = new Uint32Array(cells.length);
  for (let cell = 0; cell < cells.length; cell++) pixels[cell] = Number.isNaN(cells[cell]) ? 0 : colour(cells[cell]);
  return createImageBitmap(new ImageData(new Uint8ClampedArray(pixels.buffer), width));
}

/** Cells from all over the map. @param {Cells} cells */
function sampled(cells) {
  const stride = Math.ceil(cells.length / MOST_SAMPLES) | 1;
  return Float64Array.from({ length: Math.ceil(cells.length / stride) }, (_, at) => cells[at * stride]).filter(
    (value) => !Number.isNaN(value),
  );
}

/** @param {Cells} cells @param {Channel} channel @returns {Scheme} */
function quantities(cells, channel) {
  let [least, most] = [Infinity, -Infinity];
  for (const value of cells) {
    least = value < least ? value : least;
    most = value > most ? value : most;
  }
  const samples = sampled(cells).sort();
  const isHeight = channel.name.endsWith("height");
  // Flow and slope have a long tail, in which an even ramp would show only a few bright cells.
  const isSkewed = !isHeight && least >= 0 && most > 8 * samples[Math.floor(samples.length * 0.9)] && most !== 1;
  /** @type {(value: number) => number} */
  const share =
    isHeight && least < 0 && most > 0
      ? (value) => 0.5 + value / (value < 0 ? -2 * least : 2 * most)
      : (value) => ((value - least) / (most - least || 1)) ** (isSkewed ? 0.3 : 1);
  const colours = table(isHeight && least < 0 && most > 0 ? EARTH : DUSK, STEPS);
  const name = (/** @type {number} */ value) =>
    Number.isNaN(value) ? "outside the map" : number(value, Math.abs(value) < 10 ? 3 : 1);

  const bars = new Array(BARS).fill(0);
  for (const value of samples) bars[Math.min(BARS - 1, Math.floor(share(value) * BARS))] += 1;
  const canvas = h("canvas", {
    className: "histogram",
    width: BARS * 10,
    height: 260,
    role: "img",
    "aria-label": "Histogram",
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const tallest = Math.sqrt(Math.max(...bars));
  bars.forEach((count, at) => {
    pen.fillStyle = css(colours[Math.floor(((at + 0.5) / BARS) * STEPS)]);
    pen.fillRect(at * 10, 232, 10, 28);
    pen.fillStyle = "#8a8478";
    pen.fillRect(at * 10 + 1, 226, 8, (-220 * Math.sqrt(count)) / tallest);
  });
  const ends = h("div", "row faint", h("span", "grow", name(least)), name(most));
  const quantile = (/** @type {number} */ part) => name(samples[Math.floor(part * (samples.length - 1))]);
  const summary = facts([
    ["least", name(least)],
    ["a tenth are below", quantile(0.1)],
    ["median", quantile(0.5)],
    ["a tenth are above", quantile(0.9)],
    ["most", name(most)],
  ]);
  return {
    name,
    colour: (value) => colours[Math.round(share(value) * (STEPS - 1))],
    legend: [canvas, ends, h("h3", {}, "Cells"), summary],
  };
}

/** @param {Cells} cells @param {Channel} channel @param {Body} body @returns {Scheme} */
function categories(cells, channel, body) {
  /** @type {Map<number, {name: string, colour: number}>} */
  const known = new Map();
  if (channel.name === "biome")
    for (const { code, name, colour } of body.biomes)
      known.set(code, { name, colour: packed(colour[0], colour[1], colour[2]) });
  if (channel.name === "water")
    WATERS.forEach(([name, ...parts], code) =>
      known.set(code, { name: String(name), colour: packed(Number(parts[0]), Number(parts[1]), Number(parts[2])) }),
    );
  const colour = known.size > 0 ? (/** @type {number} */ value) => known.get(value)?.colour ?? 0 : ofId;
  const name = (/** @type {number} */ value) => known.get(value)?.name ?? String(value);

  const [samples, counts] = [sampled(cells), new Map()];
  for (const value of samples) counts.set(value, (counts.get(value) ?? 0) + 1);
  const rows = [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 18)
    .map(([value, count]) => {
      const swatch = h("span", "swatch");
      swatch.style.background = css(colour(value));
      return h(
        "tr",
        {},
        h("td", {}, swatch, name(value)),
        h("th", {}, `${number((100 * count) / samples.length, 1)}%`),
      );
    });
  return { colour, name, legend: [h("h3", {}, "The commonest values"), h("table", {}, rows)] };
}

/** @param {Viewport} viewport @param {string} body @param {AbortSignal} signal */
function offerLandforms(viewport, body, signal) {
  /** @type {{role: string, axis: Point[], passes: Point[]}[]} */
  let shapes = [];
  viewport.painters.push((pen) => {
    for (const { role, axis } of shapes) trace(pen, viewport, axis, role.endsWith("Basins") ? "accent" : "error");
    for (const pass of shapes.flatMap(({ passes }) => passes)) mark(pen, viewport.toScreen(pass), "", "warning");
  });
  const box = h("div", "float row top left");
  const show = async (/** @type {boolean} */ isOn) => {
    shapes = isOn
      ? await get("landforms", { body }, signal).catch((error) => {
          fill(box, failure(error));
          return [];
        })
      : [];
    viewport.redraw();
  };
  viewport.element.append(fill(box, toggle("ranges, basins and passes", false, show)));
}
