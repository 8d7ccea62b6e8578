// The presets and the side panel.

import { admitted } from "../controls.js";
import { duration, figure, find, make, onPress, press, slide, write } from "./elements.js";

/** @import { Slider, Values } from "../controls.js" */
/** @import { Experiment } from "../experiment.js" */
/** @import { Lab } from "../lab.js" */

const NOTCHES = 200;

/** @type {Record<string, (keyof Values)[]>} */
const GROUPS = {
  "fluid-sliders": ["gravity", "tilt", "viscosity", "stiffness", "density"],
  "solver-sliders": ["support", "step"],
  "look-sliders": ["radius"],
};

/** @param {Slider} slider @param {number} notch */
function valueAt({ min, max, power = 1, stops }, notch) {
  if (stops) return stops[notch];
  if (notch === NOTCHES) return max;
  return Number((min + (max - min) * (notch / NOTCHES) ** power).toPrecision(3));
}

/** @param {Slider} slider @param {number} value */
function notchOf({ min, max, power = 1, stops }, value) {
  return stops?.indexOf(value) ??
    Math.round(NOTCHES * ((value - min) / (max - min)) ** (1 / power));
}

/** @param {Slider} slider @param {number} value */
function valueText({ unit, max, atMax }, value) {
  if (atMax) return value === max ? atMax : `at most ${duration(value)}`;
  return `${figure(value)}${unit === "°" ? "" : " "}${unit}`;
}

/** @param {Lab} lab @param {keyof Values} key @param {Slider} slider */
function makeSlider(lab, key, slider) {
  const last = slider.stops ? slider.stops.length - 1 : NOTCHES;
  const input = make("input", { type: "range", id: key, max: String(last) });
  const output = make("span", { className: "value" });
  const label = make("label", { htmlFor: key }, slider.label);
  const row = make(
    "div",
    { className: "slider", title: "Double-click to restore" },
    label,
    output,
    input,
  );
  let shown = NaN;
  input.addEventListener("input", () => {
    shown = admitted(slider, valueAt(slider, input.valueAsNumber));
    describe(input.valueAsNumber);
    lab.choose(key, shown);
  });
  row.addEventListener("dblclick", () => lab.choose(key, null));
  /** @param {number} notch */
  function describe(notch) {
    slide(input, notch);
    output.textContent = input.ariaValueText = valueText(slider, shown);
  }
  /** @param {Values} values */
  function show(values) {
    if (values[key] === shown) return;
    shown = values[key];
    describe(notchOf(slider, shown));
  }
  return { row, show };
}

/** @param {Lab} lab */
function connectPresets(lab) {
  const presets = lab.catalog.mode === "play" ? lab.catalog.presets : [];
  find("presets").append(
    ...presets.map(({ name, title, dimensions }) =>
      make("button", { value: name }, title, make("small", {}, `${dimensions}D`))
    ),
  );
  onPress("presets", (name) => {
    lab.choices.restore();
    lab.choose("preset", name);
    lab.pause(false);
    lab.open();
  });
  const select = find("count", HTMLSelectElement);
  select.addEventListener("change", () => {
    lab.choose("count", select.value || null);
    lab.open();
  });
  function listCounts() {
    const counts = lab.preset?.counts ?? [];
    select.replaceChildren(
      new Option("Most in real time", ""),
      ...counts.map((count) => new Option(figure(count), String(count))),
    );
    select.value = String(lab.chosenCount ?? "");
  }
  listCounts();
  lab.addEventListener("open", () => {
    listCounts();
    find("presets").querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  });
}

/** @param {Experiment} experiment @param {string} name */
function saveScene(experiment, name) {
  const href = URL.createObjectURL(new Blob([experiment.sceneText], { type: "application/toml" }));
  make("a", { href, download: `${name}.toml` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  write(find("command"), `riada run ${name}.toml -o ${name}`);
  find("saved").hidden = false;
}

/** @param {Lab} lab */
function connectButtons(lab) {
  onPress("view", (view) => {
    lab.choose("cells", null);
    lab.choose("view", view);
  });
  onPress("color", (color) => {
    lab.choose("view", "particles");
    lab.choose("color", color);
  });
  onPress("index", (index) => lab.choose("index", index));
  const cells = find("cells", HTMLInputElement);
  cells.addEventListener("change", () => lab.choose("cells", cells.checked ? "on" : null));
  find("defaults").addEventListener("click", () => {
    lab.choices.restore("preset", "count", "paused");
    lab.redraw();
  });
  find("save").addEventListener("click", () => {
    if (lab.experiment) saveScene(lab.experiment, lab.preset?.name ?? "scene");
  });
  find("share").addEventListener("click", async () => {
    lab.choices.write();
    const copied = await navigator.clipboard.writeText(location.href).then(() => true, () => false);
    write(find("share"), copied ? "Copied" : "Copy the address");
    setTimeout(() => write(find("share"), "Copy link"), 2000);
  });
}

/** @param {Lab} lab */
export function connectPanel(lab) {
  connectPresets(lab);
  connectButtons(lab);
  /** @type {ReturnType<typeof makeSlider>[]} */
  let sliders = [];

  lab.addEventListener("open", () => {
    if (!lab.experiment) return;
    const { about, sliders: ranges } = lab.experiment;
    sliders = Object.entries(GROUPS).flatMap(([id, keys]) => {
      const group = keys.filter((key) => ranges[key].min < ranges[key].max)
        .map((key) => makeSlider(lab, key, ranges[key]));
      find(id).replaceChildren(...group.map(({ row }) => row));
      return group;
    });
    document.title = `${about.title} · Riada lab`;
    document.body.dataset.dimensions = String(about.dimensions);
    write(find("title"), about.title);
    write(find("method"), about.method);
    find("saved").hidden = true;
    find("by-material").hidden = about.materials.length === 1;
  });

  lab.addEventListener("change", () => {
    press("presets", lab.preset?.name);
    if (!lab.experiment) return;
    const { values, view, coloring, index, showsCells } = lab.experiment;
    for (const slider of sliders) slider.show(values);
    press("view", view);
    press("color", view === "liquid" ? "" : coloring.name);
    press("index", index);
    find("cells", HTMLInputElement).checked = showsCells;
  });
}
