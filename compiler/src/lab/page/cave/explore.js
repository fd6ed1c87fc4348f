// A strate in 3D: the controls, and asking for the rock as one moves.

import { get, oneAtATime, send } from "../api.js";
import { button, failure, fill, h, notice, number, toggle } from "../dom.js";
import { Rock } from "./rock.js";
import { Scene } from "./scene.js";
import { Walker } from "./walker.js";

/** @import { Built } from "../types.js" */
/** @import { Vector } from "./scene.js" */

const SPEEDS = { walk: 4.5, fly: 12 };
/** The view is asked for anew after so many metres. */
const MOVED_M = 5;
/** Following the route aims at the first point this far ahead. */
const AHEAD_M = 0.6;
/** Each key's share of ahead, right, up and turning left. @type {Record<string, number[]>} */
const KEYS = {
  KeyW: [1, 0, 0, 0],
  KeyS: [-1, 0, 0, 0],
  KeyD: [0, 1, 0, 0],
  KeyA: [0, -1, 0, 0],
  Space: [0, 0, 1, 0],
  KeyC: [0, 0, -1, 0],
  ArrowUp: [1, 0, 0, 0],
  ArrowDown: [-1, 0, 0, 0],
  ArrowLeft: [0, 0, 0, 1],
  ArrowRight: [0, 0, 0, -1],
};

/** @param {number} depth @param {Built["player"]} player @param {AbortSignal} signal */
export async function explore(depth, player, signal) {
  /** @type {{look: import("./scene.js").Look, route: Vector[], cube: number[]}} */
  const { look, route, cube } = await get("strate", { depth }, signal);
  const canvas = h("canvas", { tabIndex: 0, "aria-label": "The strate in 3D. W, A, S and D or the arrows move." });
  const gl = canvas.getContext("webgl2");
  if (!gl)
    return h(
      "div",
      "stage",
      notice("This browser has no WebGL2", "The plan and the candidates beside this still show."),
    );
  signal.addEventListener("abort", () => gl.getExtension("WEBGL_lose_context")?.loseContext());

  const far = look.sky === null ? 90 : 320;
  const scene = new Scene(gl, look, route, far);
  const walker = new Walker(new Rock(depth, cube, signal), player, route[0]);
  const readout = h("div", { className: "float bottom right readout", role: "note" });
  const state = h("div", "float top right faint");
  const options = { showsRoute: true, isFollowing: false, next: 0 };
  const towards = (/** @type {Vector} */ [x, y]) => Math.atan2(y - walker.feet[1], x - walker.feet[0]);
  const gap = (/** @type {Vector} */ point) =>
    Math.hypot(...point.map((part, axis) => (part - walker.feet[axis]) * (axis === 2 ? 0.3 : 1)));
  const standAt = (/** @type {number} */ at) => {
    walker.feet = [...route[at]];
    options.next = at;
    slider.valueAsNumber = at;
    walker.yaw = towards(route.slice(at).find((point) => gap(point) > 4) ?? route[route.length - 1]);
  };
  const slider = h("input", {
    type: "range",
    min: 0,
    max: route.length - 2,
    "aria-label": "Place on the route",
    oninput: () => standAt(slider.valueAsNumber),
  });
  const follow = toggle("Follow the route", false, (isOn) => {
    options.isFollowing = isOn;
    const nearest = route.reduce((best, point, at) => (gap(point) < gap(route[best]) ? at : best), 0);
    if (isOn) standAt(nearest > route.length - 3 ? 0 : nearest);
  });
  standAt(Math.floor(route.length * 0.4));

  /** @type {Vector?} */
  let askedAt = null;
  const visit = crypto.randomUUID();
  const stream = oneAtATime(
    async () => {
      fill(state, "Meshing…");
      for (let eye = /** @type {Vector?} */ (askedAt = walker.eye), isComplete = false; !isComplete; eye = null) {
        if (askedAt === null) eye = askedAt = walker.eye;
        isComplete = scene.receive(
          new Float32Array(await (await send("pieces", { depth, visit, eye, far }, signal)).arrayBuffer()),
        );
        canvas.dataset.pieces = String(scene.pieces.size);
      }
      fill(state);
    },
    (error) => fill(state, failure(error)),
  );

  const held = listen(canvas, walker);
  let before = performance.now();
  const frame = (/** @type {number} */ now) => {
    if (signal.aborted) return;
    const seconds = Math.max(0, Math.min((now - before) / 1000, 0.25));
    before = now;
    const [ahead, right, up, left] = [0, 1, 2, 3].map((part) =>
      [...held].reduce((sum, key) => sum + (KEYS[key]?.[part] ?? 0), 0),
    );
    const speed = SPEEDS[walker.isFlying ? "fly" : "walk"] * (held.has("ShiftLeft") || held.has("ShiftRight") ? 2 : 1);
    if (options.isFollowing && (ahead || right || options.next >= route.length - 1)) follow.click();
    if (options.isFollowing) {
      for (let spent = 0; spent < seconds; spent += 0.02) {
        while (options.next < route.length - 1 && gap(route[options.next]) < AHEAD_M) options.next++;
        const heading = towards(route[options.next]);
        walker.move(
          [
            Math.cos(heading) * speed,
            Math.sin(heading) * speed,
            walker.isFlying ? 4 * (route[options.next][2] - walker.feet[2]) : 0,
          ],
          Math.min(0.02, seconds - spent),
        );
        walker.yaw += Math.atan2(Math.sin(heading - walker.yaw), Math.cos(heading - walker.yaw)) * 0.05;
      }
      slider.valueAsNumber = options.next;
    } else {
      const cos = Math.cos((walker.yaw += 2 * left * seconds));
      const sin = Math.sin(walker.yaw);
      const climb = up + (walker.isFlying ? ahead * Math.sin(walker.pitch) : 0);
      walker.move([(cos * ahead + sin * right) * speed, (sin * ahead - cos * right) * speed, climb * speed], seconds);
    }
    if (askedAt && Math.hypot(...walker.eye.map((part, axis) => part - (askedAt?.[axis] ?? 0))) > MOVED_M) {
      askedAt = null;
      stream();
    }
    if (canvas.width !== canvas.clientWidth || canvas.height !== canvas.clientHeight)
      Object.assign(canvas, { width: canvas.clientWidth, height: canvas.clientHeight });
    scene.draw(walker.eye, walker.yaw, walker.pitch, options.showsRoute);
    fill(readout, walker.feet.map((part) => number(part, 1)).join(", "), " m");
    requestAnimationFrame(frame);
  };
  stream();
  requestAnimationFrame(frame);

  const switches = [
    toggle("Fly", false, (isOn) => (walker.isFlying = isOn)),
    toggle("Show the route", true, (isOn) => (options.showsRoute = isOn)),
    follow,
    button("Entrance", () => standAt(0)),
  ];
  const tools = h(
    "div",
    { className: "float row top left", onpointerup: () => setTimeout(() => canvas.focus()) },
    switches,
    h("span", {}, slider),
  );
  return h(
    "div",
    "stage",
    canvas,
    tools,
    state,
    h("div", "float bottom left faint readout", "Drag to look · W A S D to move · Space up · C down"),
    readout,
  );
}

/** Turns the walker by dragging, and gives the keys that are held. @param {HTMLCanvasElement} canvas @param {Walker} walker */
function listen(canvas, walker) {
  /** @type {Set<string>} */
  const held = new Set();
  canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    if (event.code in KEYS) event.preventDefault();
    held.add(event.code);
  };
  canvas.onkeyup = (event) => held.delete(event.code);
  canvas.onblur = () => held.clear();
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    walker.yaw -= event.movementX / 260;
    walker.pitch = Math.max(-1.5, Math.min(walker.pitch - event.movementY / 260, 1.5));
  };
  return held;
}
