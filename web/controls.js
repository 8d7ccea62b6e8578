// The controls: their ranges, which follow the scene's scales, and the settings they stand for.

import { clamp, length, scaled, subtract } from "./vectors.js";

/** @import { About, Settings } from "./types.js" */

/**
 * @typedef {object} Slider One with no range is not shown.
 * @property {string} label
 * @property {string} unit
 * @property {number} min
 * @property {number} max
 * @property {number} initial
 * @property {number} [power] Above 1, small values get more of the slider's length.
 * @property {number[]} [stops] The only values that it takes.
 * @property {string} [atMax] Shown in place of the greatest value.
 *
 * @typedef {ReturnType<typeof slidersFor>} Sliders
 * @typedef {Record<keyof Sliders, number>} Values
 */

const EASING = 0.4; // The time that a change takes, over that in which the fluid crosses the scene.

/** @param {About} about */
export const sizeOf = ({ bounds }) => length(subtract(bounds.max, bounds.min));

/** @param {About} about @param {number[]} supports */
export function slidersFor(about, supports) {
  const { gravity, viscosity, stiffness, rest_density: density, time_step: step } = about.settings;
  const radius = about.support * about.spacing;
  const sound = Math.sqrt(stiffness);
  const weight = length(gravity);
  // An incompressible fluid has no sound. Its stiffness only stands for the speed that is expected.
  const isRigid = about.method === "dfsph";
  const stable = isRigid ? 0.75 * about.spacing / about.reference_speed : 0.5 * radius / sound;
  const longest = Math.max(stable, 1.01 * step);
  const stiffnesses = scaled(isRigid ? [1, 1, 1] : [0.5, 1, 6], stiffness);
  const whose = about.materials.length > 1 ? ` of ${about.materials[0].name}` : "";
  const stops = [...new Set([about.support, ...supports].map((x) => +x.toFixed(4)))]
    .sort((a, b) => a - b);
  /**
   * @param {string} label @param {string} unit
   * @param {number[]} range The least, the initial and the greatest value.
   * @param {Partial<Slider>} more
   * @returns {Slider}
   */
  const slider = (label, unit, [min, initial, max], more = {}) => (
    { label, unit, min, initial, max, ...more }
  );
  const heaviest = 2 * (weight || 0.5 * about.reference_speed ** 2 / sizeOf(about));
  const thickest = Math.max(0.5 * radius * sound, 2 * viscosity);
  const shortest = Math.min(longest / 20, step || Infinity);
  return {
    gravity: slider("Gravity", "m/s²", [0, weight, heaviest]),
    tilt: slider("Tilt", "°", [-45, 0, 45]),
    viscosity: slider(`Viscosity${whose}`, "m²/s", [0, viscosity, thickest], { power: 3 }),
    stiffness: slider("Stiffness", "m²/s²", stiffnesses, { power: 2 }),
    density: slider(
      `Rest density${whose}`,
      "kg/m³",
      scaled([isRigid ? 0.9 : 0.8, 1, 1.4], density),
    ),
    support: slider("Smoothing radius", "spacings", [
      stops[0],
      +about.support.toFixed(4),
      Math.max(...stops),
    ], { stops }),
    step: slider("Time step", "s", [shortest, step || longest, longest], {
      atMax: "automatic",
    }),
    radius: slider("Drawn radius", "spacings", [0.15, 0.5, 0.9]),
  };
}

/** The nearest value that a slider takes. @param {Slider} slider @param {number} value */
export function admitted({ min, max, initial, stops }, value) {
  if (!Number.isFinite(value)) return initial;
  const inside = clamp(value, min, max);
  return stops?.reduce((a, b) => Math.abs(b - inside) < Math.abs(a - inside) ? b : a) ?? inside;
}

/** @param {About} about @param {Sliders} sliders @param {Values} values @returns {Settings} */
export function settingsOf(about, sliders, values) {
  const first = about.settings;
  const up = about.dimensions - 1;
  const weight = length(first.gravity);
  const gravity = weight > 0
    ? scaled(first.gravity, values.gravity / weight)
    : [0, 1, 2].map((axis) => axis === up ? -values.gravity : 0);
  const angle = values.tilt * Math.PI / 180;
  [gravity[0], gravity[up]] = [
    gravity[0] * Math.cos(angle) - gravity[up] * Math.sin(angle),
    gravity[0] * Math.sin(angle) + gravity[up] * Math.cos(angle),
  ];
  return {
    gravity,
    viscosity: values.viscosity,
    stiffness: values.stiffness,
    rest_density: values.density,
    particle_volume: first.particle_volume * first.rest_density / values.density, // The same mass.
    time_step: 0,
    longest_step: values.step < sliders.step.max ? values.step : 0,
    lightness: first.lightness * values.support / about.support * values.density /
      first.rest_density,
  };
}

/**
 * Moves the values that would jolt the fluid a part of the way to those wanted.
 * @param {About} about @param {Values} now @param {Values} wanted
 * @param {number} seconds Simulated since the last call.
 * @returns {Values}
 */
export function eased(about, now, wanted, seconds) {
  const share = 1 - Math.exp(-seconds * about.reference_speed / (EASING * sizeOf(about)));
  /** @param {"stiffness" | "density"} key */
  const toward = (key) => {
    const gap = wanted[key] - now[key];
    return Math.abs(gap) < 1e-4 * wanted[key] ? wanted[key] : now[key] + share * gap;
  };
  return { ...wanted, stiffness: toward("stiffness"), density: toward("density") };
}
