import { describe, expect, test } from "vitest";
import { jensenShannonDistance, wassersteinDistance } from "../../src/stats/distances.ts";
import { frechetDistance, principalPlane, squaredMmd } from "../../src/stats/vectors.ts";

test("Jensen-Shannon distance", () => {
  // scipy.spatial.distance.jensenshannon([3, 1, 0, 6], [2, 2, 5, 1], base=2)
  expect(jensenShannonDistance([3, 1, 0, 6], [2, 2, 5, 1], 2)).toBeCloseTo(0.6422090810431949, 12);
  // scipy.spatial.distance.jensenshannon([3, 1, 0], [2, 2, 5])
  expect(jensenShannonDistance([3, 1, 0], [2, 2, 5], Math.E)).toBeCloseTo(0.51825654903204, 12);
});

test("Wasserstein distance", () => {
  // scipy.stats.wasserstein_distance([1, 2, 2, 7.5], [0, 2, 9])
  expect(wassersteinDistance([1, 2, 2, 7.5], [0, 2, 9])).toBeCloseTo(1.375, 12);
});

const sines = (points, axes, rate, shift = 0) =>
  Array.from({ length: points }, (_, i) =>
    Array.from({ length: axes }, (_, j) => Math.sin(rate * (i + 1) * (j + 2)) + shift),
  );

describe.each([
  ["more points than axes", sines(9, 3, 1), sines(7, 3, 0.7, 0.25), 0.46135248929416317, -0.05871316956025607],
  ["fewer points than axes", sines(4, 8, 1), sines(5, 8, 0.7, 0.25), 5.542017297086637, -0.05138348366411105],
])("with %s", (_, x, y, frechet, mmd) => {
  // c1, c2 = np.cov(x.T), np.cov(y.T)
  // ((x.mean(0) - y.mean(0)) ** 2).sum() + np.trace(c1 + c2) - 2 * np.sqrt(np.linalg.eigvals(c1 @ c2).real.clip(0)).sum()
  test("Fréchet distance", () => expect(frechetDistance(x, y)).toBeCloseTo(frechet, 6));

  // k = lambda d: np.exp(-d / np.median(pdist(y, "sqeuclidean"))).mean()
  // k(pdist(x, "sqeuclidean")) + k(pdist(y, "sqeuclidean")) - 2 * k(cdist(x, y, "sqeuclidean"))
  test("MMD", () => expect(squaredMmd(x, y)).toBeCloseTo(mmd, 12));
});

test("the plane holds the two largest components", () => {
  const plane = principalPlane(sines(9, 3, 1).map((point) => point.map((value, axis) => value * (3 - axis))));
  const spread = (axis) => plane.reduce((total, point) => total + point[axis] ** 2, 0);
  // np.linalg.svd(x - x.mean(0))[1] ** 2
  expect(spread(0)).toBeCloseTo(42.10744451, 6);
  expect(spread(1)).toBeCloseTo(15.80085999, 6);
});
