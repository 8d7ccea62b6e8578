// "Save as scene": the scene with the controls applied, as TOML.

/** @import { About, Settings, Table } from "./types.js" */

/** @param {unknown} value @returns {value is Table} */
const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {unknown} value */
const tableOf = (value) => isTable(value) ? value : {};

/** @param {unknown} value @returns {value is Table[]} */
const isTableList = (value) => Array.isArray(value) && value.length > 0 && value.every(isTable);

/** JSON's escapes are TOML's, which also wants one for DEL. @param {string} text */
const quoted = (text) => JSON.stringify(text).replaceAll("\x7f", "\\u007f");

/** @param {string} key */
const keyText = (key) => /^[\w-]+$/.test(key) ? key : quoted(key);

/** @param {[string, unknown]} entry @returns {string} */
const entryText = ([key, value]) => `${keyText(key)} = ${valueText(value)}`;

/** @param {unknown} value @returns {string} */
function valueText(value) {
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  if (isTable(value)) return `{ ${Object.entries(value).map(entryText).join(", ")} }`;
  return typeof value === "string" ? quoted(value) : String(value);
}

/** @param {string} heading @param {Table} table */
const section = (heading, table) => [heading, ...Object.entries(table).map(entryText)].join("\n");

/** @param {string} comment @param {Table} scene */
function tomlOf(comment, scene) {
  /** @type {Table} */
  const top = {};
  const sections = Object.entries(scene).flatMap(([key, value]) => {
    if (isTableList(value)) return value.map((table) => section(`[[${key}]]`, table));
    if (key === "materials") {
      return Object.entries(tableOf(value))
        .map(([name, table]) => section(`[materials.${keyText(name)}]`, tableOf(table)));
    }
    if (isTable(value)) return [section(`[${key}]`, value)];
    top[key] = value;
    return [];
  });
  return `${[section(comment, top), ...sections].join("\n\n")}\n`;
}

/** Drops the noise of single precision. @param {number} value */
const tidy = (value) => Number(value.toPrecision(6));

/** @param {About} about @param {Settings} settings */
function materialsOf({ scene, materials }, settings) {
  const [first] = materials;
  const tables = tableOf(scene.materials);
  return Object.fromEntries(materials.map(({ name, density }) => [name, {
    ...tableOf(tables[name]),
    density: tidy(density * settings.rest_density / first.density),
    ...name === first.name && { kinematic_viscosity: tidy(settings.viscosity) },
  }]));
}

/**
 * @param {About} about
 * @param {Settings} settings
 * @param {{support: number, index: string}} layout
 */
export function sceneText(about, settings, { support, index }) {
  const { scene } = about;
  const { time_step: _step, stiffness: _stiffness, sound_speed: _sound, ...solver } = tableOf(
    scene.solver,
  );
  if (about.method === "classic") solver.stiffness = tidy(settings.stiffness);
  if (about.method === "wcsph") solver.sound_speed = tidy(Math.sqrt(settings.stiffness));
  // A scene's time_step is fixed, and would not shrink for a splash as the lab's does.
  const cap = settings.longest_step > 0
    ? `\n# The lab held the time step under ${tidy(settings.longest_step)} s. Here it is automatic.`
    : "";
  return tomlOf(`# Saved from the lab. Run it with \`riada run\`.${cap}`, {
    ...scene,
    particle_volume: tidy(settings.particle_volume),
    gravity: settings.gravity.slice(0, about.dimensions).map(tidy),
    solver: { ...solver, support, neighbors: index },
    materials: materialsOf(about, settings),
  });
}
