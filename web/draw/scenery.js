// The solids, the zones and the openings, as the structs of common.wgsl.

import { stageOf } from "../camera.js";
import { add, cross, length, scaled, subtract, unit } from "../vectors.js";
import { addTree, boxAround } from "./mesh_tree.js";

/** @import { About, Mark, Opening, Shape, Solid } from "../types.js" */

/**
 * @typedef {{shape: number, a: number[], b: number[], radius?: number, nodes?: number[]}} Form
 * @typedef {{axes: number[][], shift: number[]}} Placing
 * @typedef {Form & Placing & {role: number, tint: number[]}} Prop In stage units.
 */

const SOLID_FLOATS = 32;
const SHAPES = { box: 0, sphere: 1, cylinder: 2, mesh: 3 };
const ROLES = { wall: 0, body: 1, container: 2, zone: 3, opening: 4 };
const AT_REST = { axes: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], shift: [0, 0, 0] };
const COLLAR = 0.035; // The depth of an opening's mark.

const GLASS = [0.55, 0.78, 1];
const BODY_TINTS = [[1, 0.62, 0.03], [0.9, 0.07, 0.1], [0.16, 0.7, 0.2], [0.55, 0.25, 0.95]];
const MARK_TINTS = {
  emitter: [0.15, 1, 0.5],
  outlet: [1, 0.25, 0.5],
  sink: [1, 0.25, 0.5],
  absorber: [0.8, 0.6, 0.25],
};

export class Scenery {
  /** @type {number[][]} */
  #nodes = [];
  #stage;
  #props;

  /** @param {GPUDevice} device @param {About} about */
  constructor(device, about) {
    this.device = device;
    this.about = about;
    this.#stage = stageOf(about);
    this.#props = [
      ...about.solids.map((solid) => this.#solid(solid)),
      ...about.marks.map((mark) => this.#mark(mark)),
    ];
    const nodes = new Float32Array(this.#nodes.flat());
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    const allocate = (/** @type {number} */ floats) =>
      device.createBuffer({ size: 4 * Math.max(floats, SOLID_FLOATS), usage });
    this.solids = allocate(SOLID_FLOATS * this.#props.length);
    this.nodes = allocate(nodes.length);
    device.queue.writeBuffer(this.nodes, 0, nodes);
  }

  /** @param {Float32Array} poses As in Particles. */
  move(poses) {
    const numbers = this.#props.flatMap((prop, k) => {
      const { shape, a, b, radius = 0, nodes = [0, 0], role, tint } = prop;
      const pose = poses.subarray(12 * k, 12 * k + 12);
      const { axes, shift } = pose.length > 0 ? this.#placing(prop, pose) : prop;
      const turn = axes.flatMap((axis) => [...axis, 0]);
      return [...a, shape, ...b, radius, ...turn, ...shift, role, ...tint, 0, ...nodes, 0, 0];
    });
    this.device.queue.writeBuffer(this.solids, 0, new Float32Array(numbers));
  }

  destroy() {
    this.solids.destroy();
    this.nodes.destroy();
  }

  /** @param {number[]} point */
  #staged(point) {
    return scaled(subtract(point, this.#stage.center), this.#stage.scale);
  }

  /**
   * A solid that drifts along a periodic axis comes round again.
   * @param {Form} form @param {Float32Array} pose
   */
  #placing({ a, b }, pose) {
    const axes = [0, 4, 8].map((k) => [...pose.subarray(k, k + 3)]);
    const turned = (/** @type {number[]} */ point) =>
      axes.map((axis, k) => scaled(axis, point[k])).reduce(add);
    const shift = this.#staged(add(turned(this.#stage.center), [pose[3], pose[7], pose[11]]));
    const middle = scaled(add(a, b), 0.5);
    const now = subtract(add(turned(middle), shift), this.#staged([0, 0, 0]));
    const laps = scaled(this.about.periods, this.#stage.scale)
      .map((period, k) => period && period * Math.round(now[k] / period));
    return { axes, shift: subtract(shift, laps) };
  }

  /** @param {Shape} shape @returns {Form} */
  #form({ box, sphere, cylinder, mesh }) {
    /** @param {number} shape @param {number[][]} ends */
    const between = (shape, ends, radius = 0) => {
      const [a, b] = ends.map((end) => this.#staged(end));
      return { shape, a, b, radius: radius * this.#stage.scale };
    };
    if (box) return between(SHAPES.box, [box.min, box.max]);
    if (sphere) return between(SHAPES.sphere, [sphere.center, sphere.center], sphere.radius);
    if (cylinder) return between(SHAPES.cylinder, [cylinder.from, cylinder.to], cylinder.radius);
    const vertices = mesh?.vertices.map((vertex) => this.#staged(vertex)) ?? [];
    const first = this.#nodes.length;
    addTree(this.#nodes, vertices, mesh?.triangles ?? []);
    const { min: a, max: b } = boxAround(vertices);
    return { shape: SHAPES.mesh, a, b, nodes: [first, this.#nodes.length] };
  }

  /** @param {Solid} solid @returns {Prop} */
  #solid(solid) {
    const number = this.about.solids.filter(({ free }) => free).indexOf(solid);
    const role = solid.container ? ROLES.container : solid.free ? ROLES.body : ROLES.wall;
    const tint = solid.free ? BODY_TINTS[number % BODY_TINTS.length] : GLASS;
    return { ...this.#form(solid), ...AT_REST, role, tint };
  }

  /** @param {Mark} mark @returns {Prop} */
  #mark(mark) {
    const tint = MARK_TINTS[mark.kind];
    if (!mark.opening) return { ...this.#form(mark), ...AT_REST, role: ROLES.zone, tint };
    const from = mark.kind === "emitter" ? -COLLAR : 0;
    return { ...this.#collar(mark.opening, from), role: ROLES.opening, tint };
  }

  /** Its own x is the direction of the flow. @param {Opening} opening @param {number} from */
  #collar({ center, direction, size, round }, from) {
    const level = cross([0, 0, 1], direction);
    const across = length(level) > 1e-9 ? unit(level) : [1, 0, 0];
    const [y, z] = scaled(size, this.#stage.scale / 2);
    const form = round
      ? { shape: SHAPES.cylinder, a: [from, 0, 0], b: [from + COLLAR, 0, 0], radius: y }
      : { shape: SHAPES.box, a: [from, -y, -z], b: [from + COLLAR, y, z] };
    const axes = [direction, across, cross(direction, across)];
    return { ...form, axes, shift: this.#staged(center) };
  }
}
