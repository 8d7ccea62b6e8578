// Packs the structs of common.wgsl.

import { stageOf } from "../camera.js";
import { scaled, subtract } from "../vectors.js";

/** @import { About, Shot, Solid } from "../types.js" */

export const VIEW_BYTES = 18 * 16;
export const SOLID_BYTES = 3 * 16;

/**
 * @param {Shot} shot
 * @param {HTMLCanvasElement} canvas
 */
export function packView(shot, canvas) {
  const { about, particles, pose, stage, coloring, cells } = shot;
  const thinning = (particles.total / Math.max(particles.count, 1)) ** (1 / about.dimensions);
  const spacing = about.spacing * thinning * shot.swelling * stage.scale;
  const span = coloring.high - coloring.low;
  const weights = ["speed", "density", "pressure"].map((name) => +(name === coloring.name) / span);
  return new Float32Array([
    [...stage.center, stage.scale],
    [...pose.eye, about.dimensions],
    [...pose.right, spacing],
    [...pose.up, spacing * shot.drawnRadius],
    [...pose.forward, about.spacing * shot.support * stage.scale],
    [...pose.lens, canvas.width, canvas.height],
    [...stage.extent, Math.max(1, canvas.width / Math.max(canvas.clientWidth, 1))],
    [particles.count, about.solids.length, about.reference_speed, cells ? 1 : 0],
    [...weights, -coloring.low / span],
    [...cells?.size ?? [1, 1, 1], 0],
    [...cells?.corner ?? [0, 0, 0], 0],
    [...cells?.counts?.map((count, axis) => count * cells.size[axis]) ?? [0, 0, 0], 0],
    ...coloring.palette.map((color) => [...scaled(color, 1 / 255), 1]),
  ].flat());
}

/** @param {Solid} solid */
function describe({ box, sphere, cylinder }) {
  if (box) return { shape: 0, a: box.min, b: box.max, radius: 0 };
  if (sphere) return { shape: 1, a: sphere.center, b: sphere.center, radius: sphere.radius };
  if (cylinder) return { shape: 2, a: cylinder.from, b: cylinder.to, radius: cylinder.radius };
  return { shape: 1, a: [0, 0, 0], b: [0, 0, 0], radius: 0 };
}

/** @param {About} about */
export function packSolids(about) {
  const { center, scale } = stageOf(about);
  const staged = (/** @type {number[]} */ point) => scaled(subtract(point, center), scale);
  return new Float32Array(about.solids.flatMap((solid) => {
    const { shape, a, b, radius } = describe(solid);
    return [...staged(a), shape, ...staged(b), radius * scale, +solid.container, 0, 0, 0];
  }));
}
