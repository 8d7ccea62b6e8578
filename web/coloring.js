// Colour scales. They stay fixed while the fluid moves, so a colour keeps its meaning.

/** @import { About, Coloring, Settings } from "./types.js" */

export const QUANTITIES = /** @type {const} */ (["speed", "density", "pressure"]);

/** Each grows lighter from end to end, and so reads in grey and to the colour-blind. */
const PALETTES = {
  speed: [0x2350d8, 0x1783f0, 0x1cb8ee, 0x7fe6e6, 0xe4f7c8, 0xffffff],
  density: [0x5a43c4, 0x3a6fd0, 0x1f95a8, 0x35bf85, 0x9bdc4e, 0xfdea45],
  pressure: [0x5240cc, 0x9138c4, 0xd0429a, 0xf2675a, 0xfca93f, 0xfbf09a],
};

/**
 * @param {typeof QUANTITIES[number]} name
 * @param {About} about
 * @param {Settings} settings
 * @returns {Coloring}
 */
export function coloringOf(name, about, { rest_density: density, stiffness }) {
  const head = 0.5 * about.reference_speed ** 2;
  const swing = density * Math.min(head / stiffness, 0.5);
  const scales = {
    speed: { unit: "m/s", low: 0, high: about.reference_speed },
    density: { unit: "kg/m³", low: density - swing / 2, high: density + swing },
    pressure: { unit: "Pa", low: 0, high: density * head },
  };
  const palette = PALETTES[name].map((color) => [16, 8, 0].map((shift) => color >> shift & 255));
  return { name, palette, ...scales[name] };
}
