// Finds the solids in a player's buffer "rows".

/** @import { Plan } from "./player.js" */

/**
 * As `Particles.poses` in types.js.
 * @param {Plan} plan
 * @param {Float32Array} rows
 */
export function posesOf({ solids, dimensions, rows: first }, rows) {
  const within = [0, 1, 2].slice(0, dimensions);
  return new Float32Array(solids.flatMap(({ center, axes }) => {
    const turned = (/** @type {number} */ axis, /** @type {number} */ k) =>
      Math.max(axis, k) < dimensions ? rows[axes + dimensions * axis + k] : +(axis === k);
    const shift = within.map((k) =>
      within.reduce((sum, axis) => sum - turned(axis, k) * first[center + axis], rows[center + k])
    );
    return [0, 1, 2].flatMap((
      axis,
    ) => [...[0, 1, 2].map((k) => turned(axis, k)), shift[axis] ?? 0]);
  }));
}
