"""Right upper bounds in the styles that students use, written without the references.

A name starts with the problem of vc/ that it answers, then two underscores. `table` is a problem of upper_bounds.py.
"""

import functools
import itertools
import math
from fractions import Fraction

import numpy as np
from scipy.linalg import null_space
from scipy.optimize import linprog, nnls
from scipy.spatial import ConvexHull, QhullError


def only(points, chosen, label=1):
    return [label if i in chosen else -label for i in range(len(points))]


def cross(o, a, b):
    return (a[0] - o[0]) * (b[1] - o[1]) - (a[1] - o[1]) * (b[0] - o[0])


def first_impossible(points, possible):
    return next(list(y) for y in itertools.product((1, -1), repeat=len(points)) if not possible(y))


def solvable(rows, margins, bounds=(None, None)):
    return linprog(np.zeros(len(rows[0])), -np.array(rows, float), -np.array(margins), bounds=bounds).status == 0


def exact_dependence(vectors):
    rows = [[Fraction(x) for x in row] for row in zip(*vectors)]
    pivots = []
    for column in range(len(vectors)):
        rank = len(pivots)
        found = next((r for r in range(rank, len(rows)) if rows[r][column] != 0), None)
        if found is None:
            return [-row[column] for row in rows[:rank]] + [1] + [0] * (len(vectors) - column - 1)
        rows[rank], rows[found] = rows[found], rows[rank]
        rows[rank] = [x / rows[rank][column] for x in rows[rank]]
        for r in range(len(rows)):
            if r != rank:
                rows[r] = [x - rows[r][column] * y for x, y in zip(rows[r], rows[rank])]
        pivots.append(column)
    raise ValueError("independent")


def minor(rows):
    if not rows:
        return 1
    return sum((-1) ** i * row[0] * minor([r[1:] for r in rows[:i] + rows[i + 1 :]]) for i, row in enumerate(rows))


def rays__index(points):
    return only(points, [points.index(min(points))])


def rays__numpy(points):
    return np.where(np.arange(2) == np.argmax(points), -1, 1)


def thresholds__median(points):
    return only(points, [points.index(sum(points) - min(points) - max(points))])


def thresholds__cases(points):
    a, b, c = points
    if a <= b <= c or c <= b <= a:
        return [1, -1, 1]
    return [-1, 1, 1] if b <= a <= c or c <= a <= b else [1, 1, -1]


def intervals__argsort(points):
    labels = np.ones(3)
    labels[np.argsort(points)[1]] = -1
    return labels


def intervals__products(points):
    for i in range(3):
        if (points[i] - points[i - 1]) * (points[i] - points[i - 2]) <= 0:
            return only(points, [i], -1)
    return None


def intervals__search(points):
    given = [tuple(1 if a <= x <= b else -1 for x in points) for a in points for b in points] + [(-1, -1, -1)]
    return first_impossible(points, lambda labels: labels in given)


def intervals__isclose(points):
    for i, j in itertools.combinations(range(3), 2):
        if np.isclose(points[i], points[j]):
            return only(points, [i])
    return [-1 if min(points) < x < max(points) else 1 for x in points]


def signed_intervals__pairs(points):
    ordered = sorted((x, i) for i, x in enumerate(points))
    return only(points, [ordered[0][1], ordered[2][1]])


def signed_intervals__ranks(points):
    return np.argsort(np.argsort(points)) % 2 == 1


def interval_unions__slices(points, k):
    labels = -np.ones(2 * k + 1, dtype=int)
    labels[np.argsort(points)[::2]] = 1
    return labels


def interval_unions__counting(points, k):
    ranks = [sum(y < x for y in points) + sum(y == x for y in points[:i]) for i, x in enumerate(points)]
    return [1 if rank % 2 == 0 else -1 for rank in ranks]


def polynomials__differences(points):
    if len(set(points)) < len(points):
        return only(points, [next(i for i, x in enumerate(points) if points.count(x) > 1)])
    return [1 if math.prod(x - y for y in points if y != x) > 0 else -1 for x in points]


def polynomials__vandermonde(points):
    weights = null_space(np.vander(np.array(points, float), len(points) - 1).T)[:, 0]
    return np.where(weights > 0, 1, -1)


def origin_discs__hypot(points):
    return only(points, [sorted(range(3), key=lambda i: math.hypot(*points[i]))[1]])


def origin_discs__norm(points):
    radii = np.linalg.norm(points, axis=1)
    for i, j in itertools.combinations(range(3), 2):
        if np.isclose(radii[i], radii[j]):
            return only(points, [i])
    return only(points, [np.argsort(radii)[1]], -1)


def origin_discs__squares(points):
    radii = [x * x + y * y for x, y in points]
    return only(points, [radii.index(sorted(radii)[1])], -1)


def stumps__search(points):
    given = set()
    for axis, sign in itertools.product(zip(*points), (1, -1)):
        given |= {tuple(1 if sign * (x - t) >= 0 else -1 for x in axis) for t in (*axis, max(axis) + 1, min(axis) - 1)}
    return first_impossible(points, given.__contains__)


def stumps__gaps(points):
    array = np.array(points)
    for pair in itertools.combinations(range(len(points)), 2):
        inside, outside = array[list(pair)], np.delete(array, pair, axis=0)
        if not ((inside.min(0) > outside.max(0)) | (inside.max(0) < outside.min(0))).any():
            return only(points, pair)
    return None


def rectangles__keys(points):
    return only(points, [end(range(5), key=lambda i: points[i][axis]) for axis in (0, 1) for end in (min, max)])  # noqa: B023


def rectangles__numpy(points):
    array = np.array(points)
    spare = np.setdiff1d(np.arange(5), np.r_[array.argmin(0), array.argmax(0)])[0]
    return only(points, [spare], -1)


def rectangles__enclosed(points):
    for i, (x, y) in enumerate(points):
        xs, ys = zip(*points[:i], *points[i + 1 :])
        if min(xs) <= x <= max(xs) and min(ys) <= y <= max(ys):
            return only(points, [i], -1)
    return None


def rectangles__sorted(points):
    across = sorted(range(5), key=lambda i: points[i][0])
    up = sorted(range(5), key=lambda i: points[i][1])
    return only(points, [across[0], across[-1], up[0], up[-1]])


def boxes__numpy(points, d):
    array = np.array(points, dtype=float)
    return only(points, [*array.argmin(axis=0), *array.argmax(axis=0)])


def boxes__spare(points, d):
    left = list(range(2 * d + 1))
    for axis in range(d):
        left.sort(key=lambda i: points[i][axis])
        left = left[1:-1]
    return only(points, left, -1)


def squares__extremes(points):
    array = np.array(points)
    low, high = array.argmin(0), array.argmax(0)
    if len({*low, *high}) < 4:
        return only(points, [*low, *high])
    longer = np.ptp(array, axis=0).argmax()
    return only(points, [low[longer], high[longer]])


def squares__cases(points):
    left, right = min(range(4), key=lambda i: points[i][0]), max(range(4), key=lambda i: points[i][0])
    bottom, top = min(range(4), key=lambda i: points[i][1]), max(range(4), key=lambda i: points[i][1])
    if len({left, right, bottom, top}) < 4:
        return only(points, [left, right, bottom, top])
    wide = points[right][0] - points[left][0] >= points[top][1] - points[bottom][1]
    return only(points, [left, right] if wide else [bottom, top])


def between(points):
    """A point on the segment between two others."""
    for i, j, k in itertools.permutations(range(len(points)), 3):
        p, a, b = points[i], points[j], points[k]
        if cross(a, b, p) == 0 and (a[0] - p[0]) * (b[0] - p[0]) <= 0 and (a[1] - p[1]) * (b[1] - p[1]) <= 0:
            return i
    return None


def enclosed(points):
    if (middle := between(points)) is not None:
        return middle
    for i, p in enumerate(points):
        a, b, c = points[:i] + points[i + 1 :]
        if (cross(a, b, p) > 0) == (cross(b, c, p) > 0) == (cross(c, a, p) > 0):
            return i
    return None


def diagonal(points):
    """The point opposite the first, in a convex quadrilateral."""
    for j, k, m in ((1, 2, 3), (2, 1, 3), (3, 1, 2)):
        if cross(points[0], points[j], points[k]) * cross(points[0], points[j], points[m]) < 0:
            return j, k, m
    return None


def halfspaces_plane__cases(points):
    if (inner := enclosed(points)) is not None:
        return only(points, [inner], -1)
    return only(points, [0, diagonal(points)[0]])


def halfspaces_plane__angles(points):
    if (inner := enclosed(points)) is not None:
        return only(points, [inner])
    x, y = np.mean(points, axis=0)
    return only(points, sorted(range(4), key=lambda i: math.atan2(points[i][1] - y, points[i][0] - x))[::2])


def halfspaces_plane__fractions(points):
    return [1 if weight > 0 else -1 for weight in exact_dependence([[1, *point] for point in points])]


def halfspaces_plane__hull(points):
    try:
        corners = list(ConvexHull(points).vertices)
    except QhullError:
        return only(points, sorted(range(4), key=lambda i: points[i])[::2])
    return only(points, corners[::2] if len(corners) == 4 else corners)


def halfspaces_plane__gram(points):
    system = np.vstack([np.array(points, float).T, np.ones(4)])
    return np.linalg.eigh(system.T @ system)[1][:, 0] > 1e-6


def halfspaces_plane__determinants(points):
    rows = np.c_[np.ones(4), points]
    weights = np.array([(-1) ** i * np.linalg.det(np.delete(rows, i, axis=0)) for i in range(4)])
    if np.allclose(weights, 0):
        return only(points, sorted(range(4), key=lambda i: points[i])[::2])
    return np.where(weights > 1e-9, 1, -1)


def halfspaces_plane__linprog(points):
    def possible(labels):
        return solvable([[y * x for x in (*point, 1)] for point, y in zip(points, labels)], [1] * 4)

    return first_impossible(points, possible)


def halfspaces__null_space(points, d):
    return np.where(null_space(np.vstack([np.array(points).T, np.ones(d + 2)]))[:, 0] > 1e-9, 1, -1)


def halfspaces__differences(points, d):
    array = np.array(points, float)
    weights = np.linalg.svd((array[1:] - array[0]).T)[2][-1]
    return [1 if weight >= 0 else -1 for weight in (-weights.sum(), *weights)]


def halfspaces__qr(points, d):
    weights = np.linalg.qr(np.c_[points, np.ones(d + 2)], mode="complete")[0][:, -1]
    return weights > 0


def halfspaces__least_squares(points, d):
    rows = np.c_[points, np.ones(d + 2)]
    for i in range(d + 2):
        weights = np.linalg.lstsq(np.delete(rows, i, axis=0).T, rows[i], rcond=None)[0]
        if np.allclose(np.delete(rows, i, axis=0).T @ weights, rows[i], atol=1e-6):
            return np.where(np.insert(weights, i, -1) > 0, 1, -1)
    return None


def halfspaces__minors(points, d):
    if d > 3:
        return halfspaces__qr(points, d)
    # The largest minor that is not zero, with one more point, gives a dependence.
    for size in range(d, -1, -1):
        for axes in itertools.combinations(range(d), size):
            for chosen in itertools.combinations(range(d + 2), size + 2):
                rows = [[1, *(points[i][axis] for axis in axes)] for i in chosen]
                weights = [(-1) ** i * minor(rows[:i] + rows[i + 1 :]) for i in range(size + 2)]
                if any(weights):
                    return only(points, [i for i, weight in zip(chosen, weights) if weight > 0])
    return None


def homogeneous_halfspaces__null_space(points, d):
    weights = null_space(np.array(points, float).T)[:, 0]
    weights = weights if (weights < -1e-9).any() else -weights
    return np.where(weights < -1e-9, -1, 1)


def homogeneous_halfspaces__fractions(points, d):
    return [-1 if weight > 0 else 1 for weight in exact_dependence(points)]


def discs__angles(points):
    if (inner := enclosed(points)) is not None:
        return only(points, [inner], -1)
    j, k, m = diagonal(points)

    def angle(corner):
        a, b, c = (math.dist(points[p], points[q]) for p, q in ((corner, 0), (corner, j), (0, j)))
        return math.acos((a * a + b * b - c * c) / (2 * a * b))

    return only(points, [0, j] if angle(k) + angle(m) >= math.pi else [k, m])


def discs__incircle(points):
    if (inner := enclosed(points)) is not None:
        return only(points, [inner], -1)
    j, k, m = diagonal(points)
    rows = [[1, x, y, x * x + y * y] for x, y in (points[0], points[j], points[k], points[m])]
    return only(points, [0, j] if minor(rows) * cross(points[0], points[j], points[k]) <= 0 else [k, m])


def discs__lifted(points):
    array = np.array(points, float)
    weights = np.linalg.svd(np.vstack([array.T, np.ones(4)]))[2][-1]
    weights = weights if weights @ (array**2).sum(1) >= 0 else -weights
    return np.where(weights > 0, 1, -1)


def discs__linprog(points):
    def possible(labels):
        pairs = itertools.product(*([p for p, y in zip(points, labels) if y == side] for side in (1, -1)))
        # The centre is nearer to each +1 than to each -1, by a margin t that is made as large as it can be.
        rows = [([2 * (q[0] - p[0]), 2 * (q[1] - p[1]), 1], np.dot(q, q) - np.dot(p, p)) for p, q in pairs]
        return not rows or linprog([0, 0, -1], *zip(*rows), bounds=[(None, None)] * 2 + [(None, 1)]).fun < -1e-7

    return first_impossible(points, possible)


def triangles__hull(points):
    try:
        corners = list(ConvexHull(points).vertices)
    except QhullError:
        order = sorted(range(8), key=lambda i: points[i])
        return only(points, [order[0], order[-1]])
    return only(points, corners[::2] if len(corners) == 8 else corners)


def triangles__least_squares(points):
    rows = np.c_[points, np.ones(8)]
    for i in range(8):
        if nnls(np.delete(rows, i, axis=0).T, rows[i])[1] < 1e-8:
            return only(points, [i], -1)
    x, y = np.mean(points, axis=0)
    return only(points, np.argsort([math.atan2(p[1] - y, p[0] - x) for p in points])[::2])


def triangles__exact(points):
    if (middle := between(points)) is not None:
        return only(points, [middle], -1)
    for chosen in itertools.combinations(range(8), 3):
        a, b, c = (points[i] for i in chosen)
        for i, p in enumerate(points):
            if i not in chosen and (cross(a, b, p) > 0) == (cross(b, c, p) > 0) == (cross(c, a, p) > 0):
                return only(points, [i], -1)
    turning = functools.cmp_to_key(lambda i, j: cross(points[0], points[i], points[j]))
    return only(points, sorted(range(1, 8), key=turning)[::2])


def conjunctions__numpy(points, n):
    array = np.array(points)
    for i in range(n + 1):
        if (array[i] >= np.delete(array, i, axis=0).min(0)).all():
            return only(points, [i], -1)
    return None


def conjunctions__zeros(points, n):
    zeros = [{position for position in range(n) if point[position] == 0} for point in points]
    return only(points, [max(i for i in range(n + 1) if zeros[i] <= set().union(*zeros[:i], *zeros[i + 1 :]))], -1)


def parities__elimination(points, n):
    rows = np.c_[points, np.eye(n + 1, dtype=int)]
    for column in range(n):
        if len(having := np.flatnonzero(rows[:, column])):
            rows[having[1:]] ^= rows[having[0]]
            rows = np.delete(rows, having[0], axis=0)
    return only(points, [rows[0, n:].argmax()])


def parities__masks(points, n):
    basis = {}
    for i, point in enumerate(points):
        vector = sum(bit << position for position, bit in enumerate(point))
        while vector.bit_length() in basis:
            vector ^= basis[vector.bit_length()]
        if not vector:
            return only(points, [i])
        basis[vector.bit_length()] = vector
    return None


def table__search(points):
    rows = [[1, 1, -1, -1, 1], [1, -1, 1, -1, -1], [-1, 1, 1, -1, 1], [-1, -1, -1, 1, 1], [1, 1, 1, 1, -1]]
    return first_impossible(points, lambda labels: any([row[x - 1] for x in points] == list(labels) for row in rows))
