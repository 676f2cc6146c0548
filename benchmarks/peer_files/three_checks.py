"""The three questions as a course would test them without pacgrade. Every peer runs these."""

import json
import math
import os
import random


def _params(student):
    with open(os.environ["BENCHMARK_PARAMS"]) as file:
        return json.load(file)[student]


def check_q1(certificate, student):
    params, points = _params(student), [tuple(point) for point in certificate["points"]]
    assert len(points) == 3 and (params["px"], params["py"]) in points
    found = {tuple(w1 * x + w2 * y + b >= 0 for x, y in points) for w1, w2, b in certificate["witnesses"]}
    assert len(found) == 8


def check_q2(size, student):
    params = _params(student)
    assert size == math.ceil(math.log(2 * params["H"] / params["delta"]) / (2 * params["eps"] ** 2))


def check_q3(estimate, student):
    rng = random.Random(student)
    for _ in range(14):
        heads, tails, alpha, beta = rng.randint(1, 200), rng.randint(1, 200), rng.uniform(2, 30), rng.uniform(2, 30)
        mode = (heads + alpha - 1) / (heads + tails + alpha + beta - 2)
        assert math.isclose(estimate(heads, tails, alpha, beta), mode)
