import { SingularValueDecomposition } from "ml-matrix";
import { mean, median, sum } from "simple-statistics";

export type Vector = readonly number[];

export function dot(first: Vector, second: Vector): number {
  let total = 0;
  for (let index = 0; index < first.length; index++) total += first[index] * second[index];
  return total;
}

function squaredDistance(first: Vector, second: Vector): number {
  let total = 0;
  for (let index = 0; index < first.length; index++) total += (first[index] - second[index]) ** 2;
  return total;
}

export function unit(vector: Vector): number[] {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

function centroid(vectors: readonly Vector[]): number[] {
  return vectors[0].map((_, axis) => vectors.reduce((total, vector) => total + vector[axis], 0) / vectors.length);
}

export function centred(vectors: readonly Vector[]): number[][] {
  const centre = centroid(vectors);
  return vectors.map((vector) => vector.map((value, axis) => value - centre[axis]));
}

/**
 * The unbiased estimate of the squared maximum mean discrepancy (Gretton et al., 2012): how much more alike each
 * sample's own points are than points across the samples. It is near 0, and may be below, for one population.
 * The kernel is exp(-d² / m), with m the median d² within `reference`, so every sample meets the same kernel.
 */
export function squaredMmd(sample: readonly Vector[], reference: readonly Vector[]): number {
  const withinReference = distancesWithin(reference);
  const width = median(withinReference) || 1;
  const likeness = (distances: number[]): number => mean(distances.map((distance) => Math.exp(-distance / width)));
  const across = sample.flatMap((point) => reference.map((other) => squaredDistance(point, other)));
  return likeness(distancesWithin(sample)) + likeness(withinReference) - 2 * likeness(across);
}

function distancesWithin(points: readonly Vector[]): number[] {
  return points.flatMap((point, index) => points.slice(0, index).map((other) => squaredDistance(point, other)));
}

/**
 * The Fréchet distance, squared as in FID, between Gaussians fitted to two samples:
 * |m₁ - m₂|² + tr C₁ + tr C₂ - 2 tr √(C₁C₂). The last trace is the sum of the singular values of the centred samples'
 * cross products, which stays exact when there are fewer points than dimensions.
 */
export function frechetDistance(first: readonly Vector[], second: readonly Vector[]): number {
  const [ours, theirs] = [centred(first), centred(second)];
  const trace = (points: readonly Vector[]): number =>
    sum(points.map((point) => dot(point, point))) / (points.length - 1);
  const { diagonal } = new SingularValueDecomposition(
    ours.map((point) => theirs.map((other) => dot(point, other))),
    { computeLeftSingularVectors: false, computeRightSingularVectors: false, autoTranspose: true },
  );
  const shared = sum(diagonal) / Math.sqrt((ours.length - 1) * (theirs.length - 1));
  return Math.max(0, squaredDistance(centroid(first), centroid(second)) + trace(ours) + trace(theirs) - 2 * shared);
}

const ITERATIONS = 60;

/** Each point's place on the two axes along which the points spread most, found by power iteration. */
export function principalPlane(vectors: readonly Vector[]): [number, number][] {
  const points = centred(vectors);
  const [across, up] = [0, 1].map(() => {
    let axis = unit(points[0].map((_, index) => Math.sin(index + 1)));
    for (let iteration = 0; iteration < ITERATIONS; iteration++) axis = unit(spreadAlong(axis, points));
    // What this axis explains is taken out of the points, for the next one.
    return points.map((point) => {
      const place = dot(point, axis);
      for (let index = 0; index < point.length; index++) point[index] -= place * axis[index];
      return place;
    });
  });
  return across.map((x, index) => [x, up[index]]);
}

function spreadAlong(axis: Vector, points: readonly Vector[]): number[] {
  const spread = axis.map(() => 0);
  for (const point of points) {
    const place = dot(point, axis);
    for (let index = 0; index < point.length; index++) spread[index] += place * point[index];
  }
  return spread;
}
