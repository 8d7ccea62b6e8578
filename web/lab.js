// The lab's loop: it opens experiments, advances them and draws them.

import { Camera } from "./camera.js";
import { Choices } from "./choices.js";
import { Experiment } from "./experiment.js";
import { Pace, Resolution } from "./pace.js";
import { asProblem, LostDevice } from "./problems.js";
import { LocalSource } from "./sources/local.js";
import { LiveSource, ReplaySource } from "./sources/remote.js";
import { loadLargest } from "./sources/sizing.js";

/** @import { Renderer } from "./draw/renderer.js" */
/** @import { Problem } from "./problems.js" */
/** @import { Catalog, Measures, Source } from "./types.js" */

const LONGEST_FRAME = 0.1; // Seconds. Time lost beyond it is not made up for.
const LEAST_PATIENCE = 0.05;
const STILL_MILLISECONDS = 200;
const SLOW_WINDOWS = 3;
const PROBATION = 10; // Simulated seconds in which an automatic count may still be lowered.

/** @returns {Promise<number>} */
const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve));

/** Sends "open" when there is a new experiment, and "change" when there is anything new to show. */
export class Lab extends EventTarget {
  choices = new Choices();
  pace = new Pace();
  /** Set while the measures are shown, since taking them costs time. */
  measuring = false;
  /** @type {Measures} */
  measures = {};
  /** @type {Experiment | null} */
  experiment = null;
  /** @type {Problem | null} */
  problem = null;
  /** The particle count that is being loaded. @type {number | null} */
  loading = null;
  /** Whether the canvas shows the present state in full detail. */
  isSharp = false;

  /** @type {Map<string | symbol, () => unknown>} */
  #jobs = new Map();
  #wake = () => {};
  #changedAt = 0;
  #isDrawn = false;
  #drawSeconds = 0;

  /**
   * @param {Catalog} catalog
   * @param {{device: GPUDevice, isSoftware: boolean}} gpu
   * @param {Renderer} renderer
   */
  constructor(catalog, { device, isSoftware }, renderer) {
    super();
    this.catalog = catalog;
    this.device = device;
    this.isSoftware = isSoftware;
    this.renderer = renderer;
    this.canvas = renderer.main.canvas;
    this.resolution = new Resolution(this.canvas, isSoftware);
  }

  get paused() {
    return this.choices.oneOf("paused", ["no", "yes"]) === "yes";
  }

  get preset() {
    const { presets } = this.catalog;
    const name = this.choices.oneOf("preset", presets.map((preset) => preset.name));
    return presets.find((preset) => preset.name === name) ?? presets[0];
  }

  /** The preset's count that is nearest to the chosen one. Null leaves it to the lab. */
  get chosenCount() {
    const wanted = this.choices.number("count");
    if (!(wanted > 0) || this.catalog.mode !== "play") return null;
    const { counts } = this.preset;
    return counts.findLast((count, k) => k === 0 || wanted ** 2 > count * counts[k - 1]) ?? null;
  }

  /**
   * Does a job between two frames, when the source is idle.
   * @param {(experiment: Experiment) => unknown} job
   * @param {string | symbol} name It replaces a waiting job of the same name.
   */
  later(job, name = Symbol()) {
    this.#jobs.set(name, () => this.experiment && job(this.experiment));
    this.#wake();
  }

  /** @param {string} key @param {string | number | null} value */
  choose(key, value) {
    this.choices.set(key, value);
    this.redraw();
    this.#announce();
  }

  /** @param {boolean} paused */
  pause(paused) {
    this.choose("paused", paused ? "yes" : null);
    this.later(({ source }) => source.pause?.(this.paused), "pause");
  }

  step() {
    this.pause(true);
    this.later(({ source }) => source.step());
  }

  reset() {
    this.later((experiment) => experiment.reset(), "reset");
  }

  /** Call it between frames. */
  async measure() {
    if (!this.measuring) return;
    this.measures = { ...this.measures, ...await this.experiment?.source.measure?.(!this.paused) };
  }

  redraw() {
    this.#isDrawn = this.isSharp = false;
    this.#changedAt = performance.now();
    this.#wake();
  }

  /** Opens what the choices name. @param {number | null} [count] Overrides theirs. */
  open(count) {
    if (this.problem?.action === "restore") this.problem = null;
    this.#jobs.set("open", () => this.#open(count ?? this.chosenCount));
    this.#wake();
  }

  /** When the visitor has changed the address. */
  followAddress() {
    this.choices.read();
    this.open();
  }

  /** After a problem: starts again with the scene's own settings. */
  restore() {
    this.choices.restore("preset", "paused");
    if (this.catalog.mode !== "live" || !this.experiment) return this.open();
    this.problem = null;
    this.reset();
  }

  /**
   * The first problem stays, as the cause of any others. But work on a lost device may fail before
   * the loss is told.
   * @param {unknown} error
   */
  fail(error) {
    if (!this.problem || error instanceof LostDevice) this.problem = asProblem(error);
    this.loading = null;
    this.#announce();
  }

  #announce(name = "change") {
    this.dispatchEvent(new Event(name));
  }

  /** @param {number | null} count @returns {Promise<Source>} */
  #load(count) {
    if (this.catalog.mode === "live") return LiveSource.open(this.device);
    if (this.catalog.mode === "replay") return ReplaySource.open(this.device);
    const { preset } = this;
    const load = (/** @type {number} */ count) => {
      this.loading = count;
      this.#announce();
      return LocalSource.load(this.device, preset.name, count);
    };
    return count ? load(count) : loadLargest(preset, load);
  }

  /** @param {number | null} count */
  async #open(count) {
    const last = this.experiment;
    this.experiment = null;
    last?.source.destroy();
    const source = await this.#load(count);
    await source.pause?.(this.paused);
    const isSameScene = last?.about.title === source.about.title;
    const camera = last && isSameScene ? last.camera : new Camera(source.about, this.canvas);
    const experiment = new Experiment(source, this.choices, camera);
    await this.renderer.pipelines.kitFor(experiment.shot);
    Object.assign(this, { experiment, loading: null, pace: new Pace(), measures: {} });
    this.#announce("open");
  }

  async run() {
    this.open();
    let next = nextFrame();
    for (let last = performance.now();;) {
      const now = await next;
      next = nextFrame(); // Asked for now, so that a frame that runs late waits for no other.
      const hadJobs = this.#jobs.size > 0;
      try {
        if (!this.problem) await this.#frame(now - last);
      } catch (error) {
        this.fail(error);
      }
      const isIdle = this.paused && this.isSharp && this.#jobs.size === 0;
      if (isIdle) await new Promise((resolve) => this.#wake = () => resolve(null));
      last = hadJobs || isIdle ? performance.now() : now;
    }
  }

  /** @param {number} milliseconds Since the last frame. */
  async #frame(milliseconds) {
    for (const [name, job] of [...this.#jobs]) {
      if (this.#jobs.get(name) === job) this.#jobs.delete(name);
      await job();
      this.redraw();
    }
    const { experiment } = this;
    if (!experiment) return;
    await experiment.sync();
    if (!this.paused && milliseconds > 0) await this.#advance(experiment, milliseconds);
    if (!this.#isDrawn) this.#announce();
    await this.#draw(experiment);
  }

  /** @param {Experiment} experiment @param {number} milliseconds */
  async #advance(experiment, milliseconds) {
    const { source } = experiment;
    const before = source.time;
    const patience = Math.max(LEAST_PATIENCE, 2 * this.#drawSeconds);
    await source.advance(
      Math.min(milliseconds / 1000, Math.max(LONGEST_FRAME, patience)),
      patience,
    );
    this.redraw();
    // A hidden tab gets no frames, which says nothing about the GPU.
    const wasHidden = milliseconds > 1000 * Math.max(1, 10 * patience);
    if (wasHidden || !this.pace.count(Math.max(source.time - before, 0), milliseconds)) return;
    await this.measure();
    this.#keepRealTime(experiment);
  }

  /**
   * The trial sees calm fluid only, so its count can prove too high.
   * @param {Experiment} experiment
   */
  #keepRealTime({ source, isBurdened }) {
    if (!(source instanceof LocalSource) || this.chosenCount || isBurdened) return;
    const fewer = this.preset.counts.findLast((count) => count < source.nominalCount);
    if (fewer && this.pace.slowWindows >= SLOW_WINDOWS && source.time < PROBATION) this.open(fewer);
  }

  /** @param {Experiment} experiment */
  async #draw(experiment) {
    const { moving, still } = this.resolution;
    if (!this.#isDrawn) {
      this.#isDrawn = true;
      const milliseconds = await this.renderer.draw(experiment.shot, moving);
      this.#drawSeconds = milliseconds / 1000;
      this.resolution.learn(milliseconds);
    } else if (!this.isSharp && performance.now() - this.#changedAt > STILL_MILLISECONDS) {
      await this.renderer.draw(experiment.shot, still);
      this.isSharp = this.#isDrawn;
    }
  }
}
