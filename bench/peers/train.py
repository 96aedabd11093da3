"""Online GRLVQ. A row is one example presented, and the answers are the classes of unseen ones."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .nearest import Prototypes, with_sgemm
from .problem import FEATURES, PER_CLASS, Array, Oracle, Problem, Run, f32, jit, load, mismatches

CLASSES, EPOCHS = 3, 1000


class Examples(NamedTuple):
    """Row i of each is of class i % CLASSES."""

    taught: Array
    unseen: Array


def read(folder: Path) -> Problem[Examples]:
    examples = Examples(load(folder, "inputs").astype(f32), load(folder, "unseen")[:200].astype(f32))
    rng = np.random.default_rng(3)
    order = np.concatenate([rng.permutation(len(examples.taught)) for _ in range(EPOCHS)])
    oracle = Oracle(np.arange(len(examples.unseen)) % CLASSES, mismatches, 0.1)
    return Problem(order, examples, 1, oracle, oracle, load(folder, "answers"), 0, 2 * FEATURES * CLASSES * PER_CLASS)


def grlvq_loop(x: Array, y: Array, order: Array, w: Array, relevance: Array) -> None:
    for sample in order:
        v, near, far, d_near, d_far = x[sample], 0, 0, f32(1e30), f32(1e30)
        for p in range(len(w)):
            d = f32(0)
            for k in range(FEATURES):
                d += relevance[k] * (v[k] - w[p, k]) * (v[k] - w[p, k])
            if p // PER_CLASS == y[sample]:
                if d < d_near:
                    near, d_near = p, d
            elif d < d_far:
                far, d_far = p, d
        total = d_near + d_far
        s = f32(1) / (f32(1) + math.exp((d_far - d_near) / total))
        gain = f32(2) * s * (f32(1) - s) / (total * total)
        pull, push, a, b, norm = gain * d_far, gain * d_near, w[near], w[far], f32(0)
        for k in range(FEATURES):
            da, db, r = v[k] - a[k], v[k] - b[k], relevance[k]
            a[k] += f32(0.2) * pull * r * da
            b[k] -= f32(0.2) * push * r * db
            r -= f32(1e-6) * (pull * da * da - push * db * db)
            relevance[k] = r = r if r > f32(1e-9) else f32(1e-9)  # noqa: FURB136 (a select vectorises)
            norm += r
        for k in range(FEATURES):
            relevance[k] *= f32(1) / norm


def with_numba(examples: Examples) -> Run:
    loop, x, y = jit(grlvq_loop), examples.taught, np.arange(len(examples.taught)) % CLASSES
    start = np.array([x[y == c].mean(0) for c in range(CLASSES)]).repeat(PER_CLASS, 0)
    start += 0.01 * np.random.default_rng(0).standard_normal(start.shape, f32)

    def run(order: Array) -> Array:
        learned = Prototypes(start.copy(), np.full(FEATURES, 1 / FEATURES, f32))
        loop(x, y, order, learned.w, learned.relevance)
        return with_sgemm(learned)(examples.unseen)  # a thousandth of the time

    return run


PEERS: dict[str, Callable[[Examples], Run]] = {
    "numba-grlvq": with_numba,
}
