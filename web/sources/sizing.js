// Finds, by trial, the most particles that this GPU runs in real time.

/** @import { LocalSource } from "./local.js" */
/** @import { Preset } from "../types.js" */

/** The share of real time that calm fluid may take. The rest is for splashes and for drawing. */
const BUDGET = 0.45;
const TRIAL_MILLISECONDS = 40;
const MOST_TRIAL_STEPS = 256;

/** Real seconds for a simulated one. @param {LocalSource} source */
async function costOf(source) {
  await source.step(); // The first also pays for the driver's compiling.
  let cost = Infinity;
  for (let steps = 4; steps <= MOST_TRIAL_STEPS; steps *= 2) {
    const [start, before] = [performance.now(), source.time];
    await source.run(2 * steps * source.dt, steps);
    const spent = performance.now() - start;
    cost = Math.min(cost, spent / 1000 / (source.time - before));
    if (spent > TRIAL_MILLISECONDS && steps > 4) break;
  }
  await source.reset();
  return cost;
}

/**
 * The next count worth a trial, if any. Time steps shrink with the spacing, and each costs at most
 * in proportion to the count: far less while the GPU has idle cores.
 * @param {Preset} preset @param {number} count @param {number} cost
 */
function nextCount({ counts, dimensions }, count, cost) {
  const larger = counts.filter((other) => other > count);
  /** @param {number} power */
  const fitting = (power) =>
    larger.filter((other) => cost * (other / count) ** (power + 1 / dimensions) <= BUDGET);
  return fitting(1).at(-1) ?? fitting(0).at(0);
}

/**
 * @param {Preset} preset
 * @param {(count: number) => Promise<LocalSource>} load
 */
export async function loadLargest(preset, load) {
  let best = await load(preset.counts[0]);
  let cost = preset.counts.length > 1 ? await costOf(best) : Infinity;
  for (;;) {
    const count = nextCount(preset, best.nominalCount, cost);
    const trial = count && await load(count).catch(() => null); // Beyond a limit is too many.
    if (!trial) return best;
    cost = await costOf(trial);
    const [kept, dropped] = cost <= BUDGET ? [trial, best] : [best, trial];
    dropped.destroy();
    best = kept;
  }
}
