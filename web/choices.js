// What the visitor has chosen. It lives in the address, so that a state can be shared.
// It is checked whenever it is read, since anyone can write an address.

import { admitted } from "./controls.js";

/** @import { Sliders, Values } from "./controls.js" */

/** These outlast a change of preset. */
const LOOKS = ["view", "color", "radius", "cells"];
const WRITE_DELAY_MILLISECONDS = 350; // Safari refuses more than three writes a second.

export class Choices {
  #entries = new URLSearchParams();
  #timer = 0;

  constructor() {
    this.read();
  }

  /**
   * The choice among some options, or the first of them.
   * @template {string | number} T
   * @param {string} key
   * @param {readonly T[]} options
   */
  oneOf(key, options) {
    return options.find((option) => String(option) === this.#entries.get(key)) ?? options[0];
  }

  /** NaN unless the choice is a number. @param {string} key */
  number(key) {
    return Number(this.#entries.get(key)?.trim() || NaN);
  }

  /** @param {Sliders} sliders */
  values(sliders) {
    const pairs = Object.entries(sliders)
      .map(([key, slider]) => [key, admitted(slider, this.number(key))]);
    return /** @type {Values} */ (Object.fromEntries(pairs));
  }

  /** @param {string} key @param {string | number | null} value Null restores the default. */
  set(key, value) {
    if (value === null) this.#entries.delete(key);
    else this.#entries.set(key, String(value));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.write(), WRITE_DELAY_MILLISECONDS);
  }

  /** Restores every default but those of the looks. @param {string[]} kept */
  restore(...kept) {
    for (const key of [...this.#entries.keys()]) {
      if (![...LOOKS, ...kept].includes(key)) this.set(key, null);
    }
  }

  read() {
    clearTimeout(this.#timer);
    this.#entries = new URLSearchParams(location.hash.slice(1));
  }

  write() {
    history.replaceState(null, "", `#${this.#entries}`);
  }
}
