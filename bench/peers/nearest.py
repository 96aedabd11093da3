"""The class of the prototype with the least sum(relevance * (x - w) ** 2).

The peers are handed float32. So is rfprint, except in match-30, where it also gives the distance.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .problem import FEATURES, PER_CLASS, Array, Oracle, Problem, Run, blocked, f32, load, regret


class Prototypes(NamedTuple):
    w: Array  # PER_CLASS consecutive rows to a class
    relevance: Array

    @property
    def scale(self) -> Array:
        return np.sqrt(self.relevance)


def read(folder: Path) -> Problem[Prototypes]:
    x, exact = load(folder, "inputs"), Prototypes(load(folder, "prototypes"), load(folder, "relevances"))
    a, b = x[:4096] * exact.scale, exact.w * exact.scale
    distances = (a * a).sum(1)[:, None] - 2 * a @ b.T + (b * b).sum(1)
    truth = distances.reshape(len(a), -1, PER_CLASS).min(2)
    oracles = Oracle(truth, regret, 1e-4), Oracle(truth, regret, 0)
    model = Prototypes(exact.w.astype(f32), exact.relevance.astype(f32))
    return Problem(x.astype(f32), model, 1, *oracles, load(folder, "answers"), x.nbytes, 2 * exact.w.size)


def with_scipy(m: Prototypes) -> Run:
    from scipy.spatial.distance import cdist

    w = (m.w * m.scale).astype(float)
    return blocked(lambda x: cdist(x * m.scale, w, "sqeuclidean").argmin(1) // PER_CLASS, 512)


def with_sklearn(m: Prototypes) -> Run:
    from sklearn.metrics import pairwise_distances_argmin

    w = m.w * m.scale
    return lambda x: pairwise_distances_argmin(x * m.scale, w) // PER_CLASS


def with_faiss(m: Prototypes) -> Run:
    import faiss

    index = faiss.IndexFlatL2(FEATURES)
    index.add(m.w * m.scale)
    return blocked(lambda x: index.search(x * m.scale, 1)[1][:, 0] // PER_CLASS, 1024)


def with_sgemm(m: Prototypes) -> Run:
    """The relevances are folded into the prototypes, so the queries are only read."""
    pad = -len(m.w) % 16  # whole vectors: 32 columns are faster than 30
    weights = np.pad(-2 * m.w * m.relevance, ((0, pad), (0, 0))).T.copy()
    bias = np.pad((m.w * m.w) @ m.relevance, (0, pad), constant_values=np.inf)
    d = np.zeros((128 if len(bias) < 64 else 1024, len(bias)), f32)
    biases = d + bias

    def run(x: Array) -> Array:
        out = np.matmul(x, weights, out=d[: len(x)])
        out += biases[: len(x)] if len(bias) < 64 else bias
        return out.argmin(1)

    search = blocked(run, len(d))
    return lambda x: search(x) // PER_CLASS


PEERS: dict[str, Callable[[Prototypes], Run]] = {
    "scipy-cdist": with_scipy,
    "sklearn-argmin": with_sklearn,
    "faiss-flat": with_faiss,
    "numpy-sgemm": with_sgemm,
}
