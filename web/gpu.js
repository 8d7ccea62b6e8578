import { limitsFor } from "./player.js";
import { LostDevice, noAdapter, noWebGpu, overLimit } from "./problems.js";

/** @param {(error: Error) => void} onFailure Called if the device fails later. */
export async function openGpu(onFailure) {
  if (!navigator.gpu) throw noWebGpu();
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw noAdapter();
  const device = await adapter.requestDevice({
    requiredLimits: limitsFor(adapter),
    requiredFeatures: adapter.features.has("timestamp-query") ? ["timestamp-query"] : [],
  });
  device.lost.then(({ message }) => onFailure(new LostDevice(message)));
  device.addEventListener("uncapturederror", (event) => {
    const { error } = /** @type {GPUUncapturedErrorEvent} */ (event);
    const isMemory = error instanceof GPUOutOfMemoryError;
    onFailure(isMemory ? overLimit("it ran out of memory") : new Error(error.message));
  });
  return { device, isSoftware: Boolean(adapter.info.isFallbackAdapter) };
}
