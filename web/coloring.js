// Colour scales. They stay fixed while the fluid moves, so a colour keeps its meaning.

/** @import { About, Coloring, Settings } from "./types.js" */

const QUANTITIES = /** @type {const} */ (["material", "speed", "density", "pressure"]);

/** The default comes first. @param {About} about */
export const quantitiesOf = ({ materials }) => QUANTITIES.slice(materials.length > 1 ? 0 : 1);

/** Each grows lighter from end to end, and so reads in grey and to the colour-blind. */
const PALETTES = {
  speed: [0x2350d8, 0x1783f0, 0x1cb8ee, 0x7fe6e6, 0xe4f7c8, 0xffffff],
  density: [0x5a43c4, 0x3a6fd0, 0x1f95a8, 0x35bf85, 0x9bdc4e, 0xfdea45],
  pressure: [0x5240cc, 0x9138c4, 0xd0429a, 0xf2675a, 0xfca93f, 0xfbf09a],
};

/** A material of one of these names has its own colour. The others share the rest. */
const NAMED_TINTS = new Map([["water", 0x26bdff], ["honey", 0xffa514], ["oil", 0xffd52e]]);
const TINTS = [0x26bdff, 0xffd52e, 0xff4f7e, 0x4dff9a, 0xb47aff, 0xff8438, 0xf2f6ff];

/** @param {number} color */
const channelsOf = (color) => [16, 8, 0].map((shift) => color >> shift & 255);

/** The colour of each material. @param {About} about */
export function tintsOf({ materials }) {
  const named = materials.map(({ name }) => NAMED_TINTS.get(name));
  const free = TINTS.filter((tint) => !named.includes(tint));
  let used = 0;
  return named.map((tint) => channelsOf(tint ?? free[used++ % free.length]));
}

/**
 * @param {typeof QUANTITIES[number]} name
 * @param {About} about
 * @param {Settings} settings
 * @returns {Coloring}
 */
export function coloringOf(name, about, { rest_density: first, stiffness }) {
  if (name === "material") return { name, unit: "", low: 0, high: 1, palette: [] };
  const densities = about.materials.map(({ density }) => density / about.materials[0].density);
  const [lightest, heaviest] = [Math.min, Math.max].map((pick) => first * pick(...densities));
  const head = 0.5 * about.reference_speed ** 2;
  const swing = Math.min(head / stiffness, 0.5);
  const scales = {
    speed: { unit: "m/s", low: 0, high: about.reference_speed },
    density: { unit: "kg/m³", low: lightest * (1 - swing / 2), high: heaviest * (1 + swing) },
    pressure: { unit: "Pa", low: 0, high: heaviest * head },
  };
  return { name, palette: PALETTES[name].map(channelsOf), ...scales[name] };
}
