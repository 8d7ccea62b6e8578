// Frames that the program sends: of a run that goes on, or of an output folder.

import { fetchOk, stopped } from "../problems.js";

/** @import { About, Particles, Pointer, Settings, Source } from "../types.js" */

const HEADER_FLOATS = 8;
const SUPPORTS = [1.8, 2, 2.2, 2.4, 2.6, 2.8, 3];
const STATUS_MILLISECONDS = 500;

/** @returns {Promise<About>} */
const fetchAbout = async () => (await fetchOk("api/about")).json();

class RemoteSource {
  time = 0;
  dt = 0;
  unconverged = 0;
  #arrays = { places: new Float32Array(), readings: new Float32Array() };

  /** @param {GPUDevice} device @param {About} about */
  constructor(device, about) {
    this.device = device;
    this.about = about;
    this.supports = SUPPORTS;
    this.particles = this.#allocate(1);
  }

  /** @param {number} count @returns {Particles} */
  #allocate(count) {
    const shape = { size: 16 * count, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST };
    const [places, readings] = [0, 1].map(() => this.device.createBuffer(shape));
    return { places, readings, count: 0, total: 0, poses: new Float32Array() };
  }

  /** @param {string} url */
  async show(url) {
    const floats = new Float32Array(await (await fetchOk(url)).arrayBuffer());
    const [time, count, total, , dt, , , unconverged] = floats;
    const [places, readings] = [0, 1].map((k) =>
      floats.subarray(HEADER_FLOATS + 4 * count * k, HEADER_FLOATS + 4 * count * (k + 1))
    );
    if (places.byteLength > this.particles.places.size) {
      this.destroy();
      this.particles = this.#allocate(Math.ceil(1.25 * count)); // Emitters bring more.
    }
    this.device.queue.writeBuffer(this.particles.places, 0, places);
    this.device.queue.writeBuffer(this.particles.readings, 0, readings);
    Object.assign(this.particles, {
      count,
      total,
      poses: floats.subarray(HEADER_FLOATS + 8 * count),
    });
    Object.assign(this, { time, dt, unconverged });
    this.#arrays = { places, readings };
  }

  read() {
    return Promise.resolve(this.#arrays);
  }

  destroy() {
    this.particles.places.destroy();
    this.particles.readings.destroy();
  }
}

/** @implements {Source} */
export class LiveSource extends RemoteSource {
  /** @type {{settings?: Settings, pointer?: Pointer | null}} */
  #unsent = {};
  #lastStatus = 0;
  relayoutRestarts = true;

  /** @param {GPUDevice} device */
  static async open(device) {
    const source = new LiveSource(device, await fetchAbout());
    await source.show("api/frame");
    return source;
  }

  /** Sends an order and shows the frame after it. @param {object} order */
  async #control(order) {
    const body = JSON.stringify({ ...this.#unsent, ...order });
    this.#unsent = {};
    if (body !== "{}") {
      const headers = { "Content-Type": "application/json" };
      await fetchOk("api/control", { method: "POST", headers, body });
    }
    await this.show("api/frame");
  }

  /** The program keeps its own pace. */
  async advance() {
    await this.#control({});
    if (performance.now() - this.#lastStatus > STATUS_MILLISECONDS) await this.measure();
  }

  async measure() {
    const { error, passes } = await (await fetchOk("api/status")).json();
    this.#lastStatus = performance.now();
    if (error) throw stopped(error);
    return { passes };
  }

  step() {
    return this.#control({ step: true });
  }

  reset() {
    return this.#control({ reset: true });
  }

  /** @param {boolean} paused */
  pause(paused) {
    return this.#control({ paused });
  }

  /** @param {number} support @param {"grid" | "hash"} index */
  relayout(support, index) {
    return this.#control({ support, index });
  }

  /** @param {Settings} settings */
  set(settings) {
    this.#unsent.settings = settings;
  }

  /** @param {Pointer | null} pointer */
  point(pointer) {
    this.#unsent.pointer = pointer;
  }
}

/** @implements {Source} */
export class ReplaySource extends RemoteSource {
  frame = 0;
  #clock = 0; // Runs on between frames.

  /** @param {GPUDevice} device */
  static async open(device) {
    const source = new ReplaySource(device, await fetchAbout());
    await source.reset();
    return source;
  }

  get #times() {
    return this.about.times ?? [0];
  }

  /** @param {number} frame */
  async seek(frame) {
    await this.show(`api/frame?index=${frame}`);
    this.frame = frame;
    this.#clock = this.#times[frame];
  }

  /** Plays in real time, or slower where that would take under a second. @param {number} seconds */
  async advance(seconds) {
    const times = this.#times;
    const last = times.length - 1;
    if (this.frame === last) return this.reset();
    const clock = this.#clock + seconds * Math.min(1, times[last] - times[0]);
    const due = times.findLastIndex((time) => time <= clock);
    if (due > this.frame) await this.seek(due);
    this.#clock = clock;
  }

  step() {
    return this.seek((this.frame + 1) % this.#times.length);
  }

  reset() {
    return this.seek(0);
  }
}
