// Someone of the season's player's size, who walks on the rock or flies, and never passes through it.

/** @import { Built } from "../types.js" */
/** @import { Rock } from "./rock.js" */
/** @import { Vector } from "./scene.js" */

const GRAVITY = 14;
const JUMP = 5.2;
/** No single move is longer, so that nothing thin is stepped through. */
const STRIDE = 0.08;

export class Walker {
  isFlying = false;
  yaw = 0;
  pitch = -0.08;
  #rise = 0;
  #isStanding = true;

  /** @param {Rock} rock @param {Built["player"]} player @param {Vector} feet */
  constructor(rock, player, feet) {
    this.rock = rock;
    this.feet = /** @type {Vector} */ ([...feet]);
    this.radius = player.radius_mm / 1000;
    this.height = player.height_mm / 1000;
    this.step = player.step_mm / 1000;
    /** How far the steepest slope runs while it rises by a step. */
    this.tread = Math.min(this.step / Math.tan((player.slope_mdeg / 180_000) * Math.PI), 0.6 * this.radius);
  }

  /** @returns {Vector} */
  get eye() {
    return [this.feet[0], this.feet[1], this.feet[2] + this.height * 0.92];
  }

  /** @param {Vector} velocity Its z is a jump when walking. @param {number} seconds */
  move(velocity, seconds) {
    this.rock.isKnownAround(this.feet, 4);
    const parts = Math.ceil((Math.max(Math.hypot(...velocity), Math.abs(this.#rise)) * seconds) / STRIDE) || 1;
    for (
      let part = 0;
      part < parts &&
      this.rock.isKnownAround([this.feet[0], this.feet[1], this.feet[2] + this.height / 2], this.height);
      part++
    ) {
      this.#advance(velocity, seconds / parts);
    }
  }

  /** @param {Vector} velocity @param {number} seconds */
  #advance([east, north, up], seconds) {
    if (this.isFlying) this.#rise = up;
    else this.#rise = this.#isStanding ? (up > 0 ? JUMP : 0) : Math.max(this.#rise - GRAVITY * seconds, -30);
    const [x, y, z] = this.feet;
    const next = this.#pushedOut([x + east * seconds, y + north * seconds, z + this.#rise * seconds]);
    const floor = this.#floorUnder(next, this.#isStanding && this.#rise <= 0 && !this.isFlying ? this.step : 0);
    // A riser is as steep as a cliff, so what counts is whether the ground goes on rising past a step.
    const share = this.tread / (Math.hypot(east, north) || 1);
    const isClimbing = floor !== null && floor > z + 0.01 && !this.isFlying;
    const isTooSteep = isClimbing && this.rock.density([x + east * share, y + north * share, z + this.step + 0.1]) < 0;
    const fits = this.#spheres([next[0], next[1], floor ?? next[2]]).every(
      (centre) => this.rock.density(centre) > 0.3 * this.radius,
    );
    if (fits && !isTooSteep) {
      this.feet = /** @type {Vector} */ ([next[0], next[1], floor ?? next[2]]);
      this.#isStanding = floor !== null;
    } else this.#rise = Math.min(this.#rise, 0);
  }

  /** The body above the highest step, as spheres. @param {Vector} feet @returns {Vector[]} */
  #spheres([x, y, z]) {
    const [low, high] = [this.step + this.radius, this.height - this.radius];
    return [low, (low + high) / 2, high].map((above) => [x, y, z + above]);
  }

  /** @param {Vector} feet @returns {Vector} */
  #pushedOut(feet) {
    for (const sphere of [0, 1, 2]) {
      const centre = this.#spheres(feet)[sphere];
      const overlap = Math.min(0.8 * this.radius - this.rock.density(centre), 2 * STRIDE);
      if (overlap <= 0) continue;
      const [east, north, up] = this.rock.normal(centre);
      // A wall pushes a walker back, and never up.
      feet = [
        feet[0] + east * overlap,
        feet[1] + north * overlap,
        feet[2] + (this.isFlying ? up : Math.min(up, 0)) * overlap,
      ];
    }
    return feet;
  }

  /** The height of the floor, from a step above the feet to so far below. @param {Vector} feet @param {number} below */
  #floorUnder([x, y, z], below) {
    for (let above = this.step + 0.05; above >= -below - 0.05; above -= 0.05) {
      const density = this.rock.density([x, y, z + above]);
      if (density <= 0)
        return z + above + (0.05 * density) / (density - Math.max(this.rock.density([x, y, z + above + 0.05]), 1e-6));
    }
    return null;
  }
}
