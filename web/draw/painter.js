// One canvas, the textures that its picture is built in, and the passes that draw into them.

import { COLOR_FORMAT, DEPTH_FORMAT, ORDER_FORMAT, QUADS } from "./pipelines.js";
import { VIEW_BYTES } from "./uniforms.js";

/** @import { Pipelines } from "./pipelines.js" */
/** @import { Particles } from "../types.js" */

/**
 * The textures that a pass reads, by their names in common.wgsl, and how it treats those it writes.
 * @typedef {object} Inputs
 * @property {GPUTextureView} [depths]
 * @property {GPUTextureView} [picture]
 * @property {GPUTextureView} [field]
 * @property {GPUTextureView} [shade]
 * @property {GPUTextureView} [dye]
 * @property {GPULoadOp} [order] Turns the depth test on.
 * @property {GPULoadOp} [color]
 */

const SHADE_PIXELS = 320;

/** @param {GPUDevice} device */
function makeQuadIndices(device) {
  const corners = [0, 1, 2, 2, 1, 3];
  const indices = Uint16Array.from(
    { length: 6 * QUADS },
    (_, k) => 4 * Math.floor(k / 6) + corners[k % 6],
  );
  const usage = GPUBufferUsage.INDEX | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({ size: indices.byteLength, usage });
  device.queue.writeBuffer(buffer, 0, indices);
  return buffer;
}

export class Painter {
  /** @type {GPUTexture[]} */
  #owned = [];
  /** @type {GPUBindGroup | null} */
  #buffers = null;
  #count = 0;

  /**
   * @param {GPUDevice} device
   * @param {Pipelines} pipelines
   * @param {HTMLCanvasElement} canvas
   */
  constructor(device, pipelines, canvas) {
    this.device = device;
    this.pipelines = pipelines;
    this.canvas = canvas;
    this.context = /** @type {GPUCanvasContext} */ (
      /** @type {unknown} */ (canvas.getContext("webgpu"))
    );
    this.context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    this.view = device.createBuffer({ size: VIEW_BYTES, usage });
    this.sampler = device.createSampler({ minFilter: "linear", magFilter: "linear" });
    this.indices = makeQuadIndices(device);
    this.encoder = device.createCommandEncoder();
    this.targets = this.#makeTargets();
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    if (width === this.canvas.width && height === this.canvas.height) return;
    Object.assign(this.canvas, { width, height });
    this.targets = this.#makeTargets();
  }

  /** Targets come in pairs where a filter goes back and forth between them. */
  #makeTargets() {
    for (const texture of this.#owned.splice(0)) texture.destroy();
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
    /** @param {GPUTextureFormat} format @param {number[]} size */
    const one = (format, size) => {
      const texture = this.device.createTexture({ format, size, usage });
      this.#owned.push(texture);
      return texture.createView();
    };
    /** @param {GPUTextureFormat} format @param {number[]} size */
    const pair = (format, size) => [one(format, size), one(format, size)];
    const full = [this.canvas.width, this.canvas.height];
    const half = full.map((pixels) => Math.ceil(pixels / 2));
    return {
      blank: one(COLOR_FORMAT, [1, 1]),
      order: one(ORDER_FORMAT, full),
      pictures: pair(COLOR_FORMAT, full),
      depths: pair(DEPTH_FORMAT, full),
      fields: pair(COLOR_FORMAT, half),
      dye: one(COLOR_FORMAT, half),
      shades: pair(COLOR_FORMAT, [SHADE_PIXELS, SHADE_PIXELS]),
    };
  }

  /**
   * @param {Float32Array<ArrayBuffer>} view
   * @param {Particles} particles
   * @param {{solids: GPUBuffer, nodes: GPUBuffer}} scenery
   */
  begin(view, particles, { solids, nodes }) {
    this.device.queue.writeBuffer(this.view, 0, view);
    const buffers = [this.view, particles.places, particles.readings, solids, nodes];
    this.#buffers = this.bind(this.pipelines.layouts.buffers, [
      ...buffers.map((buffer) => ({ buffer })),
      this.sampler,
    ]);
    this.#count = particles.count;
  }

  /** @param {GPUBindGroupLayout} layout @param {GPUBindingResource[]} resources */
  bind(layout, resources) {
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    return this.device.createBindGroup({ layout, entries });
  }

  /** @param {GPURenderPipeline} pipeline @param {GPUTextureView} target @param {Inputs} inputs */
  #open(pipeline, target, { depths, picture, field, shade, dye, order, color = "clear" }) {
    const pass = this.encoder.beginRenderPass({
      colorAttachments: [{ view: target, loadOp: color, storeOp: "store" }],
      depthStencilAttachment: order &&
        { view: this.targets.order, depthLoadOp: order, depthClearValue: 1, depthStoreOp: "store" },
    });
    const textures = [depths, picture, field, shade, dye].map((view) => view ?? this.targets.blank);
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.#buffers);
    pass.setBindGroup(1, this.bind(this.pipelines.layouts.textures, textures));
    return pass;
  }

  /**
   * Runs a shader for every pixel.
   * @param {GPURenderPipeline} pipeline @param {GPUTextureView} target @param {Inputs} inputs
   */
  cover(pipeline, target, inputs) {
    const pass = this.#open(pipeline, target, inputs);
    pass.draw(3);
    pass.end();
  }

  /**
   * Draws a quad for every particle.
   * @param {GPURenderPipeline} pipeline @param {GPUTextureView} target @param {Inputs} inputs
   */
  scatter(pipeline, target, inputs = {}) {
    const pass = this.#open(pipeline, target, inputs);
    pass.setIndexBuffer(this.indices, "uint16");
    if (this.#count > 0) pass.drawIndexed(6 * QUADS, Math.ceil(this.#count / QUADS));
    pass.end();
  }

  /**
   * Filters the first of a pair along both axes.
   * @param {GPURenderPipeline[]} axes
   * @param {GPUTextureView[]} pair
   * @param {"field" | "depths"} name
   */
  filter(axes, pair, name) {
    this.cover(axes[0], pair[1], { [name]: pair[0] });
    this.cover(axes[1], pair[0], { [name]: pair[1] });
  }

  /** @param {GPURenderPipeline} pipeline @param {GPUTextureView} picture */
  present(pipeline, picture) {
    this.cover(pipeline, this.context.getCurrentTexture().createView(), { picture });
    this.device.queue.submit([this.encoder.finish()]);
    this.encoder = this.device.createCommandEncoder();
  }
}
