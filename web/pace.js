// How fast the page runs, and the resolution that keeps it so.

const WINDOW_MILLISECONDS = 1000;
const SLOW = 0.85; // Simulated seconds a second.

/** Counts frames and simulated time, about a second at a time. */
export class Pace {
  framesPerSecond = NaN;
  speed = NaN;
  /** Windows in a row that were slower than real time. */
  slowWindows = 0;
  #frames = 0;
  #simulated = 0;
  #milliseconds = 0;

  /** Returns whether the figures are new. @param {number} simulated @param {number} milliseconds */
  count(simulated, milliseconds) {
    this.#frames += 1;
    this.#simulated += simulated;
    this.#milliseconds += milliseconds;
    if (this.#milliseconds < WINDOW_MILLISECONDS) return false;
    this.framesPerSecond = 1000 * this.#frames / this.#milliseconds;
    this.speed = 1000 * this.#simulated / this.#milliseconds;
    this.slowWindows = this.speed < SLOW ? this.slowWindows + 1 : 0;
    this.#frames = this.#simulated = this.#milliseconds = 0;
    return true;
  }
}

const SHARES = [1, 0.8, 0.64, 0.5, 0.4];
const LEAST_RESOLUTION = 0.6;
const MOST_PIXELS = 4e6;
const DRAW_MILLISECONDS = { short: 6, long: 13 };
const PATIENCE = 20; // Frames that must agree before the resolution changes.

/** Moving pictures get fewer pixels while drawing takes too long. Still ones get them all. */
export class Resolution {
  #strain = 0;

  /** @param {HTMLElement} picture @param {boolean} isSoftware */
  constructor(picture, isSoftware) {
    this.picture = picture;
    this.least = isSoftware ? 0 : LEAST_RESOLUTION;
    this.level = isSoftware ? SHARES.length - 1 : 0;
  }

  /** Pixels in a CSS pixel. */
  get still() {
    const { clientWidth, clientHeight } = this.picture;
    return Math.min(devicePixelRatio, 2, Math.sqrt(MOST_PIXELS / (clientWidth * clientHeight)));
  }

  get moving() {
    return Math.min(this.still, Math.max(this.still * SHARES[this.level], this.least));
  }

  /** @param {number} milliseconds That a moving picture took. */
  learn(milliseconds) {
    const vote = +(milliseconds > DRAW_MILLISECONDS.long) -
      +(milliseconds < DRAW_MILLISECONDS.short);
    this.#strain += vote || -Math.sign(this.#strain);
    if (Math.abs(this.#strain) < PATIENCE) return;
    if (this.level + vote in SHARES) this.level += vote;
    this.#strain = 0;
  }
}
