// The order of the drawing passes. No particle leaves the GPU.

import { scaled } from "../vectors.js";
import { Painter } from "./painter.js";
import { compilePipelines } from "./pipelines.js";
import { Scenery } from "./scenery.js";
import { packView } from "./uniforms.js";

/** @import { Shot } from "../types.js" */
/** @import { Pipelines } from "./pipelines.js" */

const LOUPE_RADII = 2.1; // Interaction radii from its middle to its rim.
const LOUPE_DISTANCE = 6;

export class Renderer {
  /** @type {Scenery | null} */
  #scenery = null;

  /**
   * @param {GPUDevice} device
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLCanvasElement} loupe
   */
  static async create(device, canvas, loupe) {
    const pipelines = await compilePipelines(device, navigator.gpu.getPreferredCanvasFormat());
    return new Renderer(device, pipelines, canvas, loupe);
  }

  /**
   * @param {GPUDevice} device
   * @param {Pipelines} pipelines
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLCanvasElement} loupe
   */
  constructor(device, pipelines, canvas, loupe) {
    this.device = device;
    this.pipelines = pipelines;
    this.main = new Painter(device, pipelines, canvas);
    this.loupe = new Painter(device, pipelines, loupe);
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC;
    this.chosen = device.createBuffer({ size: 16, usage });
  }

  /**
   * Resolves when the GPU is done.
   * @param {Shot} shot
   * @param {number} resolution Pixels in a CSS pixel.
   */
  draw(shot, resolution) {
    if (shot.about !== this.#scenery?.about) {
      this.#scenery?.destroy();
      this.#scenery = new Scenery(this.device, shot.about);
    }
    this.#scenery.move(shot.particles.poses);
    this.#drawScene(shot, this.#scenery, resolution);
    if (shot.cells && shot.particles.count > 0) this.#drawLoupe(shot, this.#scenery);
    return this.device.queue.onSubmittedWorkDone();
  }

  /**
   * @param {Painter} painter @param {Shot} shot @param {Scenery} scenery @param {number} resolution
   */
  #begin(painter, shot, scenery, resolution) {
    const { canvas } = painter;
    const most = this.device.limits.maxTextureDimension2D;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight]
      .map((length) => Math.min(Math.max(Math.round(length * resolution), 1), most));
    painter.resize(width, height);
    painter.begin(packView(shot, canvas), shot.particles, scenery);
  }

  /** @param {Shot} shot @param {Scenery} scenery @param {number} resolution */
  #drawScene(shot, scenery, resolution) {
    const { main: painter, pipelines } = this;
    this.#begin(painter, shot, scenery, resolution);
    const { pictures, fields, depths, shades } = painter.targets;
    const [picture, field, shade] = [pictures[0], fields[0], shades[0]];
    const deep = shot.about.dimensions === 3;

    if (deep) {
      painter.scatter(pipelines.shadows, shade);
      painter.filter(pipelines.blurShade, shades, "field");
    }
    painter.cover(pipelines.scenery, picture, { shade, order: "clear" });
    if (!shot.liquid) {
      painter.scatter(pipelines.dots, picture, { shade, order: "load", color: "load" });
      painter.present(pipelines.finish, picture);
      return;
    }

    painter.scatter(pipelines.blots, field);
    painter.filter(pipelines.blurField, fields, "field");
    const dye = shot.tints.length > 1 ? painter.targets.dye : undefined;
    if (dye) painter.scatter(pipelines.dyes, dye);
    const inputs = { picture, field, shade, dye };
    if (deep) {
      painter.scatter(pipelines.balls, depths[0], { field, order: "load" });
      for (const round of pipelines.smoothDepth) painter.filter(round, depths, "depths");
      painter.cover(pipelines.liquid3d, pictures[1], { ...inputs, depths: depths[0] });
    } else {
      painter.cover(pipelines.soak, shade, { field });
      painter.filter(pipelines.blurShade, shades, "field");
      painter.cover(pipelines.liquid2d, pictures[1], inputs);
    }
    painter.present(pipelines.finish, pictures[1]);
  }

  /** @param {Shot} shot @param {Scenery} scenery */
  #drawLoupe(shot, scenery) {
    const { loupe: painter, pipelines } = this;
    const scale = 1 / (LOUPE_RADII * shot.support * shot.about.spacing);
    const eye = scaled(shot.pose.forward, -LOUPE_DISTANCE);
    const pose = { ...shot.pose, eye, lens: [1 / LOUPE_DISTANCE, 1 / LOUPE_DISTANCE] };
    const magnified = { ...shot, pose, stage: { ...shot.stage, scale } };
    this.#begin(painter, magnified, scenery, devicePixelRatio);

    const { places, readings, count } = shot.particles;
    const buffers = [{ buffer: places }, { buffer: readings, size: 16 * count }, {
      buffer: this.chosen,
    }];
    const pass = painter.encoder.beginComputePass();
    pass.setPipeline(pipelines.findChosen);
    pass.setBindGroup(0, painter.bind(pipelines.findChosen.getBindGroupLayout(0), buffers));
    pass.dispatchWorkgroups(Math.ceil(count / 256));
    pass.end();
    painter.encoder.copyBufferToBuffer(this.chosen, 0, painter.view, 0, 12); // View.center

    const [picture] = painter.targets.pictures;
    painter.scatter(pipelines.magnifiedDots, picture, { order: "clear" });
    painter.present(pipelines.finishLoupe, picture);
  }
}
