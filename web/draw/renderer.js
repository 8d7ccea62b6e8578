// The order of the drawing passes. No particle leaves the GPU.

import { scaled } from "../vectors.js";
import { Painter } from "./painter.js";
import { loadPipelines } from "./pipelines.js";
import { Scenery } from "./scenery.js";
import { packView } from "./uniforms.js";

/** @import { Shot } from "../types.js" */
/** @import { Kit, Pipelines } from "./pipelines.js" */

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
    const pipelines = await loadPipelines(device, navigator.gpu.getPreferredCanvasFormat());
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
   * Resolves when the GPU is done, with the milliseconds that it took apart from compiling.
   * @param {Shot} shot
   * @param {number} resolution Pixels in a CSS pixel.
   */
  async draw(shot, resolution) {
    const kit = await this.pipelines.kitFor(shot);
    const start = performance.now();
    if (shot.about !== this.#scenery?.about) {
      this.#scenery?.destroy();
      this.#scenery = new Scenery(this.device, shot.about);
    }
    this.#scenery.move(shot.particles.poses);
    this.#begin(this.main, shot, this.#scenery, resolution);
    this.#drawScene(kit);
    if (kit.loupe && shot.particles.count > 0) this.#drawLoupe(kit.loupe, shot, this.#scenery);
    await this.device.queue.onSubmittedWorkDone();
    return performance.now() - start;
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

  /** @param {Kit} kit */
  #drawScene(kit) {
    const { main: painter } = this;
    const { pictures, fields, depths, shades } = painter.targets;
    const [picture, field, shade] = [pictures[0], fields[0], shades[0]];

    if (kit.shadows) {
      painter.scatter(kit.shadows.cast, shade);
      painter.filter(kit.base.blurShade, shades, "field");
    }
    painter.cover(kit.base.scenery, picture, { shade, order: "clear" });
    if (kit.dots) painter.scatter(kit.dots.paint, picture, { shade, order: "load", color: "load" });
    if (!kit.field) return painter.present(kit.base.finish, picture);

    painter.scatter(kit.field.blots, field);
    painter.filter(kit.field.blur, fields, "field");
    if (kit.dyes) painter.scatter(kit.dyes.add, painter.targets.dye);
    const inputs = { picture, field, shade, dye: kit.dyes ? painter.targets.dye : undefined };
    if (kit.liquid3d) {
      painter.scatter(kit.liquid3d.balls, depths[0], { field, order: "load" });
      for (const round of kit.liquid3d.smooth) painter.filter(round, depths, "depths");
      painter.cover(kit.liquid3d.paint, pictures[1], { ...inputs, depths: depths[0] });
    }
    if (kit.liquid2d) {
      painter.cover(kit.liquid2d.soak, shade, { field });
      painter.filter(kit.base.blurShade, shades, "field");
      painter.cover(kit.liquid2d.paint, pictures[1], inputs);
    }
    painter.present(kit.base.finish, pictures[1]);
  }

  /** @param {Exclude<Kit["loupe"], false>} kit @param {Shot} shot @param {Scenery} scenery */
  #drawLoupe({ findChosen, dots, finish }, shot, scenery) {
    const { loupe: painter } = this;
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
    pass.setPipeline(findChosen);
    pass.setBindGroup(0, painter.bind(findChosen.getBindGroupLayout(0), buffers));
    pass.dispatchWorkgroups(Math.ceil(count / 256));
    pass.end();
    painter.encoder.copyBufferToBuffer(this.chosen, 0, painter.view, 0, 12); // View.center

    const [picture] = painter.targets.pictures;
    painter.scatter(dots, picture, { order: "clear" });
    painter.present(finish, picture);
  }
}
