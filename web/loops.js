// Unrolls the loops of a program by guesses, so that it can be submitted whole. `Op` in
// src/backends/webgpu/plan.hpp tells what happens when a guess falls short.

/**
 * @typedef {{loop: number, body: Op[], expected?: number}} Loop It keeps the guess of its rounds.
 * @typedef {number | Loop} Op A kernel's place in the plan, or a loop.
 * @typedef {{stalled: number, peaks: Uint32Array, rounds: Uint32Array}} Progress As in `State`.
 */

const LONGEST_BATCH = 256;
const LONGEST_NESTING_BATCH = 8; // A stall within wastes the rest of it.

/** @param {Op[]} ops */
export const loopsOf = (ops) => ops.filter((op) => typeof op !== "number");

/**
 * The kernels to dispatch: from the start, or from the loop that has stalled.
 * @param {Op[]} program
 * @param {Progress} [progress]
 */
export function unroll(program, progress) {
  /** @type {number[]} */
  const kernels = [];
  let stalled = progress?.stalled ?? 0;
  /** @param {Op} op */
  function play(op) {
    if (typeof op === "number") {
      if (!stalled) kernels.push(op);
    } else if (stalled <= op.loop + 1) {
      const batch = batchOf(op, stalled ? progress?.rounds[op.loop] : undefined);
      if (stalled === op.loop + 1) stalled = 0;
      for (let round = 0; round < batch; round++) op.body.forEach(play);
    }
  }
  program.forEach(play);
  return kernels;
}

/** @param {Loop} loop @param {number} [done] Its rounds so far, if it is resumed. */
function batchOf({ body, expected = 0 }, done) {
  const wanted = done === undefined ? expected : Math.max(expected - done, (done >> 1) + 2);
  return Math.min(wanted, loopsOf(body).length > 0 ? LONGEST_NESTING_BATCH : LONGEST_BATCH);
}

/**
 * An outermost loop will be as long as last time. One within gets a margin, and forgets slowly.
 * @param {Op[]} ops
 * @param {Progress} progress
 */
export function learn(ops, progress, isNested = false) {
  for (const op of loopsOf(ops)) {
    const peak = progress.peaks[op.loop];
    learn(op.body, progress, true);
    if (peak === 0 && progress.stalled) continue; // It may not have had its turn.
    if (isNested) op.expected = Math.max(Math.ceil(1.25 * peak), 7 * (op.expected ?? 0) >> 3);
    else if (peak > 0 && progress.rounds[op.loop] === 0) op.expected = peak;
  }
}
