// Pause, step, reset, and a replay's time slider.

import { find, slide, write } from "./elements.js";

/** @import { Lab } from "../lab.js" */

/** @param {Lab} lab */
export function connectTransport(lab) {
  const actions = [
    { id: "pause", key: " ", act: () => lab.pause(!lab.paused) },
    { id: "single-step", key: ".", act: () => lab.step() },
    { id: "reset", key: "r", act: () => lab.reset() },
  ];
  for (const { id, act } of actions) find(id).addEventListener("click", act);
  addEventListener("keydown", (event) => {
    const action = actions.find(({ key }) => key === event.key);
    const isTaken = event.key === " " && event.target instanceof Element &&
      event.target.matches("button, select, summary, [type=checkbox]");
    if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action.act();
  });

  const timeline = find("timeline", HTMLInputElement);
  let wanted = -1; // The frame that is being fetched.
  timeline.addEventListener("input", () => {
    const frame = wanted = timeline.valueAsNumber;
    lab.pause(true);
    lab.later(async ({ source }) => {
      await source.seek?.(frame);
      if (wanted === frame) wanted = -1;
    }, "seek");
  });

  lab.addEventListener("change", () => {
    find("pause").ariaLabel = lab.paused ? "Play" : "Pause";
    if (!lab.experiment) return;
    const { time, frame, about } = lab.experiment.source;
    write(find("time"), `${time > 0 && time < 0.01 ? time.toPrecision(2) : time.toFixed(2)} s`);
    if (frame === undefined || !about.times) return;
    timeline.max = String(about.times.length - 1);
    slide(timeline, wanted < 0 ? frame : wanted);
  });
}
