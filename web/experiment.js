// A source of particles, kept in line with the visitor's choices.

import { coloringOf, quantitiesOf, tintsOf } from "./coloring.js";
import { eased, settingsOf, sizeOf, slidersFor } from "./controls.js";
import { sceneText } from "./scene_file.js";
import { dot, length, subtract } from "./vectors.js";

/** @import { Camera } from "./camera.js" */
/** @import { Choices } from "./choices.js" */
/** @import { Values } from "./controls.js" */
/** @import { Shot, Source } from "./types.js" */

const POINTER_RADIUS = 0.085; // Of the scene's diagonal.
const POINTER_WORK = { push: 2.2, pull: -1.6 }; // Strength × radius, over the reference speed².

export class Experiment {
  /** @type {number | null} */
  #inspected = null;
  #easedUntil = 0;
  #sent = "";

  /** @param {Source} source @param {Choices} choices @param {Camera} camera */
  constructor(source, choices, camera) {
    this.source = source;
    this.choices = choices;
    this.camera = camera;
    this.about = source.about;
    this.tints = tintsOf(source.about);
    this.sliders = slidersFor(source.about, source.supports);
    this.layout = { support: this.sliders.support.initial, index: source.about.index };
    const { rest_density: density } = this.about.present_settings ?? this.about.settings;
    this.applied = { ...this.values, density };
    this.#easedUntil = source.time;
    this.pointerRadius = Math.max(POINTER_RADIUS * sizeOf(source.about), 3 * source.about.spacing);
  }

  get values() {
    return this.choices.values(this.sliders);
  }

  get settings() {
    return settingsOf(this.about, this.sliders, this.applied);
  }

  get index() {
    return this.choices.oneOf("index", /** @type {const} */ ([this.about.index, "grid", "hash"]));
  }

  get showsCells() {
    return Boolean(this.source.inspect) && this.choices.oneOf("cells", ["off", "on"]) === "on";
  }

  get view() {
    return this.showsCells ? "particles" : this.choices.oneOf("view", ["liquid", "particles"]);
  }

  get coloring() {
    const name = this.choices.oneOf("color", quantitiesOf(this.about));
    return coloringOf(name, this.about, this.settings);
  }

  /** Whether the choices ask for more work than the scene's own settings do. */
  get isBurdened() {
    const { values, sliders } = this;
    const costly = /** @type {const} */ (["viscosity", "stiffness", "density", "support", "step"]);
    return this.index !== this.about.index ||
      costly.some((key) => values[key] !== sliders[key].initial);
  }

  /** The particles start at the scene's own density, so another has to be eased in. */
  #startingValues() {
    return { ...this.values, density: this.sliders.density.initial };
  }

  /** @param {Values} values */
  #apply(values) {
    this.applied = values;
    const text = JSON.stringify(this.settings);
    if (text !== this.#sent) this.source.set?.(this.settings);
    this.#sent = text;
  }

  /** Hands the source whatever has changed. */
  async sync() {
    const { source, values, index } = this;
    if (values.support !== this.layout.support || index !== this.layout.index) {
      if (source.relayoutRestarts) this.#apply(this.#startingValues());
      await source.relayout?.(values.support, index);
      this.layout = { support: values.support, index };
    }
    const seconds = Math.max(source.time - this.#easedUntil, 0);
    this.#apply(eased(this.about, this.applied, values, seconds));
    this.#easedUntil = source.time;

    if (this.showsCells && source.chosenMaterial === null && source.particles.count > 0) {
      await this.pick(null);
    }
    if (!this.showsCells && this.#inspected !== null) await this.#inspect(null);
  }

  async reset() {
    this.#apply(this.#startingValues());
    await this.source.reset();
  }

  /** @param {number[] | null} at A point of the picture. @param {"push" | "pull"} tool */
  point(at, tool) {
    if (!at) return this.source.point?.(null);
    const { position, line } = this.camera.sight(at);
    const radius = this.pointerRadius;
    const { reference_speed: speed, settings } = this.about;
    const strength = POINTER_WORK[tool] * Math.min(speed ** 2, settings.stiffness / 4) / radius;
    this.source.point?.({ position, line: this.camera.flat ? [0, 0, 0] : line, radius, strength });
  }

  /**
   * Inspects the particle at a point of the picture, or else one in the thick of the fluid.
   * @param {number[] | null} at
   */
  async pick(at) {
    const { places, readings } = await this.source.read();
    const { position, line } = at ? this.camera.sight(at) : middleOf(places);
    let [best, least] = [0, Infinity];
    for (let k = 0; k < places.length; k += 4) {
      const offset = subtract([places[k], places[k + 1], places[k + 2]], position);
      const along = dot(offset, line);
      const miss = Math.sqrt(Math.max(length(offset) ** 2 - along ** 2, 0));
      const score = miss + (this.camera.flat ? 0 : 0.02 * along); // Prefers the one in front.
      if (score < least) [best, least] = [k, score];
    }
    await this.#inspect(readings[best + 3] ?? null);
  }

  /** @param {number | null} id */
  async #inspect(id) {
    await this.source.inspect?.(id);
    this.#inspected = id;
  }

  /** @returns {Shot} */
  get shot() {
    const { about, source, camera } = this;
    return {
      about,
      particles: source.particles,
      stage: camera.stage,
      pose: camera.pose,
      coloring: this.coloring,
      tints: this.tints,
      liquid: this.view === "liquid",
      drawnRadius: this.applied.radius,
      swelling: this.settings.particle_volume ** (1 / about.dimensions),
      support: this.layout.support,
      cells: this.showsCells && source.cells || null,
    };
  }

  get sceneText() {
    const { about, sliders, values, index } = this;
    return sceneText(about, settingsOf(about, sliders, values), { support: values.support, index });
  }
}

/** @param {Float32Array} places */
function middleOf(places) {
  const position = [0, 0, 0];
  for (let k = 0; k < places.length; k += 4) {
    for (let axis = 0; axis < 3; axis++) position[axis] += 4 * places[k + axis] / places.length;
  }
  return { position, line: [0, 0, 0] };
}
