// Makes the buffers of a plan, and compiles and submits its kernels.

/** @import { Plan } from "./player.js" */

/**
 * @typedef {{buffer: string, type: GPUBufferBindingType}} Binding
 * @typedef {{name: string, code: string, bindings: Binding[], groups: number[]}} Kernel
 * @typedef {{name: string, pipeline: GPUComputePipeline, bindings: GPUBindGroup, groups: number[]}} Dispatch
 */

const MOST_TIMED = 2048; // A query set holds at most 4096 timestamps.

/**
 * @param {GPUDevice} device
 * @param {Plan} plan
 */
export async function allocate(device, plan) {
  const needed = Math.max(...Object.values(plan.buffers));
  const limit = Math.min(device.limits.maxBufferSize, device.limits.maxStorageBufferBindingSize);
  const [size, most] = [needed, limit].map((bytes) => `${Math.round(bytes / 2 ** 20)} MiB`);
  const particles = `${plan.capacity.toLocaleString("en")} particles`;
  if (needed > limit) {
    throw new Error(
      `${particles} need a buffer of ${size}, and this GPU's limit is ${most}. Choose fewer.`,
    );
  }
  const { STORAGE, UNIFORM, VERTEX, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const usage = STORAGE | UNIFORM | VERTEX | COPY_SRC | COPY_DST;
  device.pushErrorScope("out-of-memory");
  const buffers = Object.fromEntries(
    Object.entries(plan.buffers).map((
      [label, size],
    ) => [label, device.createBuffer({ label, size, usage })]),
  );
  if (!await device.popErrorScope()) return buffers;
  for (const buffer of Object.values(buffers)) buffer.destroy();
  throw new Error(`This GPU has too little memory for ${particles}. Choose fewer.`);
}

/**
 * @param {GPUDevice} device
 * @param {Kernel} kernel
 * @param {Record<string, GPUBuffer>} buffers
 * @returns {Promise<Dispatch>}
 */
export async function compile(device, { name, code, bindings, groups }, buffers) {
  const layout = device.createBindGroupLayout({
    entries: bindings.map(({ type }, binding) => ({
      binding,
      visibility: GPUShaderStage.COMPUTE,
      buffer: { type },
    })),
  });
  const entries = bindings.map(({ buffer }, binding) => ({
    binding,
    resource: { buffer: buffers[buffer] },
  }));
  const pipeline = await device.createComputePipelineAsync({
    label: name,
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ label: name, code }) },
  });
  return { name, pipeline, bindings: device.createBindGroup({ layout, entries }), groups };
}

/**
 * @param {GPUCommandEncoder} encoder
 * @param {Dispatch[]} dispatches
 * @param {GPUComputePassDescriptor} [options]
 */
export function encodePass(encoder, dispatches, options) {
  const pass = encoder.beginComputePass(options);
  for (const { pipeline, bindings, groups } of dispatches) {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindings);
    pass.dispatchWorkgroups(groups[0], groups[1]);
  }
  pass.end();
}

/**
 * @param {GPUDevice} device
 * @param {GPUCommandEncoder} encoder
 * @param {GPUBuffer} source Read when the encoder's work is done.
 */
export async function submitAndRead(device, encoder, source) {
  const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
  const copy = device.createBuffer({ size: source.size, usage });
  encoder.copyBufferToBuffer(source, 0, copy, 0, source.size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  const bytes = copy.getMappedRange().slice(0);
  copy.destroy();
  return bytes;
}

/**
 * @param {GPUDevice} device
 * @param {Dispatch[]} dispatches
 * @param {Map<string, number>} times Each one's seconds are added under its name.
 */
export async function submitTimed(device, dispatches, times) {
  for (let first = 0; first < dispatches.length; first += MOST_TIMED) {
    await timeBatch(device, dispatches.slice(first, first + MOST_TIMED), times);
  }
}

/** @type {typeof submitTimed} */
async function timeBatch(device, dispatches, times) {
  const count = 2 * dispatches.length;
  const querySet = device.createQuerySet({ type: "timestamp", count });
  const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
  const resolved = device.createBuffer({ size: 8 * count, usage });
  const encoder = device.createCommandEncoder();
  dispatches.forEach((dispatch, k) =>
    encodePass(encoder, [dispatch], {
      timestampWrites: {
        querySet,
        beginningOfPassWriteIndex: 2 * k,
        endOfPassWriteIndex: 2 * k + 1,
      },
    })
  );
  encoder.resolveQuerySet(querySet, 0, count, resolved, 0);
  const stamps = new BigInt64Array(await submitAndRead(device, encoder, resolved));
  dispatches.forEach(({ name }, k) => {
    const nanoseconds = Math.max(Number(stamps[2 * k + 1] - stamps[2 * k]), 0);
    times.set(name, (times.get(name) ?? 0) + nanoseconds / 1e9);
  });
  querySet.destroy();
  resolved.destroy();
}
