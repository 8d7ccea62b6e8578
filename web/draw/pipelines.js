// Compiles the drawing shaders, each when a picture first needs it.

import { fetchOk } from "../problems.js";

/** Quads in one instance. */
export const QUADS = 256;
export const COLOR_FORMAT = "rgba16float";
export const DEPTH_FORMAT = "r32float";
export const ORDER_FORMAT = "depth32float";

/** In spacings. The shorter rounds remove the streaks that the first leaves along its axes. */
const SMOOTHING = [3, 1.8, 0.6];

/** @import { Shot } from "../types.js" */

/**
 * @typedef {Awaited<ReturnType<typeof loadPipelines>>} Pipelines
 * @typedef {Awaited<ReturnType<Pipelines["kitFor"]>>} Kit A group that a shot lacks is false.
 */

/** @param {GPUDevice} device */
function makeLayouts(device) {
  const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
  /** @param {Partial<GPUBindGroupLayoutEntry>[]} entries */
  const layout = (entries) =>
    device.createBindGroupLayout({
      entries: entries.map((entry, binding) => ({ binding, visibility, ...entry })),
    });
  const stored = { buffer: { type: /** @type {const} */ ("read-only-storage") } };
  const filtered = { texture: {} };
  return {
    buffers: layout([{ buffer: {} }, stored, stored, stored, stored, { sampler: {} }]),
    textures: layout([
      { texture: { sampleType: "unfilterable-float" } },
      filtered,
      filtered,
      filtered,
      filtered,
    ]),
  };
}

/** @param {string} name */
async function readShader(name) {
  return (await fetchOk(new URL(`${name}.wgsl`, import.meta.url))).text();
}

/**
 * Like `Promise.all`, for an object.
 * @template {Record<string, unknown>} T
 * @param {T} promises
 * @returns {Promise<{[K in keyof T]: Awaited<T[K]>}>}
 */
async function allOf(promises) {
  const pairs = Object.entries(promises).map(async ([key, value]) => [key, await value]);
  return Object.fromEntries(await Promise.all(pairs));
}

/**
 * Makes a thing on the first call.
 * @template T
 * @param {() => T} make
 */
function once(make) {
  /** @type {T} */
  let made;
  return () => made ??= make();
}

/**
 * Pipelines that are compiled side by side.
 * @template {Record<string, unknown>} T
 * @param {() => T} start
 */
const group = (start) => once(() => allOf(start()));

/**
 * @param {GPUDevice} device
 * @param {GPUTextureFormat} canvasFormat
 */
export async function loadPipelines(device, canvasFormat) {
  const layouts = makeLayouts(device);
  const layout = device.createPipelineLayout({
    bindGroupLayouts: [layouts.buffers, layouts.textures],
  });
  const prelude = ["common", "meshes", "solids"].map(readShader);
  const compile = async (/** @type {string} */ name, before = prelude) => {
    const parts = await Promise.all([...before, readShader(name)]);
    return once(() => device.createShaderModule({ label: name, code: parts.join("\n") }));
  };
  const modules = await allOf({
    scenery: compile("scenery"),
    particles: compile("particles"),
    smoothing: compile("smoothing"),
    liquid2d: compile("liquid_2d"),
    liquid3d: compile("liquid_3d"),
    finish: compile("finish"),
    chosen: compile("chosen", []),
  });

  /** @param {GPUCompareFunction} depthCompare @returns {GPUDepthStencilState} */
  const ordered = (depthCompare) => ({
    format: ORDER_FORMAT,
    depthWriteEnabled: true,
    depthCompare,
  });
  /**
   * @param {GPUShaderModule} module
   * @param {string} entryPoint
   * @param {{format?: GPUTextureFormat, constants?: Record<string, number>,
   *   depthStencil?: GPUDepthStencilState}} options
   */
  const screen = (module, entryPoint, { format = COLOR_FORMAT, constants, depthStencil } = {}) =>
    device.createRenderPipelineAsync({
      label: entryPoint,
      layout,
      vertex: { module, entryPoint: "cover_screen" },
      fragment: { module, entryPoint, constants, targets: [{ format }] },
      depthStencil,
    });
  /** @param {string} entryPoint @param {GPUTextureFormat} [format] */
  const bothAxes = (entryPoint, format, SPACINGS = 1) =>
    Promise.all(
      [0, 1].map((VERTICAL) =>
        screen(modules.smoothing(), entryPoint, { format, constants: { VERTICAL, SPACINGS } })
      ),
    );
  /**
   * @param {string} vertex
   * @param {string} fragment
   * @param {GPUColorTargetState} target
   * @param {GPUDepthStencilState} [depthStencil]
   */
  const quads = (vertex, fragment, target, depthStencil) =>
    device.createRenderPipelineAsync({
      label: vertex,
      layout,
      vertex: { module: modules.particles(), entryPoint: vertex, constants: { QUADS } },
      fragment: { module: modules.particles(), entryPoint: fragment, targets: [target] },
      depthStencil,
    });

  /** @type {GPUBlendComponent} */
  const sum = { operation: "add", srcFactor: "one", dstFactor: "one" };
  /** @type {GPUColorTargetState} */
  const summed = { format: COLOR_FORMAT, blend: { color: sum, alpha: sum } };
  /** @type {GPUColorTargetState} */
  const laidOver = {
    format: COLOR_FORMAT,
    blend: {
      color: { operation: "add", srcFactor: "src-alpha", dstFactor: "one-minus-src-alpha" },
      alpha: { operation: "add", srcFactor: "zero", dstFactor: "one" },
    },
  };
  const base = group(() => ({
    scenery: screen(modules.scenery(), "scenery", { depthStencil: ordered("always") }),
    blurShade: bothAxes("blur_shade"),
    finish: screen(modules.finish(), "finish", { format: canvasFormat }),
  }));
  const shadows = group(() => ({ cast: quads("place_shadow", "add_blot", summed) }));
  const dots = group(() => ({
    paint: quads("place_dot", "paint_dot", laidOver, ordered("less-equal")),
  }));
  const field = group(() => ({
    blots: quads("place_blot", "add_blot", summed),
    blur: bothAxes("blur_field"),
  }));
  const dyes = group(() => ({ add: quads("place_dye", "add_dye", summed) }));
  const liquid2d = group(() => ({
    soak: screen(modules.liquid2d(), "soak"),
    paint: screen(modules.liquid2d(), "liquid_2d"),
  }));
  const liquid3d = group(() => ({
    balls: quads("place_ball", "measure_ball", { format: DEPTH_FORMAT }, ordered("less")),
    smooth: Promise.all(SMOOTHING.map((reach) => bothAxes("smooth_depth", DEPTH_FORMAT, reach))),
    paint: screen(modules.liquid3d(), "liquid_3d"),
  }));
  const loupe = group(() => ({
    findChosen: device.createComputePipelineAsync({
      layout: "auto",
      compute: { module: modules.chosen() },
    }),
    dots: quads("place_magnified_dot", "paint_dot", laidOver, ordered("less-equal")),
    finish: screen(modules.finish(), "finish_loupe", { format: canvasFormat }),
  }));

  /** @param {Shot} shot */
  const kitFor = ({ about: { dimensions }, liquid, tints, cells }) =>
    allOf({
      base: base(),
      shadows: dimensions === 3 && shadows(),
      dots: !liquid && dots(),
      field: liquid && field(),
      dyes: liquid && tints.length > 1 && dyes(),
      liquid2d: liquid && dimensions === 2 && liquid2d(),
      liquid3d: liquid && dimensions === 3 && liquid3d(),
      loupe: cells !== null && loupe(),
    });
  return { layouts, kitFor };
}
