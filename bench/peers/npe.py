"""Normalised permutation entropy, with a delay of 1."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .problem import Array, Oracle, Problem, Run, UnsuitedError, blocked, f32, jit, load

ORDER_BY_LENGTH = {320: 3, 1280: 5}


class Shape(NamedTuple):
    order: int
    length: int


def read(folder: Path) -> Problem[Shape]:
    x, answers = load(folder, "inputs"), load(folder, "answers")
    shape = Shape(ORDER_BY_LENGTH[x.shape[1]], x.shape[1])
    oracle = Oracle(np.array([entropy(row, shape.order) for row in x[:256]]), lambda a, b: np.abs(a - b), 1e-4)
    return Problem(x, shape, shape.length, oracle, oracle, answers[:, 0], x.nbytes + answers.nbytes)


def entropy(row: Array, order: int) -> float:
    ranks = np.lib.stride_tricks.sliding_window_view(row, order).argsort(kind="stable")
    p = np.unique(ranks @ order ** np.arange(order), return_counts=True)[1] / len(ranks)
    return float(-(p * np.log(p)).sum() / math.lgamma(order + 1))


def entropy_terms(order: int, n: int) -> Array:
    """What a pattern seen k times adds to the entropy, by k."""
    p = np.arange(n - order + 2) / (n - order + 1)
    return (-p * np.log(np.maximum(p, 1e-300)) / math.lgamma(order + 1)).astype(f32)


def with_antropy(shape: Shape) -> Run:
    from antropy import perm_entropy

    return lambda x: np.array([perm_entropy(row, shape.order, normalize=True) for row in x])


def with_numpy(shape: Shape) -> Run:
    order, n = shape
    terms, patterns, windows = entropy_terms(order, n), math.factorial(order), n - order + 1

    def run(x: Array) -> Array:
        flat = x.ravel()
        size = len(flat) - order + 1
        above = {lag: (flat[:-lag] > flat[lag:]).view(np.uint8) for lag in range(1, order)}
        code = np.zeros(len(flat), np.uint8)
        for a in range(order - 1):
            code *= np.uint8(order - a)
            for lag in range(1, order - a):
                code[:size] += above[lag][a : a + size]
        index = code.reshape(x.shape)[:, :windows] + patterns * np.arange(len(x))[:, None]
        return terms[np.bincount(index.ravel(), minlength=patterns * len(x))].reshape(len(x), -1).sum(1)

    return blocked(run, 65536 // n)


def count_patterns(x: Array, radices: tuple[int, ...], terms: Array, patterns: int) -> Array:
    order = len(radices)  # a tuple's length is a compile-time constant, so these loops unroll
    out, counts = np.empty(len(x), f32), np.empty(patterns, np.uint32)
    codes = np.empty(x.shape[1] - order + 1, np.uint8)
    for b in range(len(x)):
        row = x[b]
        for i in range(len(codes)):
            code = 0
            for j in range(order - 1):
                code *= order - j
                for k in range(j + 1, order):
                    code += row[i + j] > row[i + k]
            codes[i] = code
        counts[:] = 0
        for i in range(len(codes)):
            counts[codes[i]] += 1
        total = f32(0)
        for i in range(patterns):
            total += terms[counts[i]]
        out[b] = total
    return out


def with_numba(shape: Shape) -> Run:
    loop, terms = jit(count_patterns), entropy_terms(*shape)
    return lambda x: loop(x, tuple(range(shape.order, 0, -1)), terms, math.factorial(shape.order))


def sum_patterns(x: Array, terms: Array) -> Array:
    """Order 3 with no table of counts: five vectorised sums determine all six."""
    out, windows = np.empty(len(x), f32), x.shape[1] - 2
    for b in range(len(x)):
        row = x[b]
        first = second = both = p = q = np.int32(0)
        for i in range(windows):
            u, v, span = row[i] > row[i + 1], row[i + 1] > row[i + 2], row[i] > row[i + 2]
            first, second, both = np.int32(first + u), np.int32(second + v), np.int32(both + (u & v))
            p, q = np.int32(p + (u & span)), np.int32(q + (v & span))
        monotone = terms[both] + terms[windows - first - second + both]
        out[b] = monotone + terms[p - both] + terms[first - p] + terms[q - both] + terms[second - q]
    return out


def with_numba_sums(shape: Shape) -> Run:
    if shape.order != 3:
        raise UnsuitedError("order 3 only")
    loop, terms = jit(sum_patterns), entropy_terms(*shape)
    return lambda x: loop(x, terms)


PEERS: dict[str, Callable[[Shape], Run]] = {
    "antropy": with_antropy,
    "numpy-lehmer": with_numpy,
    "numba": with_numba,
    "numba-order3-sums": with_numba_sums,
}
