// The rock to collide with: cubes of the runtime's own field, fetched as they are needed.

import { read } from "../api.js";

/** @import { Vector } from "./scene.js" */

const MOST_CUBES = 300;

export class Rock {
  /** One that is on its way is null. @type {Map<string, Float32Array?>} */
  #cubes = new Map();

  /** @param {number} depth @param {number[]} cube Its side, and its steps. @param {AbortSignal} signal */
  constructor(depth, [side, steps], signal) {
    this.depth = depth;
    this.side = side;
    this.steps = steps;
    this.signal = signal;
  }

  /** @param {number[]} at */
  #cube(at) {
    const key = at.join();
    if (!this.#cubes.has(key)) {
      this.#cubes.set(key, null);
      const fetched = read("densities", { depth: this.depth, at }, this.signal).then((response) =>
        response.arrayBuffer(),
      );
      // Without its cube nobody moves there, and the view's own calls report why.
      fetched.then(
        (bytes) => this.#cubes.set(key, new Float32Array(bytes)),
        () => {},
      );
      if (this.#cubes.size > MOST_CUBES) this.#cubes.delete(this.#cubes.keys().next().value ?? "");
    }
    return this.#cubes.get(key);
  }

  /** Whether all within so many metres of a point has come. @param {Vector} point @param {number} reach */
  isKnownAround(point, reach) {
    const corner = (/** @type {number} */ bits) =>
      point.map((part, axis) => Math.floor((part + (bits & (1 << axis) ? reach : -reach)) / this.side));
    return [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => this.#cube(corner(bits))).every(Boolean);
  }

  /** About the distance to the rock. It is negative in rock, and where nothing is known yet. @param {Vector} point */
  density(point) {
    const at = point.map((part) => Math.floor(part / this.side));
    const [cube, row] = [this.#cube(at), this.steps + 1];
    if (!cube) return -1;
    const [x, y, z] = point.map((part, axis) =>
      Math.min((part / this.side - at[axis]) * this.steps, this.steps - 1e-6),
    );
    const mix = (/** @type {number} */ low, /** @type {number} */ high, /** @type {number} */ at) =>
      low + (high - low) * (at % 1);
    const along = (/** @type {number} */ index) => mix(cube[index], cube[index + 1], x);
    const across = (/** @type {number} */ index) => mix(along(index), along(index + row), y);
    const first = (Math.floor(z) * row + Math.floor(y)) * row + Math.floor(x);
    return mix(across(first), across(first + row * row), z);
  }

  /** The direction out of the rock. @param {Vector} point @returns {Vector} */
  normal(point) {
    const shifted = (/** @type {number} */ axis, /** @type {number} */ by) =>
      this.density(/** @type {Vector} */ (point.with(axis, point[axis] + by)));
    const [x, y, z] = [0, 1, 2].map((axis) => shifted(axis, 0.1) - shifted(axis, -0.1));
    const length = Math.hypot(x, y, z) || 1;
    return [x / length, y / length, z / length];
  }
}
