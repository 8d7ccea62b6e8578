// Packs the View of common.wgsl.

import { scaled } from "../vectors.js";

/** @import { Shot } from "../types.js" */

export const VIEW_BYTES = (19 + 64) * 16;

/**
 * @param {Shot} shot
 * @param {HTMLCanvasElement} canvas
 */
export function packView(shot, canvas) {
  const { about, particles, pose, stage, coloring, cells } = shot;
  const thinning = (particles.total / particles.count || 1) ** (1 / about.dimensions);
  const spacing = about.spacing * thinning * shot.swelling * stage.scale;
  const props = about.solids.length + about.marks.length;
  const span = coloring.high - coloring.low;
  const weights = ["speed", "density", "pressure"].map((name) => +(name === coloring.name) / span);
  const colors = [0, 1, 2, 3, 4, 5].map((k) => coloring.palette[k] ?? [0, 0, 0]);
  return new Float32Array([
    [...stage.center, stage.scale],
    [...pose.eye, about.dimensions],
    [...pose.right, spacing],
    [...pose.up, spacing * shot.drawnRadius],
    [...pose.forward, about.spacing * shot.support * stage.scale],
    [...pose.lens, canvas.width, canvas.height],
    [...stage.extent, Math.max(1, canvas.width / Math.max(canvas.clientWidth, 1))],
    [particles.count, props, about.reference_speed, cells ? 1 : 0],
    [...weights, -coloring.low / span],
    [...cells?.size ?? [1, 1, 1], 0],
    [...cells?.corner ?? [0, 0, 0], 0],
    [...cells?.counts?.map((count, axis) => count * cells.size[axis]) ?? [0, 0, 0], 0],
    [shot.tints.length, +(coloring.name === "material"), 0, 0],
    ...[...colors, ...shot.tints].map((color) => [...scaled(color, 1 / 255), 1]),
  ].flat());
}
