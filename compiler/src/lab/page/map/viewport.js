// A canvas that pans and zooms over a rectangle, by pointer and by keyboard.

import { button, h } from "../dom.js";
import { placed, remember } from "../place.js";

/** @import { Point } from "../types.js" */
/** @typedef {[number, number, number, number]} Rectangle Its least corner, then its size. */
/** @typedef {{move: (at: Point) => void, drop: (at: Point) => void}} Drag */

const CLICK_PIXELS = 4;
const SETTLING_MS = 120;

export class Viewport {
  /** The point in the middle, and the pixels to a unit across. */
  camera = { x: 0, y: 0, zoom: 0 };
  /** @type {((pen: CanvasRenderingContext2D) => void)[]} */
  painters = [];
  /** @type {(() => void)[]} Called when the camera has come to rest. */
  settled = [];
  /** @type {(at: Point) => void} */
  onClick = () => {};
  /** @type {(at: Point) => void} */
  onHover = () => {};
  /** @type {(at: Point) => Drag | undefined} What a press takes hold of, in place of the map. */
  grab = () => undefined;
  /** @type {Viewport[]} */
  #followers = [];
  #frame = 0;
  #timer = 0;

  /**
   * @param {Rectangle} bounds
   * @param {{label: string, signal: AbortSignal, aspect?: number, closest: number}} options
   *   A unit is `aspect` times as high as it is wide, and at most `closest` pixels wide.
   */
  constructor(bounds, { label, signal, aspect = 1, closest }) {
    this.bounds = bounds;
    this.aspect = aspect;
    this.closest = closest;
    this.signal = signal;
    this.canvas = h("canvas", {
      tabIndex: 0,
      "aria-label": `${label}. Arrows pan, + and - zoom, Enter picks the middle.`,
    });
    const zooms = [
      button("+", () => this.zoomBy(1.6), { title: "Zoom in" }),
      button("−", () => this.zoomBy(1 / 1.6), { title: "Zoom out" }),
    ];
    this.element = h(
      "div",
      "stage",
      this.canvas,
      h(
        "div",
        "float row bottom right",
        zooms,
        button("Fit", () => this.look(0, 0, 0)),
      ),
    );

    const [x, y, zoom] = (placed("at") ?? "0,0,0").split(",").map((part) => Number(part) || 0);
    this.camera = { x, y, zoom };
    const observer = new ResizeObserver(() => this.look(this.camera.x, this.camera.y, this.camera.zoom));
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
    this.#listen();
  }

  get #size() {
    return [this.element.clientWidth, this.element.clientHeight];
  }

  /** The zoom at which all of it shows. */
  get fitting() {
    return Math.min(this.#size[0] / this.bounds[2], this.#size[1] / (this.bounds[3] * this.aspect)) || 1;
  }

  /** @param {Point} point @returns {Point} */
  toScreen([x, y]) {
    const { camera, aspect } = this;
    return [
      (x - camera.x) * camera.zoom + this.#size[0] / 2,
      (y - camera.y) * camera.zoom * aspect + this.#size[1] / 2,
    ];
  }

  /** @param {Point} pixel @returns {Point} */
  toWorld([x, y]) {
    const { camera, aspect } = this;
    return [
      camera.x + (x - this.#size[0] / 2) / camera.zoom,
      camera.y + (y - this.#size[1] / 2) / (camera.zoom * aspect),
    ];
  }

  /** The part that shows, with a margin of so many pixels. @param {number} margin @returns {Rectangle} */
  visible(margin) {
    const [left, top] = this.toWorld([-margin, -margin]);
    const [right, bottom] = this.toWorld([this.#size[0] + margin, this.#size[1] + margin]);
    const x = Math.max(left, this.bounds[0]);
    const y = Math.max(top, this.bounds[1]);
    return [
      x,
      y,
      Math.min(right, this.bounds[0] + this.bounds[2]) - x,
      Math.min(bottom, this.bounds[1] + this.bounds[3]) - y,
    ];
  }

  /** @param {Point} point */
  holds([x, y]) {
    const [left, top, width, height] = this.bounds;
    return x >= left && y >= top && x < left + width && y < top + height;
  }

  /** Moves the camera as near to that as the bounds allow. @param {number} x @param {number} y @param {number} zoom */
  look(x, y, zoom) {
    if (this.#size[0] === 0) return;
    zoom = Math.max(this.fitting, Math.min(zoom, this.closest));
    const within = (/** @type {number} */ at, /** @type {number} */ axis, /** @type {number} */ scale) => {
      const middle = this.bounds[axis] + this.bounds[axis + 2] / 2;
      const slack = Math.max(0, (this.bounds[axis + 2] - this.#size[axis] / scale) / 2);
      return Math.max(middle - slack, Math.min(at, middle + slack));
    };
    this.camera = { x: within(x, 0, zoom), y: within(y, 1, zoom * this.aspect), zoom };
    for (const viewport of [this, ...this.#followers]) viewport.#follow(this);
  }

  /** @param {Viewport} leader */
  #follow(leader) {
    // Two maps of one body may have different numbers of cells.
    const ratio = this.bounds[2] / leader.bounds[2];
    this.camera = { x: leader.camera.x * ratio, y: leader.camera.y * ratio, zoom: leader.camera.zoom / ratio };
    this.redraw();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (this.signal.aborted) return;
      const { x, y, zoom } = this.camera;
      if (leader === this)
        remember({ at: zoom > this.fitting * 1.01 ? [x, y, zoom].map((part) => part.toFixed(2)).join() : null });
      this.settled.forEach((listener) => listener());
    }, SETTLING_MS);
  }

  /** Makes two pan and zoom together. @param {Viewport} other */
  join(other) {
    this.#followers.push(other);
    other.#followers.push(this);
  }

  /** @param {number} factor @param {Point} [about] A point that stays where it is. */
  zoomBy(factor, about = [this.camera.x, this.camera.y]) {
    const zoom = Math.max(this.fitting, Math.min(this.camera.zoom * factor, this.closest));
    const share = this.camera.zoom / zoom;
    this.look(about[0] + (this.camera.x - about[0]) * share, about[1] + (this.camera.y - about[1]) * share, zoom);
  }

  redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      const [width, height] = this.#size.map((side) => Math.round(side * devicePixelRatio));
      if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
      const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
      pen.reset();
      pen.scale(devicePixelRatio, devicePixelRatio);
      this.painters.forEach((paint) => paint(pen));
    });
  }

  /** @param {CanvasRenderingContext2D} pen @param {CanvasImageSource} image @param {Rectangle} window */
  drawImage(pen, image, [x, y, width, height]) {
    pen.drawImage(image, ...this.toScreen([x, y]), width * this.camera.zoom, height * this.camera.zoom * this.aspect);
  }

  #listen() {
    const { canvas } = this;
    const at = (/** @type {MouseEvent} */ event) => this.toWorld([event.offsetX, event.offsetY]);
    const hover = (/** @type {MouseEvent} */ event) => this.onHover(at(event));
    canvas.onpointermove = hover;
    canvas.onpointerdown = (press) => {
      const [start, drag] = [at(press), this.grab(at(press))];
      let hasMoved = false;
      canvas.setPointerCapture(press.pointerId);
      canvas.onpointermove = (event) => {
        hasMoved ||= Math.hypot(event.offsetX - press.offsetX, event.offsetY - press.offsetY) > CLICK_PIXELS;
        if (!hasMoved) return;
        const [[x, y], { camera }] = [at(event), this];
        if (drag) drag.move([x, y]);
        else this.look(camera.x + start[0] - x, camera.y + start[1] - y, camera.zoom);
      };
      canvas.onpointerup = (event) => {
        canvas.onpointermove = hover;
        canvas.onpointerup = null;
        if (hasMoved) drag?.drop(at(event));
        else if (this.holds(start)) this.onClick(start);
      };
    };
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        this.zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), at(event));
      },
      { passive: false },
    );
    canvas.onkeydown = (event) => {
      const [{ x, y, zoom }, step] = [this.camera, 80 / this.camera.zoom];
      /** @type {Record<string, () => void>} */
      const keys = {
        ArrowLeft: () => this.look(x - step, y, zoom),
        ArrowRight: () => this.look(x + step, y, zoom),
        ArrowUp: () => this.look(x, y - step, zoom),
        ArrowDown: () => this.look(x, y + step, zoom),
        "+": () => this.zoomBy(1.4),
        "=": () => this.zoomBy(1.4),
        "-": () => this.zoomBy(1 / 1.4),
        Enter: () => this.onClick([x, y]),
      };
      if (!(event.key in keys) || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      keys[event.key]();
      this.onHover([this.camera.x, this.camera.y]);
    };
  }
}
