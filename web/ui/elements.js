// Text reaches the page through these, and so never as markup.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {T} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties).append(...children);
  return element;
}

/** @param {HTMLElement} element @param {string} text */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Marks one button of a group as chosen. @param {string} id @param {string} value */
export function press(id, value) {
  for (const button of find(id).querySelectorAll("button")) {
    button.ariaPressed = String(button.value === value);
  }
}

/** @param {string} id A group of buttons. @param {(value: string) => void} act */
export function onPress(id, act) {
  find(id).addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) act(target.value);
  });
}

/** Fills a slider's track up to its thumb. @param {HTMLInputElement} input @param {number} value */
export function slide(input, value) {
  input.valueAsNumber = value;
  input.style.setProperty("--filled", `${100 * value / (Number(input.max) || 1)}%`);
}

const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** @param {number} value */
export function figure(value) {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return "–";
  if (size > 0 && size < 1e-3 || size >= 1e9) return value.toExponential(1);
  return (size < 1000 ? THREE_DIGITS : WHOLE).format(value);
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds >= 1) return `${figure(seconds)} s`;
  return seconds >= 1e-3 ? `${figure(1e3 * seconds)} ms` : `${figure(1e6 * seconds)} µs`;
}
