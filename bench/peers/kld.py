"""Kullback-Leibler divergence D(stored || query), so each query needs its logarithms.

The peers are handed frequencies, where rfprint starts from counts.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .problem import BINS, Array, Oracle, Problem, Run, UnsuitedError, blocked, f32, load, regret


class Library(NamedTuple):
    p: Array
    top1: bool  # give each query's nearest row, not the matrix

    def finish(self, divergences: Array) -> Array:
        return divergences.argmin(1) if self.top1 else divergences

    def negentropy(self) -> Array:
        return (self.p * np.log(self.p)).sum(1)


def read(folder: Path) -> Problem[Library]:
    stored, queries, answers = load(folder, "library"), load(folder, "inputs"), load(folder, "answers")
    top1 = answers.ndim == 1

    def oracle(dtype: type[np.floating], tolerance: float) -> Oracle:
        p, q = (frequencies(counts, dtype).astype(float) for counts in (stored, queries[:4096]))
        truth = Library(p, top1).negentropy() - np.log(q) @ p.T
        return Oracle(truth, regret if top1 else lambda got, want: np.abs(got / want - 1), tolerance)

    oracles = oracle(f32, 1e-3), oracle(np.float64, 0 if top1 else 1e-3)
    library, size = Library(frequencies(stored, f32), top1), queries.nbytes + answers.nbytes
    return Problem(frequencies(queries, f32), library, len(stored), *oracles, answers.T, size, 2 * BINS)


def frequencies(counts: Array, dtype: type[np.floating]) -> Array:
    p = counts.astype(dtype)
    p /= p.sum(1, keepdims=True)
    return p


def with_scipy(library: Library) -> Run:
    from scipy.special import rel_entr

    return blocked(lambda q: library.finish(rel_entr(library.p, q[:, None]).sum(2)), max(1, 1024 // len(library.p)))


def with_sgemm(library: Library) -> Run:
    h = library.negentropy()
    return lambda q: library.finish(h - np.log(q) @ library.p.T)


def with_tuned_sgemm(library: Library) -> Run:
    """Cache blocks, reused buffers and, for a large library, the entropy folded into the product."""
    h, size = library.negentropy(), len(library.p)
    fold = size > BINS
    weights = np.vstack([-library.p.T, h]) if fold else np.ascontiguousarray(-library.p.T)
    block = 4096 if not library.top1 else 512 if fold else 1024
    logs, d = np.ones((block, len(weights)), f32), np.zeros((block, size), f32)

    def run(q: Array) -> Array:
        np.log(q, out=logs[: len(q), :BINS])
        out = np.matmul(logs[: len(q)], weights, out=d[: len(q)])
        return library.finish(out if fold else np.add(out, h, out=out))

    return blocked(run, block) if library.top1 else run


def with_faiss(library: Library) -> Run:
    import faiss

    if not library.top1:
        raise UnsuitedError("an index returns neighbours, not the matrix")
    index = faiss.IndexFlatIP(BINS + 1)
    index.add(np.column_stack([library.p, -library.negentropy()]))
    logs = np.ones((4096, BINS + 1), f32)

    def run(q: Array) -> Array:
        np.log(q, out=logs[: len(q), :BINS])
        return np.asarray(index.search(logs[: len(q)], 1)[1][:, 0])

    return blocked(run, len(logs))


PEERS: dict[str, Callable[[Library], Run]] = {
    "scipy-rel_entr": with_scipy,
    "numpy-sgemm": with_sgemm,
    "numpy-sgemm-tuned": with_tuned_sgemm,
    "faiss-flat-ip": with_faiss,
}
