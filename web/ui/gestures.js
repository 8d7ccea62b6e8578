// Mouse, pen and fingers on the picture.

import { add, length, scaled, subtract } from "../vectors.js";
import { find, onPress, press } from "./elements.js";

/** @import { Lab } from "../lab.js" */
/** @typedef {"push" | "pull" | "move" | "pick"} Tool */

const ZOOM_PER_PIXEL = 0.0015;
const PIXELS_PER_LINE = 30;

class Gestures {
  /** The points of the picture that are held down, by pointer. @type {Map<number, number[]>} */
  #held = new Map();
  /** @type {Tool} */
  #chosen = "push";
  /** @type {Tool} */
  #active = "push";

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
    this.ring = find("ring");
  }

  /** @param {Tool} tool */
  choose(tool) {
    this.#chosen = tool;
    press("tools", tool);
  }

  /** @param {MouseEvent} event */
  #pointOf({ clientX, clientY }) {
    const { left, top, width, height } = this.lab.canvas.getBoundingClientRect();
    return [2 * (clientX - left) / width - 1, 1 - 2 * (clientY - top) / height];
  }

  /** What a press would do here. @param {PointerEvent} event @returns {Tool} */
  #toolFor(event) {
    const { experiment } = this.lab;
    if (!experiment?.source.point || this.#held.size > 1 || event.buttons > 1) return "move";
    if (!experiment.camera.flat && !experiment.camera.covers(this.#pointOf(event))) return "move";
    if (event.shiftKey) return this.#chosen === "pull" ? "push" : "pull";
    return this.#chosen;
  }

  /** @param {PointerEvent} event */
  down(event) {
    const at = this.#pointOf(event);
    this.lab.canvas.setPointerCapture(event.pointerId);
    this.#held.set(event.pointerId, at);
    this.#active = this.#toolFor(event);
    if (this.#active === "pick") this.lab.later((experiment) => experiment.pick(at), "pick");
    document.body.classList.add("touched");
    this.#act(event);
  }

  /** @param {PointerEvent} event */
  move(event) {
    const [from, to] = [this.#held.get(event.pointerId), this.#pointOf(event)];
    if (from && this.#active === "move") this.#moveCamera(event.pointerId, from, to);
    if (from) this.#held.set(event.pointerId, to);
    else if (this.#held.size === 0) this.#active = this.#toolFor(event);
    this.#act(event);
  }

  /** @param {PointerEvent} event */
  up(event) {
    this.#held.delete(event.pointerId);
    this.#act(event);
    this.ring.hidden ||= event.type !== "pointerup" || event.pointerType === "touch";
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_LINE : 1);
    this.lab.experiment?.camera.zoom(Math.exp(-ZOOM_PER_PIXEL * pixels), this.#pointOf(event));
    this.lab.redraw();
  }

  /**
   * Two fingers drag by their middle and zoom by their distance.
   * @param {number} id @param {number[]} from @param {number[]} to
   */
  #moveCamera(id, from, to) {
    const camera = this.lab.experiment?.camera;
    const other = [...this.#held].find(([key]) => key !== id)?.[1];
    if (other) {
      const [before, after] = [from, to].map((at) => scaled(add(at, other), 0.5));
      const [near, far] = [from, to].map((at) => Math.max(length(subtract(at, other)), 0.01));
      camera?.drag(before, after);
      camera?.zoom(far / near, after);
    } else {
      camera?.drag(from, to);
    }
    this.lab.redraw();
  }

  /** Applies the pointer's force, and shows its reach. @param {PointerEvent} event */
  #act(event) {
    const { experiment, canvas } = this.lab;
    if (!experiment) return;
    const [at, tool] = [this.#pointOf(event), this.#active];
    const stirs = tool === "push" || tool === "pull";
    const isHeld = this.#held.size > 0;
    experiment.point(stirs && isHeld ? at : null, stirs ? tool : "push");
    canvas.dataset.tool = tool;
    this.ring.hidden = !stirs;
    this.ring.className = isHeld ? tool : "";
    const width = 2 * experiment.pointerRadius * experiment.camera.sight(at).pixelsPerMetre;
    Object.assign(this.ring.style, {
      width: `${width}px`,
      left: `${50 + 50 * at[0]}%`,
      top: `${50 - 50 * at[1]}%`,
    });
  }
}

/** @param {Lab} lab */
export function connectGestures(lab) {
  const gestures = new Gestures(lab);
  const { canvas } = lab;
  canvas.addEventListener("pointerdown", (event) => gestures.down(event));
  canvas.addEventListener("pointermove", (event) => gestures.move(event));
  for (const name of /** @type {const} */ (["pointerup", "pointercancel", "pointerleave"])) {
    canvas.addEventListener(name, (event) => gestures.up(event));
  }
  canvas.addEventListener("wheel", (event) => gestures.wheel(event), { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  new ResizeObserver(() => lab.redraw()).observe(canvas);

  onPress("tools", (tool) => gestures.choose(/** @type {Tool} */ (tool)));
  const pick = find("pick");
  lab.addEventListener("change", () => {
    const picks = lab.experiment?.showsCells ?? false;
    if (pick.hidden === picks) gestures.choose(picks ? "pick" : "push");
    pick.hidden = !picks;
  });
}
