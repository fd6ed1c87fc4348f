// A body's map, and marks on it.

import { picture } from "../api.js";
import { h, number, toneOf } from "../dom.js";
import { link, placed, remember } from "../place.js";
import { showImagery } from "./imagery.js";
import { Viewport } from "./viewport.js";

/** @import { Body, Built, Grid, Point, Source } from "../types.js" */

const MOST_PIXELS = 4096;
/** Marks lie on the map, whose colours are the same in both themes. @type {Record<string, string>} */
const TONES = {
  good: "#2c6e49",
  additive: "#2c6e49",
  error: "#c0392b",
  breaking: "#c0392b",
  warning: "#a8660b",
  rerouted: "#a8660b",
  accent: "#14565e",
};

/** @param {Body} body @param {Grid} grid @param {AbortSignal} signal */
export function viewportOver(body, { size, cell, wraps }, signal) {
  const aspect = wraps ? size[0] / size[1] / 2 : cell[1] / cell[0];
  return new Viewport([0, 0, ...size], {
    label: `Map of ${body.name}`,
    signal,
    aspect,
    closest: Math.max(28, 4000 / size[0]),
  });
}

/**
 * @param {Body} body
 * @param {Grid} grid
 * @param {{source?: Source, layers: () => string[], signal: AbortSignal}} options
 */
export function bodyMap(body, grid, { source = "current", layers, signal }) {
  const viewport = viewportOver(body, grid, signal);
  const refresh = showImagery(viewport, async (window, zoom, isBackdrop) => {
    const pixels = Math.min(MOST_PIXELS, Math.ceil(zoom * Math.max(window[2], window[3] * viewport.aspect)));
    // Names and lines would grow with a backdrop, and show round the edges as a blur.
    const shown = layers().filter((layer) => !isBackdrop || ["biomes", "overrides", "status"].includes(layer));
    return { window, image: await picture("map", { source, body: body.id, window, pixels, layers: shown }, signal) };
  });
  return { viewport, refresh };
}

/** A ring with a name. @param {CanvasRenderingContext2D} pen @param {Point} pixel @param {string} text @param {string} tone */
export function mark(pen, [x, y], text, tone) {
  pen.save();
  Object.assign(pen, { font: "600 13px system-ui, sans-serif", textAlign: "center", lineJoin: "round" });
  for (const [colour, width] of /** @type {const} */ ([
    ["#fff", 5],
    [TONES[tone] ?? "#5d6670", 2.5],
  ])) {
    Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: width });
    pen.beginPath();
    pen.arc(x, y, 10, 0, 2 * Math.PI);
    pen.stroke();
    if (width > 4) pen.strokeText(text, x, y + 27);
    else pen.fillText(text, x, y + 27);
  }
  pen.restore();
}

/** A line through points of the map. @param {CanvasRenderingContext2D} pen @param {Viewport} viewport @param {Point[]} points @param {string} tone */
export function trace(pen, viewport, points, tone) {
  pen.save();
  pen.beginPath();
  // A step of more than half the map has gone round a globe's seam.
  const isJump = (/** @type {number} */ at) =>
    at > 0 && Math.abs(points[at][0] - points[at - 1][0]) > viewport.bounds[2] / 2;
  points.forEach((point, at) => pen[isJump(at) ? "moveTo" : "lineTo"](...viewport.toScreen(point)));
  Object.assign(pen, { lineJoin: "round", lineCap: "round", strokeStyle: "#fff", lineWidth: 5 }).stroke();
  Object.assign(pen, { strokeStyle: TONES[tone], lineWidth: 2.5 }).stroke();
  pen.restore();
}

/** @param {Viewport} viewport @param {Body} body */
export function markRequests(viewport, body) {
  viewport.painters.push((pen) => {
    for (const request of body.requests)
      if (request.at) mark(pen, viewport.toScreen(request.at), request.request_id, toneOf(request));
  });
}

/** @param {Grid} grid @param {Point} at */
export function toDegrees({ size, bounds }, [x, y]) {
  const lon = bounds.west + ((bounds.east - bounds.west) * x) / size[0];
  return { lat: bounds.north + ((bounds.south - bounds.north) * y) / size[1], lon: ((lon + 540) % 360) - 180 };
}

/** A place in words. A region that was given no longitude has kilometres from its west edge. @param {Grid} grid @param {Point} at */
export function placeName(grid, at) {
  const { lat, lon } = toDegrees(grid, at);
  const angle = (/** @type {number} */ degrees, /** @type {string} */ sides) =>
    `${Math.abs(degrees).toFixed(2)}° ${sides[Number(degrees >= 0)]}`;
  return `${angle(lat, "SN")}, ${grid.hasLongitudes ? angle(lon, "WE") : `${number((at[0] * grid.cell[0]) / 1000, 1)} km east`}`;
}

/** @param {Grid} grid @param {Record<string, number>} place Degrees or kilometres. @returns {Point} */
export function toCells({ size, cell, bounds }, { lat, lon, xKm, yKm }) {
  if (xKm !== undefined) return [(xKm * 1000) / cell[0], (yKm * 1000) / cell[1]];
  return [
    (((lon - bounds.west + 720) % 360) / (bounds.east - bounds.west)) * size[0],
    ((bounds.north - lat) / (bounds.north - bounds.south)) * size[1],
  ];
}

/** The body that the address names, or else that of the largest city with a surface. @param {Built} built */
export function chosenBody({ bodies, cities }) {
  const solid = bodies.filter((body) => body.hasSurface);
  const busiest = cities.find((city) => solid.some((body) => body.id === city.body))?.body;
  const id = (
    bodies.find((body) => body.id === placed("body")) ??
    solid.find((body) => body.id === busiest) ??
    solid[0] ??
    bodies[0]
  )?.id;
  remember({ body: id });
  return id;
}

/** Every body by its system. @param {Built} built @param {string} view @param {string} chosen @param {Record<string, string>} [keys] */
export function bodyList({ bodies }, view, chosen, keys = {}) {
  const rows = bodies.map((body, at) => [
    body.system !== bodies[at - 1]?.system && h("h3", {}, body.system),
    h(
      "a",
      { href: link(view, { body: body.id, ...keys }), "aria-current": body.id === chosen || null },
      h("span", {}, body.name),
      h("small", {}, body.class),
    ),
  ]);
  const list = h("aside", { className: "list", "aria-label": "Bodies" }, rows);
  requestAnimationFrame(() => list.querySelector("[aria-current]")?.scrollIntoView({ block: "center" }));
  return list;
}
