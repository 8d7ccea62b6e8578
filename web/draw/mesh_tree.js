// Sorts a mesh into a tree of boxes, which meshes.wgsl walks.

import { add, cross, dot, scaled, subtract, unit } from "../vectors.js";

/** @import { Box } from "../types.js" */
/** @typedef {{corners: number[][], middle: number[], creases: number}} Triangle */

const CREASE_COSINE = Math.cos(35 * Math.PI / 180);

/** @param {number[][]} points @returns {Box} */
export function boxAround(points) {
  const [min, max] = [[...points[0] ?? [0, 0, 0]], [...points[0] ?? [0, 0, 0]]];
  for (const point of points) {
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], point[axis]);
      max[axis] = Math.max(max[axis], point[axis]);
    }
  }
  return { min, max };
}

/**
 * Bit k of `creases` is set if the surface ends or bends sharply at the side from corner k.
 * @param {number[][]} vertices @param {number[][]} triangles @returns {Triangle[]}
 */
function trianglesOf(vertices, triangles) {
  const side = (/** @type {number} */ from, /** @type {number} */ to) =>
    from * vertices.length + to;
  /** @type {Map<number, number[]>} */
  const normals = new Map();
  for (const numbers of triangles) {
    const [a, b, c] = numbers.map((number) => vertices[number]);
    const normal = unit(cross(subtract(b, a), subtract(c, a)));
    numbers.forEach((from, k) => normals.set(side(from, numbers[(k + 1) % 3]), normal));
  }
  return triangles.map((numbers) => {
    const corners = numbers.map((number) => vertices[number]);
    const creases = numbers.reduce((bits, from, k) => {
      const to = numbers[(k + 1) % 3];
      const [own, other] = [side(from, to), side(to, from)].map((key) => normals.get(key));
      return own && other && dot(own, other) > CREASE_COSINE ? bits : bits | 1 << k;
    }, 0);
    return { corners, middle: scaled(corners.reduce(add), 1 / 3), creases };
  });
}

/**
 * Each box is followed by what it holds.
 * @param {number[][]} nodes @param {Triangle[]} triangles
 */
function addBranch(nodes, triangles) {
  if (triangles.length <= 2) {
    for (const { corners: [a, b, c], creases } of triangles) {
      nodes.push([...a, 0, ...b, creases, ...c, 0]);
    }
    return;
  }
  const { min, max } = boxAround(triangles.flatMap(({ corners }) => corners));
  const first = nodes.push([]);
  const middles = boxAround(triangles.map(({ middle }) => middle));
  const sides = subtract(middles.max, middles.min);
  const axis = sides.indexOf(Math.max(...sides));
  triangles.sort((a, b) => a.middle[axis] - b.middle[axis]);
  addBranch(nodes, triangles.slice(0, triangles.length >> 1));
  addBranch(nodes, triangles.slice(triangles.length >> 1));
  nodes[first - 1] = [...min, nodes.length - first, ...max, 0, 0, 0, 0, 0];
}

/**
 * Appends the mesh to `nodes`, each of which has the numbers of a Node.
 * @param {number[][]} nodes @param {number[][]} vertices @param {number[][]} triangles
 */
export function addTree(nodes, vertices, triangles) {
  addBranch(nodes, trianglesOf(vertices, triangles));
}
