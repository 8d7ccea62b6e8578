// The figures, the legend and the loupe's caption.

import { duration, figure, find, make, write } from "./elements.js";

/** @import { Experiment } from "../experiment.js" */
/** @import { Lab } from "../lab.js" */
/** @import { Coloring, Measures } from "../types.js" */

/** @param {Coloring} coloring */
function showLegend({ name, unit, low, high, palette }) {
  write(find("legend-name"), `${name}, ${unit}`);
  write(find("legend-low"), figure(low));
  write(find("legend-high"), figure(high));
  const stops = palette.map((color) => `rgb(${color.join(" ")})`);
  find("legend-bar").style.background = `linear-gradient(90deg, ${stops.join(", ")})`;
}

/** @param {Experiment} experiment */
function listMaterials({ about, tints }) {
  find("materials").replaceChildren(...about.materials.map(({ name }, k) => {
    const item = make("li", {}, name);
    item.style.setProperty("--tint", `rgb(${tints[k].join(" ")})`);
    return item;
  }));
}

/** More digits would only flicker. @param {number} value */
const rate = (value) => figure(Number(value.toPrecision(2)));

/** @param {string} name @param {string} value */
const row = (name, value) => make("div", {}, make("dt", {}, name), make("dd", {}, value));

/** @param {Measures} measures @param {number} dt */
function showMeasures({ passes = [], neighbors, candidates, load, collisions }, dt) {
  const percent = (/** @type {number} */ share) => `${(100 * share).toFixed(1)}%`;
  const rows = dt > 0 ? [row("Time step", duration(dt))] : [];
  if (neighbors !== undefined && candidates !== undefined) {
    rows.push(row("Neighbours", `${figure(neighbors)} of ${figure(candidates)} candidates`));
  }
  if (typeof load === "number" && typeof collisions === "number") {
    rows.push(row("Hash load", percent(load)), row("Collisions", percent(collisions)));
  }
  find("search").replaceChildren(...rows);

  const longest = Math.max(...passes.map(({ seconds }) => seconds));
  find("passes").replaceChildren(...passes.map(({ name, seconds }) => {
    const line = row(name.replaceAll("_", " "), duration(seconds));
    line.style.setProperty("--filled", percent(seconds / longest));
    return line;
  }));
}

/** @param {Lab} lab */
export function connectReadout(lab) {
  const details = find("measures", HTMLDetailsElement);
  details.addEventListener("toggle", () => {
    lab.measuring = details.open;
    lab.later(() => lab.measure());
  });

  lab.addEventListener("open", () => lab.experiment && listMaterials(lab.experiment));

  let shown = lab.measures;
  lab.addEventListener("change", () => {
    if (!lab.experiment) return;
    const { about, source, view, coloring, showsCells } = lab.experiment;
    write(find("particles"), figure(source.particles.total));
    write(find("frame-rate"), rate(lab.paused ? NaN : lab.pace.framesPerSecond));
    write(find("speed"), rate(lab.paused ? NaN : lab.pace.speed));
    find("inspector").hidden = !showsCells || source.particles.count === 0;
    const several = about.materials.length > 1;
    const chosen = several && about.materials[source.chosenMaterial ?? -1];
    write(find("chosen"), chosen ? `Chosen: ${chosen.name}` : "Chosen");
    const hasScale = view !== "liquid" && coloring.name !== "material";
    find("legend").hidden = !hasScale;
    find("materials").hidden = hasScale || !several;
    if (hasScale) showLegend(coloring);
    if (shown !== lab.measures) showMeasures(shown = lab.measures, source.dt);
  });
}
