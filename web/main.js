import { Renderer } from "./draw/renderer.js";
import { openGpu } from "./gpu.js";
import { Lab } from "./lab.js";
import { asProblem, fetchOk } from "./problems.js";
import { find } from "./ui/elements.js";
import { connectGestures } from "./ui/gestures.js";
import { connectMessages, showProblem } from "./ui/messages.js";
import { connectPanel } from "./ui/panel.js";
import { connectReadout } from "./ui/readout.js";
import { connectTransport } from "./ui/transport.js";

/** For the browser's console and for tests. @type {Lab | undefined} */
export let lab;

/** @param {unknown} error */
const fail = (error) => lab ? lab.fail(error) : showProblem(asProblem(error));

async function start() {
  const gpu = await openGpu(fail);
  const [catalog, renderer] = await Promise.all([
    fetchOk("lab.json").then((response) => response.json()),
    Renderer.create(
      gpu.device,
      find("picture", HTMLCanvasElement),
      find("loupe", HTMLCanvasElement),
    ),
  ]);
  lab = new Lab(catalog, gpu, renderer);
  document.body.dataset.mode = catalog.mode;
  connectPanel(lab);
  connectTransport(lab);
  connectGestures(lab);
  connectReadout(lab);
  connectMessages(lab);
  await lab.run();
}

addEventListener("hashchange", () => lab?.followAddress());
start().catch(fail);
