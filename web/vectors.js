/** @param {number[]} a @param {number[]} b */
export const add = (a, b) => a.map((value, axis) => value + b[axis]);

/** @param {number[]} a @param {number[]} b */
export const subtract = (a, b) => a.map((value, axis) => value - b[axis]);

/** @param {number[]} a @param {number} factor */
export const scaled = (a, factor) => a.map((value) => value * factor);

/** @param {number[]} a @param {number[]} b */
export const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);

/** @param {number[]} a */
export const length = (a) => Math.hypot(...a);

/** @param {number[]} a */
export const unit = (a) => scaled(a, 1 / length(a));

/** @param {number[]} a @param {number[]} b */
export const cross = (a, b) =>
  [0, 1, 2].map((k) => a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]);

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
