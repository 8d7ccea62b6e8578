// Problems, which stop the lab, and notes, which do not.

import { figure, find, write } from "./elements.js";

/** @import { Lab } from "../lab.js" */
/** @import { Problem } from "../problems.js" */

/** @param {Problem | null} problem @param {Lab} [lab] */
export function showProblem(problem, lab) {
  find("problem").hidden = !problem;
  if (!problem) return;
  find("loading").hidden = true;
  write(find("problem-title"), problem.message);
  write(find("problem-remedy"), problem.remedy);
  const button = find("problem-action");
  const restores = lab && problem.action === "restore";
  button.hidden = !problem.action;
  write(button, restores ? "Start again" : "Reload");
  button.onclick = () => restores ? lab.restore() : location.reload();
}

/** @param {Lab} lab */
function notesOf(lab) {
  const { experiment, catalog, pace, paused, isSoftware } = lab;
  if (!experiment) return [];
  const { count, total } = experiment.source.particles;
  const notes = [...experiment.about.warnings];
  if (count < total) {
    notes.push(`Thinned for display: ${figure(count)} of ${figure(total)} particles are shown.`);
  }
  if (experiment.source.isFull) {
    notes.push("The emitters wait: there is no room for more particles.");
  }
  const { unconverged } = experiment.source;
  if (unconverged > 0) {
    const solves = unconverged > 1 ? `${figure(unconverged)} pressure solves` : "A pressure solve";
    notes.push(`${solves} did not converge. Raise solver.max_iterations or solver.tolerance.`);
  }
  if (catalog.mode !== "play" || paused || pace.slowWindows < 2) return notes;
  if (isSoftware) notes.push("Slow motion: the browser runs WebGPU in software, without a GPU.");
  else if (lab.chosenCount) notes.push("Slow motion: choose fewer particles for real time.");
  else if (experiment.isBurdened) notes.push("Slow motion: these settings need more work.");
  else notes.push("Slow motion: this GPU cannot keep up.");
  return notes;
}

/** @param {Lab} lab */
export function connectMessages(lab) {
  lab.addEventListener("change", () => {
    find("loading").hidden = lab.experiment !== null;
    if (lab.loading) {
      const verb = lab.chosenCount ? "Loading" : "Trying this GPU with";
      write(find("loading"), `${verb} ${figure(lab.loading)} particles`);
    }
    write(find("notes"), notesOf(lab).join("\n"));
    showProblem(lab.problem, lab);
  });
}
