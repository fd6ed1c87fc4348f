// Colours for a raster's values.

/** @typedef {[number, number, number, number][]} Ramp Stops from 0 to 1, each with red, green and blue. */

/** @type {Ramp} */
export const EARTH = [
  [0, 18, 44, 96],
  [0.42, 84, 146, 194],
  [0.499, 176, 214, 228],
  [0.5, 92, 140, 88],
  [0.58, 176, 190, 118],
  [0.72, 196, 154, 98],
  [0.88, 142, 104, 86],
  [1, 250, 248, 244],
];
/** @type {Ramp} */
export const DUSK = [
  [0, 24, 26, 58],
  [0.25, 52, 78, 138],
  [0.5, 44, 150, 148],
  [0.75, 176, 204, 104],
  [1, 255, 244, 196],
];

/** @param {number} red @param {number} green @param {number} blue */
export function packed(red, green, blue) {
  return (0xff000000 | (blue << 16) | (green << 8) | red) >>> 0;
}

/** @param {number} colour */
export function css(colour) {
  return `rgb(${colour & 255} ${(colour >> 8) & 255} ${(colour >> 16) & 255})`;
}

/** So many colours along a ramp, as the pixels of an image hold them. @param {Ramp} ramp @param {number} steps */
export function table(ramp, steps) {
  return Uint32Array.from({ length: steps }, (_, step) => {
    const at = step / (steps - 1);
    const next = Math.max(
      1,
      ramp.findIndex((stop) => stop[0] >= at),
    );
    const [from, to] = [ramp[next - 1], ramp[next]];
    const [red, green, blue] = [1, 2, 3].map(
      (part) => from[part] + ((to[part] - from[part]) * (at - from[0])) / (to[0] - from[0]),
    );
    return packed(red, green, blue);
  });
}

/** A soft colour for an id, unlike those of the ids near it. Zero is dark. @param {number} id */
export function ofId(id) {
  const bits = Math.imul(id ^ (id >>> 15), 0x9e3779b1);
  return id === 0
    ? packed(30, 36, 52)
    : packed(96 + (bits >>> 25), 96 + ((bits >>> 18) & 127), 96 + ((bits >>> 11) & 127));
}
