// Draws the pieces that the server streams, with WebGL2.

import { FRAGMENT, VERTEX } from "./shaders.js";

/** @typedef {[number, number, number]} Vector */
/** @typedef {{array: WebGLVertexArrayObject, buffers: WebGLBuffer[], count: number}} Part */
/** @typedef {{materials: {colour: number[], glow: number}[], ambient: number[], haze: number[], water: number[], lamps: number[], sky: number?}} Look */

const FLOATS_A_VERTEX = 7;
const [ROCK, WATER, ROUTE] = [0, 1, 2];

/** @param {number[]} colour */
const linear = (colour) => colour.map((channel) => (channel / 255) ** 2.2);

export class Scene {
  /** @type {Map<string, {middle: number[], radius: number, parts: (Part | null)[]}>} */
  pieces = new Map();
  /** Those that have left the view. They stay until it is complete, so that no hole shows. @type {Set<string>} */
  #gone = new Set();

  /** @param {WebGL2RenderingContext} gl @param {Look} look @param {Vector[]} route @param {number} far */
  constructor(gl, look, route, far) {
    this.gl = gl;
    this.program = gl.createProgram();
    for (const [kind, source] of /** @type {const} */ ([
      [gl.VERTEX_SHADER, VERTEX],
      [gl.FRAGMENT_SHADER, FRAGMENT],
    ])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error("This browser cannot draw the cave.");
    gl.useProgram(this.program);
    gl.uniform4fv(
      this.#uniform("materials"),
      look.materials.slice(0, 32).flatMap(({ colour, glow }) => [...linear(colour), glow / 1000]),
    );
    for (const [name, colour] of Object.entries({
      ambient: look.ambient,
      haze: look.haze,
      water: look.water,
      lamp: look.lamps,
    }))
      gl.uniform3fv(this.#uniform(name), linear(colour));
    gl.uniform1f(this.#uniform("daylight"), look.sky === null ? 0 : 1);
    gl.uniform1f(this.#uniform("far"), far);
    const [red, green, blue] = linear(look.haze).map((light) => (1 - Math.exp(-1.5 * light)) ** 0.4545);
    gl.clearColor(red, green, blue, 1);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    this.route = this.#part(...ribbon(route));
  }

  /** @param {string} name */
  #uniform(name) {
    return this.gl.getUniformLocation(this.program, name);
  }

  /** @param {Float32Array} vertices @param {ArrayLike<number>} indices @returns {Part?} */
  #part(vertices, indices) {
    if (indices.length === 0) return null;
    const { gl } = this;
    const array = gl.createVertexArray();
    const buffers = [gl.createBuffer(), gl.createBuffer()];
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffers[0]);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffers[1]);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(indices), gl.STATIC_DRAW);
    [3, 3, 1].forEach((size, at) => {
      gl.enableVertexAttribArray(at);
      gl.vertexAttribPointer(at, size, gl.FLOAT, false, 4 * FLOATS_A_VERTEX, 12 * at);
    });
    return { array, buffers, count: indices.length };
  }

  /** @param {string} id */
  #remove(id) {
    for (const part of this.pieces.get(id)?.parts ?? []) {
      this.gl.deleteVertexArray(part?.array ?? null);
      part?.buffers.forEach((buffer) => this.gl.deleteBuffer(buffer));
    }
    this.pieces.delete(id);
    this.#gone.delete(id);
  }

  /** Takes in one answer of the call `pieces`, and tells whether the view is complete. @param {Float32Array} floats */
  receive(floats) {
    let at = 0;
    const take = (/** @type {number} */ count) => floats.subarray(at, (at += count));
    const [isComplete, gone] = take(2);
    for (let left = gone; left > 0; left--) this.#gone.add(take(4).join());
    while (at < floats.length) {
      const [id, [side]] = [take(4), take(1)];
      const parts = [ROCK, WATER].map(() => {
        const [vertices, indices] = take(2);
        return this.#part(take(vertices * FLOATS_A_VERTEX), take(indices));
      });
      this.#remove(id.join());
      this.pieces.set(id.join(), { middle: [1, 2, 3].map((axis) => (id[axis] + 0.5) * side), radius: side, parts });
    }
    if (isComplete) this.#gone.forEach((id) => this.#remove(id));
    return Boolean(isComplete);
  }

  /** @param {Vector} eye @param {number} yaw @param {number} pitch @param {boolean} showsRoute */
  draw(eye, yaw, pitch, showsRoute) {
    const { gl } = this;
    const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const ahead = [Math.cos(yaw) * Math.cos(pitch), Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch)];
    const up = [-Math.cos(yaw) * Math.sin(pitch), -Math.sin(yaw) * Math.sin(pitch), Math.cos(pitch)];
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniform3fv(this.#uniform("eye"), eye);
    gl.uniformMatrix3fv(this.#uniform("axes"), false, [Math.sin(yaw), -Math.cos(yaw), 0, ...up, ...ahead]);
    gl.uniform2f(this.#uniform("lens"), (1.35 * height) / width, 1.35);
    gl.uniform1f(this.#uniform("time"), performance.now() / 1000);

    const measured = [...this.pieces.values()].map((piece) => ({
      piece,
      before: ahead.reduce((sum, part, axis) => sum + part * (piece.middle[axis] - eye[axis]), 0),
    }));
    const shown = measured.filter(({ piece, before }) => before > -piece.radius).sort((a, b) => a.before - b.before);
    for (const kind of [ROCK, ROUTE, WATER]) {
      gl.uniform1i(this.#uniform("kind"), kind);
      gl[kind === ROCK ? "disable" : "enable"](gl.BLEND);
      gl[kind === ROCK ? "enable" : "disable"](gl.CULL_FACE);
      gl.depthMask(kind === ROCK);
      for (const part of kind === ROUTE ? [showsRoute && this.route] : shown.map(({ piece }) => piece.parts[kind])) {
        if (!part) continue;
        gl.bindVertexArray(part.array);
        gl.drawElements(gl.TRIANGLES, part.count, gl.UNSIGNED_INT, 0);
      }
    }
    gl.depthMask(true);
  }
}

/** A strip a little above the route. Its last float is the length so far. @param {Vector[]} route @returns {[Float32Array, number[]]} */
function ribbon(route) {
  let length = 0;
  const vertices = route.flatMap(([x, y, z], at) => {
    const from = route[Math.max(0, at - 1)];
    const to = route[Math.min(route.length - 1, at + 1)];
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    length += Math.hypot(x - from[0], y - from[1], z - from[2]);
    return [0.05, -0.05].flatMap((side) => [
      x - Math.sin(angle) * side,
      y + Math.cos(angle) * side,
      z + 0.12,
      0,
      0,
      1,
      length,
    ]);
  });
  return [
    new Float32Array(vertices),
    route.slice(1).flatMap((_, at) => [0, 1, 2, 2, 1, 3].map((corner) => 2 * at + corner)),
  ];
}
