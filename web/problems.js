// What can go wrong, in plain words and with the remedy.

export class Problem extends Error {
  /**
   * @param {string} title
   * @param {string} remedy
   * @param {"reload" | "restore" | null} action What the message's button does.
   */
  constructor(title, remedy, action) {
    super(title);
    this.remedy = remedy;
    this.action = action;
  }
}

export const noWebGpu = () =>
  new Problem(
    "This browser has no WebGPU",
    isSecureContext
      ? "Open the lab in a current Chrome, Edge, Firefox or Safari. On Linux, Chrome needs " +
        "chrome://flags/#enable-unsafe-webgpu and chrome://flags/#enable-vulkan."
      : "Browsers offer it only to secure pages. Open the lab over https, or as localhost.",
    null,
  );

export const noAdapter = () =>
  new Problem(
    "WebGPU found no GPU",
    "Turn on graphics acceleration in the browser's settings, update the graphics driver, and " +
      "reload. On Linux, Chrome also needs chrome://flags/#enable-vulkan.",
    "reload",
  );

export class LostDevice extends Problem {
  /** @param {string} reason */
  constructor(reason) {
    const remedy = "Reload the page. If it happens again, first choose fewer particles.";
    super("The browser lost the GPU", `${remedy} ${reason}`, "reload");
  }
}

/** @param {string} reason */
export const overLimit = (reason) =>
  new Problem(
    "This is too much for this GPU",
    `${sentence(reason)} Start again, and the lab picks a count that fits.`,
    "restore",
  );

/** @param {string} reason */
export const stopped = (reason = "the fluid moved faster than any time step can follow") =>
  new Problem(
    "The simulation stopped",
    `${sentence(reason)} Start again with the scene's own settings.`,
    "restore",
  );

/** @param {unknown} error */
const reasonOf = (error) => error instanceof Error ? error.message : String(error);

/** @param {unknown} error */
export function asProblem(error) {
  if (error instanceof Problem) return error;
  return new Problem("The lab failed", `${sentence(reasonOf(error))} Reload the page.`, "reload");
}

/** @param {string} text */
function sentence(text) {
  return text.trim().replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, ".");
}

/** A `fetch` that fails with a Problem. @param {string | URL} url @param {RequestInit} [init] */
export async function fetchOk(url, init) {
  const response = await fetch(url, init).catch(() => {
    const remedy = "Check that `riada lab` or the web host is still running, and reload the page.";
    throw new Problem("The server does not answer", remedy, "reload");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  const reason = String(error ?? `the server answered ${response.status}`);
  const remedy = `${sentence(reason)} Start again with the scene's own settings.`;
  throw new Problem(`The request for ${url} failed`, remedy, "restore");
}
