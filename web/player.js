// Plays a solver on WebGPU. The engine hands over its kernels and their order as a plan
// (src/backends/webgpu/plan.hpp), so nothing here knows what they compute.

import { allocate, compile, encodePass, submitAndRead, submitTimed } from "./dispatch.js";
import { learn, loopsOf, unroll } from "./loops.js";
import { posesOf } from "./poses.js";

/** @import { Dispatch, Kernel } from "./dispatch.js" */
/** @import { Op, Progress } from "./loops.js" */
/** @import { Cells, Pointer } from "./types.js" */

/**
 * @typedef {{support: number, index: string, radius: number, slots: number, cells: Cells, world: number[]}} Layout
 *
 * @typedef {object} Plan
 * @property {number} dimensions
 * @property {number} count At the start.
 * @property {number} capacity
 * @property {number} layer The most particles that a step adds.
 * @property {Record<string, number>} buffers The bytes of each.
 * @property {Kernel[]} kernels
 * @property {Record<"start" | "advance" | "show" | "inspect", Op[]>} programs
 * @property {Record<string, number>} words Places in the buffer "state".
 * @property {number[]} state Its words at the start.
 * @property {number[]} rows The words of that buffer at the start.
 * @property {{center: number, axes: number}[]} solids Places in it. Empty if no solid moves.
 * @property {Layout[]} layouts The scene's own comes first.
 * @property {[string, number][]} records The buffers that the particles' bytes fill, from where on. The rest
 *   of those bytes is for "lookups".
 */

const NO_PARTICLE = 0xffffffff;
/** Words that are set for one run only. */
const PASSING = ["remaining", "budget", "dt", "raised_pace"];

/**
 * The limits to ask a device for: its largest buffers.
 * @param {GPUAdapter} adapter
 */
export function limitsFor({ limits }) {
  return {
    maxBufferSize: limits.maxBufferSize,
    maxStorageBufferBindingSize: limits.maxStorageBufferBindingSize,
  };
}

/** A simulation. Await each call before the next, but for `set` and `point`. */
export class Fluid {
  #device;
  #plan;
  #bytes;
  #buffers;
  #dispatches;
  #layout;
  #chosen = NO_PARTICLE;
  /** As it was last read. */
  #state = new Float32Array();
  /** @type {Map<number, number[]>} What has been set, by its place in the state. */
  #settings = new Map();
  /** @type {Map<string, number> | null} The seconds of each kernel, while they are taken. */
  #times = null;

  /**
   * @param {GPUDevice} device
   * @param {Plan} plan
   * @param {ArrayBuffer} bytes The particles.
   */
  static async create(device, plan, bytes) {
    const buffers = await allocate(device, plan);
    const dispatches = await Promise.all(
      plan.kernels.map((kernel) => compile(device, kernel, buffers)),
    );
    const fluid = new Fluid(device, plan, bytes, buffers, dispatches);
    await fluid.reset();
    return fluid;
  }

  /**
   * @param {GPUDevice} device
   * @param {Plan} plan
   * @param {ArrayBuffer} bytes
   * @param {Record<string, GPUBuffer>} buffers
   * @param {Dispatch[]} dispatches
   */
  constructor(device, plan, bytes, buffers, dispatches) {
    this.#device = device;
    this.#plan = plan;
    this.#bytes = bytes;
    this.#buffers = buffers;
    this.#dispatches = dispatches;
    this.#layout = plan.layouts[0];
    this.count = plan.count;
    this.poses = new Float32Array();
    /** Of the particle that is inspected, while it is there. @type {number | null} */
    this.chosenMaterial = null;
    /** x, y, z and speed of each particle. */
    this.places = buffers.places;
    /** Its density, pressure, mark and material, and id. */
    this.readings = buffers.record4;
    this.supports = [...new Set(plan.layouts.map(({ support }) => support))].sort((a, b) => a - b);
    device.queue.writeBuffer(buffers.lookups, 0, bytes, 16 * plan.count * plan.records.length);
  }

  get isFull() {
    return this.count + this.#plan.layer > this.#plan.capacity;
  }

  /** The pressure solves since the last reset that ended above their tolerance. */
  get unconverged() {
    return this.#word("failures");
  }

  get cells() {
    return this.#layout.cells;
  }

  /** @param {Record<string, number | number[] | undefined>} settings They hold through a reset. */
  set(settings) {
    for (const [name, value] of Object.entries(settings)) {
      if (value !== undefined) this.#settings.set(this.#plan.words[name], [value].flat());
    }
  }

  /** @param {Pointer | null} pointer */
  point(pointer) {
    const entries = Object.entries(pointer ?? { strength: 0 });
    this.set(Object.fromEntries(entries.map(([name, value]) => [`pointer_${name}`, value])));
  }

  async reset() {
    const { queue } = this.#device;
    const { records, state } = this.#plan;
    const size = 16 * this.#plan.count;
    records.forEach(([name, start], k) =>
      queue.writeBuffer(this.#buffers[name], start, this.#bytes, k * size, size)
    );
    this.#state = new Float32Array(new Uint32Array(state).buffer);
    queue.writeBuffer(this.#buffers.state, 0, this.#state);
    queue.writeBuffer(this.#buffers.rows, 0, new Float32Array(this.#plan.rows));
    await this.relayout(this.#layout.support, this.#layout.index);
  }

  /**
   * A grid that would be too large gives way to the hash.
   * @param {number} support The radius in spacings, one of `supports`.
   * @param {string} index "grid" or "hash".
   */
  async relayout(support, index) {
    const fitting = this.#plan.layouts.filter((layout) => layout.support === support);
    this.#layout = fitting.find((layout) => layout.index === index) ?? fitting[0] ?? this.#layout;
    this.#device.queue.writeBuffer(this.#buffers.world, 0, new Uint32Array(this.#layout.world));
    // The start repeats the end of the last step, and needs that step's length and pace.
    const [dt, raised_pace] = ["last_dt", "pace"].map((name) => this.#word(name));
    this.set({ radius: this.#layout.radius, remaining: 0, dt, raised_pace });
    await this.#run(this.#plan.programs.start);
  }

  /**
   * @param {number} seconds
   * @param {number} mostSteps
   */
  async advance(seconds, mostSteps) {
    const budget = Math.min(Math.ceil(mostSteps), 2 ** 24);
    await this.#takeSteps(seconds, budget);
    return {
      seconds: Math.fround(seconds) - this.#word("remaining"),
      steps: budget - this.#word("budget"),
      dt: this.#word("last_dt"),
      diverged: this.#word("diverged") !== 0,
    };
  }

  /** @param {number | null} id The particle whose candidates and neighbours are marked from now on. */
  async inspect(id) {
    this.#chosen = id ?? NO_PARTICLE;
    await this.#run([]);
  }

  /** Means over a thousand particles or so, and how full the hash is. */
  async statistics() {
    await this.#run([], Math.ceil(this.count / 1009));
    const [, , surveyed, candidates, neighbors, occupied, shared] = new Uint32Array(
      await this.#fetch("notes"),
    );
    const { slots } = this.#layout;
    return {
      neighbors: neighbors / (surveyed || 1),
      candidates: candidates / (surveyed || 1),
      load: slots ? occupied / slots : null,
      collisions: slots ? shared / (occupied || 1) : null,
    };
  }

  /** Takes a few steps, and gives the seconds of each pass in one. Not every GPU tells. */
  async profile() {
    if (!this.#device.features.has("timestamp-query")) return { seconds: 0, passes: [] };
    const steps = 4; // Browsers round timestamps, so one step would not do.
    const times = this.#times = new Map();
    await this.#takeSteps(1, steps);
    this.#times = null;
    for (const kernel of [...this.#plan.programs.show, ...this.#plan.programs.inspect]) {
      times.delete(this.#dispatches[Number(kernel)].name);
    }
    const passes = [...times].map(([name, seconds]) => ({ name, seconds: seconds / steps }));
    return { seconds: 1 - this.#word("remaining"), passes };
  }

  async read() {
    const [places, readings] = await Promise.all([this.#fetch("places"), this.#fetch("record4")]);
    return {
      places: new Float32Array(places, 0, 4 * this.count),
      readings: new Float32Array(readings, 0, 4 * this.count),
    };
  }

  destroy() {
    for (const buffer of Object.values(this.#buffers)) buffer.destroy();
  }

  /** @param {string} name */
  #word(name) {
    return this.#state[this.#plan.words[name]];
  }

  /** @param {number} seconds @param {number} budget */
  #takeSteps(seconds, budget) {
    const { advance } = this.#plan.programs;
    // A step too many costs less than waiting for the GPU twice.
    for (const loop of loopsOf(advance)) loop.expected = Math.min((loop.expected ?? 0) + 1, budget);
    this.set({ remaining: seconds, budget });
    return this.#run(advance);
  }

  /**
   * Runs a program, and then lays the particles out for drawing.
   * @param {Op[]} ops
   * @param {number} stride Between the particles to survey, or 0 for none.
   */
  async #run(ops, stride = 0) {
    const { queue } = this.#device;
    const { words, programs, solids } = this.#plan;
    for (const [word, values] of this.#settings) {
      queue.writeBuffer(this.#buffers.state, 4 * word, new Float32Array(values));
    }
    for (const name of PASSING) this.#settings.delete(words[name]);
    const orders = new Uint32Array([this.#chosen, stride, 0, 0, 0, 0, 0, 0]);
    queue.writeBuffer(this.#buffers.notes, 0, orders);
    const inspects = stride > 0 || this.#chosen !== NO_PARTICLE;
    const program = [...ops, ...programs.show, ...inspects ? programs.inspect : []];

    /** @type {Progress | undefined} */
    let progress;
    do {
      const cleared = new Uint32Array(words.rounds - words.skipping);
      queue.writeBuffer(this.#buffers.state, 4 * words.skipping, cleared);
      const dispatches = unroll(program, progress).map((kernel) => this.#dispatches[kernel]);
      if (this.#times) await submitTimed(this.#device, dispatches.splice(0), this.#times);
      const [bytes, rows, notes] = await Promise.all([
        this.#fetch("state", dispatches),
        solids.length > 0 && this.#fetch("rows"),
        inspects && this.#fetch("notes"),
      ]);
      const state = new Uint32Array(bytes);
      const [peaks, rounds] = [words.peaks, words.rounds].map((word) => state.subarray(word));
      progress = { stalled: state[words.stalled], peaks, rounds };
      learn(program, progress);
      if (!progress.stalled) this.#take(bytes, rows, notes);
    } while (progress.stalled);
  }

  /**
   * @param {ArrayBuffer} state
   * @param {ArrayBuffer | false} rows
   * @param {ArrayBuffer | false} notes
   */
  #take(state, rows, notes) {
    this.#state = new Float32Array(state);
    this.count = new Uint32Array(state)[this.#plan.words.count];
    if (rows) this.poses = posesOf(this.#plan, new Float32Array(rows));
    const material = notes && new Uint32Array(notes).at(-1);
    this.chosenMaterial = material ? material - 1 : null;
  }

  /**
   * Submits some dispatches, and then reads a buffer.
   * @param {string} name
   * @param {Dispatch[]} dispatches
   */
  async #fetch(name, dispatches = []) {
    const encoder = this.#device.createCommandEncoder();
    encodePass(encoder, dispatches);
    return await submitAndRead(this.#device, encoder, this.#buffers[name]);
  }
}
