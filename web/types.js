// The data that the program serves and that the page's modules share. Units are SI, vectors have
// three components, and places are measured from the scene's origin.

/**
 * @typedef {object} Catalog The file lab.json.
 * @property {"play" | "live" | "replay"} mode
 * @property {Preset[]} presets
 *
 * @typedef {{name: string, title: string, dimensions: number, counts: number[]}} Preset
 * @typedef {{min: number[], max: number[]}} Box
 *
 * @typedef {object} Shape It has one of these.
 * @property {Box} [box]
 * @property {{center: number[], radius: number}} [sphere]
 * @property {{from: number[], to: number[], radius: number}} [cylinder]
 * @property {{vertices: number[][], triangles: number[][]}} [mesh] In 2D each triangle is a line.
 *
 * @typedef {Shape & {container: boolean, free: boolean}} Solid As it stands at the start.
 * @typedef {{center: number[], direction: number[], size: number[], round: boolean}} Opening
 * @typedef {Shape & {kind: "emitter" | "outlet" | "sink" | "absorber", opening?: Opening}} Mark
 *
 * @typedef {object} Settings As in src/solvers/common.hpp.
 * @property {number[]} gravity
 * @property {number} viscosity
 * @property {number} stiffness
 * @property {number} rest_density
 * @property {number} particle_volume
 * @property {number} time_step
 * @property {number} longest_step
 * @property {number} lightness
 *
 * @typedef {{position: number[], line: number[], radius: number, strength: number}} Pointer
 * @typedef {{[key: string]: unknown}} Table
 *
 * @typedef {object} About
 * @property {string} title
 * @property {number} dimensions
 * @property {string} method
 * @property {{name: string, density: number}[]} materials The settings are those of the first.
 * @property {number} spacing
 * @property {number} particles At the start.
 * @property {Box} bounds
 * @property {number[]} periods 0 along an open axis.
 * @property {Solid[]} solids
 * @property {Mark[]} marks
 * @property {number} reference_speed
 * @property {number} support The interaction radius, in spacings.
 * @property {"grid" | "hash"} index
 * @property {Settings} settings
 * @property {Settings} [present_settings] Of a live run, which an earlier visit may have changed.
 * @property {string[]} warnings
 * @property {Table} scene With the keys of its file.
 * @property {number[]} [times] Of a replay's frames.
 */

/**
 * @typedef {object} Particles
 * @property {GPUBuffer} places x, y, z and speed.
 * @property {GPUBuffer} readings Density, pressure, mark + 4 × material, and id. The mark is 1 for
 *   a candidate, 2 for a neighbour and 3 for the particle that is inspected.
 * @property {number} count
 * @property {number} total More than `count` if a run is thinned for display.
 * @property {Float32Array} poses Twelve numbers take a solid from its start to its place now: for
 *   x, y and z in turn, where that axis points and the shift along it. Empty if none moves.
 *
 * @typedef {{size: number[], corner: number[], counts: number[] | null}} Cells
 *
 * @typedef {object} Measures What a source cannot measure is left out.
 * @property {{name: string, seconds: number}[]} [passes]
 * @property {number} [neighbors]
 * @property {number} [candidates]
 * @property {number | null} [load]
 * @property {number | null} [collisions]
 */

/**
 * Where the particles come from. Await each promise before the next call.
 * @typedef {object} Source
 * @property {About} about
 * @property {Particles} particles
 * @property {number} time
 * @property {number} dt
 * @property {number} unconverged The pressure solves that have ended above their tolerance.
 * @property {number[]} supports The interaction radii that it can take.
 * @property {(seconds: number, patience: number) => Promise<void>} advance Goes on by `seconds`,
 *   or as far as it gets in about `patience` seconds of real time.
 * @property {() => Promise<void>} step
 * @property {() => Promise<void>} reset
 * @property {() => Promise<{places: Float32Array, readings: Float32Array}>} read
 * @property {() => void} destroy
 * @property {(settings: Settings) => void} [set]
 * @property {(pointer: Pointer | null) => void} [point]
 * @property {(paused: boolean) => Promise<void>} [pause]
 * @property {(support: number, index: "grid" | "hash") => Promise<void>} [relayout]
 * @property {boolean} [relayoutRestarts]
 * @property {(mayStep: boolean) => Promise<Measures>} [measure]
 * @property {(id: number | null) => Promise<void>} [inspect]
 * @property {number | null} [chosenMaterial] Of that particle, while it is there.
 * @property {boolean} [isFull] Whether the emitters wait for room.
 * @property {Cells} [cells]
 * @property {(frame: number) => Promise<void>} [seek]
 * @property {number} [frame]
 */

/**
 * @typedef {object} Stage Takes metres to stage units, in which the scene fits a ball of radius 1.
 * @property {number[]} center
 * @property {number} scale
 * @property {number[]} extent Half the bounds, in stage units.
 *
 * @typedef {object} Pose A camera, in stage units.
 * @property {number[]} eye
 * @property {number[]} right
 * @property {number[]} up
 * @property {number[]} forward
 * @property {number[]} lens Half the picture's width and height, at depth 1.
 *
 * @typedef {{name: string, unit: string, low: number, high: number, palette: number[][]}} Coloring
 *
 * @typedef {object} Shot All that one picture depends on.
 * @property {About} about
 * @property {Particles} particles
 * @property {Stage} stage
 * @property {Pose} pose
 * @property {Coloring} coloring
 * @property {number[][]} tints The colour of each material.
 * @property {boolean} liquid
 * @property {number} drawnRadius In spacings.
 * @property {number} swelling The particles' distance now, over the scene's spacing.
 * @property {number} support
 * @property {Cells | null} cells Turns the overlay on.
 */

export {};
