"""Histograms: count each burst into 100 equal bins between its least and greatest value."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from .problem import BINS, Array, Oracle, Problem, Run, blocked, f32, jit, load


def read(folder: Path) -> Problem[int]:
    x, answers = load(folder, "inputs"), load(folder, "answers")
    head = x[:256].astype(float)
    closed_left = np.array([np.histogram(row, BINS)[0] for row in head])
    closed_right = np.array([np.histogram(-row, BINS)[0][::-1] for row in head])
    length = x.shape[1]
    oracles = Oracle(closed_left, moved_share, 1e-4), Oracle(closed_right, moved_share, 0)
    return Problem(x, length, length, *oracles, answers, x.nbytes + answers.nbytes)


def moved_share(counts: Array, truth: Array) -> Array:
    return np.asarray(np.abs(counts - truth).sum(keepdims=True) / (2 * truth.sum()))


def ranges(x: Array) -> Iterator[tuple[Array, float, float]]:
    """Each row with a half-open range that holds all of it."""
    return zip(x, x.min(1).tolist(), np.nextafter(x.max(1), f32(np.inf)).tolist(), strict=True)


def with_numpy(n: int) -> Run:
    return lambda x: np.array([np.histogram(row, BINS)[0] for row in x])


def with_bincount(n: int) -> Run:
    def run(x: Array) -> Array:
        low, high = x.min(1, keepdims=True), x.max(1, keepdims=True)
        scaled = x - low
        scaled *= f32(BINS * (1 - 2**-22)) / (high - low)  # keeps the maximum in the last bin
        index = scaled.astype(np.intp)
        index += BINS * np.arange(len(x))[:, None]
        return np.bincount(index.ravel(), minlength=BINS * len(x)).reshape(-1, BINS)

    return blocked(run, max(1, 65536 // n))


def with_fast_histogram(n: int) -> Run:
    from fast_histogram import histogram1d

    return lambda x: np.array([histogram1d(row, BINS, (low, high)) for row, low, high in ranges(x)])


def with_boost(n: int) -> Run:
    import boost_histogram as bh

    def per_burst(x: Array) -> Array:
        return np.array([bh.Histogram(bh.axis.Regular(BINS, lo, hi)).fill(row).values() for row, lo, hi in ranges(x)])

    def two_axes(x: Array) -> Array:
        low, high = x.min(1, keepdims=True), x.max(1, keepdims=True)
        h = bh.Histogram(bh.axis.Integer(0, len(x)), bh.axis.Regular(BINS, 0, 1 + 1e-7))
        return np.asarray(
            h.fill(np.arange(len(x), dtype=np.int32).repeat(n), ((x - low) / (high - low)).ravel()).values()
        )

    return per_burst if n > 8192 else blocked(two_axes, 65536 // n)


def count_into(counts: Array, row: Array, low: float, high: float, index: Array) -> None:
    scale = f32(BINS) / (high - low)
    for i in range(len(row)):  # kept apart from the counting so that it vectorises
        index[i] = min(np.int32((row[i] - low) * scale), np.int32(BINS - 1))
    for i in range(len(row)):
        counts[index[i]] += 1


def count_rows(x: Array) -> Array:
    out, index = np.zeros((len(x), BINS), np.uint32), np.empty(x.shape[1], np.uint8)
    for b in range(len(x)):
        row = x[b]
        low = high = row[0]
        for i in range(len(row)):
            low, high = min(low, row[i]), max(high, row[i])
        count_into(out[b], row, low, high, index)
    return out


def ordered(bits: np.int32) -> np.int32:
    """A float's bits as an integer that sorts like the float; its own inverse."""
    return np.int32(bits ^ (bits >> 31 & 0x7FFFFFFF))


def count_rows_by_bits(x: Array) -> Array:
    """numba leaves a float min/max scalar, but vectorises an integer one."""
    out, index = np.zeros((len(x), BINS), np.uint32), np.empty(x.shape[1], np.uint8)
    bits, ends = x.view(np.int32), np.empty(2, np.int32)
    limits = ends.view(f32)
    for b in range(len(x)):
        low = high = ordered(bits[b, 0])
        for i in range(x.shape[1]):
            key = ordered(bits[b, i])
            low, high = min(low, key), max(high, key)
        ends[0], ends[1] = ordered(low), ordered(high)
        count_into(out[b], x[b], limits[0], limits[1], index)
    return out


def with_numba(n: int) -> Run:
    return jit(count_rows, count_into)


def with_numba_integers(n: int) -> Run:
    return jit(count_rows_by_bits, count_into, ordered)


PEERS: dict[str, Callable[[int], Run]] = {
    "np.histogram": with_numpy,
    "numpy-bincount": with_bincount,
    "fast-histogram": with_fast_histogram,
    "boost-histogram": with_boost,
    "numba": with_numba,
    "numba-int-minmax": with_numba_integers,
}
