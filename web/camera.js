// A camera that orbits a 3D scene, or looks straight at a 2D one.

import { add, clamp, dot, length, scaled, subtract } from "./vectors.js";

/** @import { About, Pose, Stage } from "./types.js" */

const LENS = 0.3; // Half the picture's height at depth 1.
const FILLED = [0.92, 0.77]; // Shares of the picture's width and height that the scene may fill.
const LOW_AIM = 0.4; // Of half the height. Perspective enlarges the lower corners most.
const RADIANS_PER_PICTURE = 2;

/** @param {About} about @returns {Stage} */
export function stageOf({ bounds, solids, dimensions }) {
  const tight = scaled(subtract(bounds.max, bounds.min), 0.5);
  // Fluid that no solid holds gets room to spread.
  const half = solids.length > 0
    ? tight
    : tight.map((_, axis) => axis < dimensions ? Math.max(...tight) : 0);
  const scale = 1 / length(half);
  return { center: add(bounds.min, tight), scale, extent: scaled(half, scale) };
}

/** Points of the picture run from -1 to 1, rightwards and upwards. */
export class Camera {
  #yaw = 0.5;
  #pitch = 0.4;
  #zoom = 1;
  #target = [0, 0, 0];

  /** @param {About} about @param {HTMLElement} picture */
  constructor(about, picture) {
    this.flat = about.dimensions === 2;
    this.stage = stageOf(about);
    this.picture = picture;
    this.opening = this.#axes();
    this.lowness = about.solids.length > 0 ? LOW_AIM * this.stage.extent[2] : 0;
    this.#target[2] = -this.lowness;
  }

  #axes() {
    if (this.flat) return { right: [1, 0, 0], up: [0, 1, 0], forward: [0, 0, -1] };
    const [x, y] = [-Math.sin(this.#yaw), Math.cos(this.#yaw)];
    const [rise, run] = [Math.sin(this.#pitch), Math.cos(this.#pitch)];
    return { right: [y, -x, 0], up: [x * rise, y * rise, run], forward: [x * run, y * run, -rise] };
  }

  /** The distance from which the opening view shows every corner. @param {number[]} lens */
  #framing(lens) {
    const { right, up, forward } = this.opening;
    const needs = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bits) => {
      const corner = this.stage.extent.map((half, axis) => bits >> axis & 1 ? half : -half);
      corner[2] += this.lowness;
      return [right, up].map((axis, k) =>
        Math.abs(dot(corner, axis)) / (lens[k] * FILLED[k]) - dot(corner, forward)
      );
    });
    return Math.max(...needs);
  }

  /** @returns {Pose} */
  get pose() {
    const { clientWidth, clientHeight } = this.picture;
    const lens = [LENS * Math.max(clientWidth, 1) / Math.max(clientHeight, 1), LENS];
    const axes = this.#axes();
    const back = scaled(axes.forward, this.#framing(lens) / this.#zoom);
    return { ...axes, lens, eye: subtract(this.#target, back) };
  }

  /**
   * The line of sight through a point of the picture, and its place at the target's depth.
   * @param {number[]} at
   */
  sight([x, y]) {
    const { eye, right, up, forward, lens } = this.pose;
    const ray = add(forward, add(scaled(right, x * lens[0]), scaled(up, y * lens[1])));
    const depth = dot(subtract(this.#target, eye), forward);
    const point = add(eye, scaled(ray, depth));
    return {
      point,
      position: add(this.stage.center, scaled(point, 1 / this.stage.scale)),
      line: scaled(ray, 1 / length(ray)),
      pixelsPerMetre: this.stage.scale * this.picture.clientHeight / (2 * depth * lens[1]),
    };
  }

  /** Whether the scene's bounds show at a point of the picture. @param {number[]} at */
  covers(at) {
    const { point, line } = this.sight(at);
    const spans = this.stage.extent.map((half, axis) =>
      [-half, half].map((face) => (face - point[axis]) / line[axis]).sort((a, b) => a - b)
    );
    return Math.max(...spans.map(([near]) => near)) < Math.min(...spans.map(([, far]) => far));
  }

  /** Orbits in 3D and pans in 2D. @param {number[]} from @param {number[]} to */
  drag(from, to) {
    if (this.flat) return this.#shift(subtract(this.sight(from).point, this.sight(to).point));
    const [x, y] = scaled(subtract(to, from), RADIANS_PER_PICTURE);
    this.#yaw -= x;
    this.#pitch = clamp(this.#pitch - 0.5 * y, 0.03, 1.5);
  }

  /** In 2D the point under `at` stays there. @param {number} factor @param {number[]} at */
  zoom(factor, at) {
    const before = this.sight(at).point;
    this.#zoom = clamp(this.#zoom * factor, 0.4, this.flat ? 40 : 4);
    if (this.flat) this.#shift(subtract(before, this.sight(at).point));
  }

  /** @param {number[]} offset */
  #shift(offset) {
    const { extent } = this.stage;
    this.#target = add(this.#target, offset).map((x, k) => clamp(x, -2 * extent[k], 2 * extent[k]));
  }
}
