// A simulation that runs in this page, on the visitor's GPU.

import { Fluid } from "../player.js";
import { fetchOk, overLimit, stopped } from "../problems.js";

/** @import { About, Pointer, Settings, Source } from "../types.js" */

/** @implements {Source} */
export class LocalSource {
  time = 0;
  dt = 0;
  #stepsPerSecond = 100; // Of real time.

  /** @param {GPUDevice} device @param {string} preset @param {number} count */
  static async load(device, preset, count) {
    const path = `states/${encodeURIComponent(preset)}/${count}`;
    const { about, plan } = await (await fetchOk(`${path}.json`)).json();
    const packed = (await fetchOk(`${path}.bin`)).body;
    const bytes = await new Response(packed?.pipeThrough(new DecompressionStream("gzip")))
      .arrayBuffer();
    try {
      return new LocalSource(about, await Fluid.create(device, plan, bytes), count);
    } catch (error) {
      // The player reports a limit with a plain Error. Any other kind is a fault.
      throw error instanceof Error && error.name === "Error" ? overLimit(error.message) : error;
    }
  }

  /** @param {About} about @param {Fluid} fluid @param {number} nominalCount As in lab.json. */
  constructor(about, fluid, nominalCount) {
    this.about = about;
    this.fluid = fluid;
    this.nominalCount = nominalCount;
    this.supports = fluid.supports;
  }

  get particles() {
    const { places, readings, count, poses } = this.fluid;
    return { places, readings, count, total: count, poses };
  }

  get isFull() {
    return this.fluid.isFull;
  }

  get unconverged() {
    return this.fluid.unconverged;
  }

  get chosenMaterial() {
    return this.fluid.chosenMaterial;
  }

  get cells() {
    return this.fluid.cells;
  }

  /** @param {number} seconds @param {number} patience */
  async advance(seconds, patience) {
    const start = performance.now();
    const steps = await this.run(seconds, Math.ceil(patience * this.#stepsPerSecond));
    const rate = 1000 * Math.max(steps, 1) / Math.max(performance.now() - start, 1);
    this.#stepsPerSecond += 0.5 * (rate - this.#stepsPerSecond);
  }

  /** Returns the number of steps taken. @param {number} seconds @param {number} mostSteps */
  async run(seconds, mostSteps) {
    const leg = await this.fluid.advance(seconds, mostSteps);
    if (leg.diverged) throw stopped();
    this.time += leg.seconds;
    this.dt = leg.dt;
    return leg.steps;
  }

  async step() {
    await this.run(Math.max(1, 100 * this.dt), 1);
  }

  async reset() {
    await this.fluid.reset();
    this.time = 0;
  }

  /** @param {number} support @param {"grid" | "hash"} index */
  relayout(support, index) {
    return this.fluid.relayout(support, index);
  }

  /** Timing the passes takes a few steps. @param {boolean} mayStep */
  async measure(mayStep) {
    const statistics = await this.fluid.statistics();
    if (!mayStep) return statistics;
    const { seconds, passes } = await this.fluid.profile();
    this.time += seconds;
    return { ...statistics, passes };
  }

  /** @param {Settings} settings */
  set(settings) {
    this.fluid.set(settings);
  }

  /** @param {Pointer | null} pointer */
  point(pointer) {
    this.fluid.point(pointer);
  }

  /** @param {number | null} id */
  inspect(id) {
    return this.fluid.inspect(id);
  }

  read() {
    return this.fluid.read();
  }

  destroy() {
    this.fluid.destroy();
  }
}
