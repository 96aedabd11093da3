"""What the families of in-memory workloads share."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Run = Callable[[Array], Array]
type Measure = Callable[[Array, Array], Array]

f32 = np.float32
BINS, FEATURES, PER_CLASS = 100, 189, 10


class Oracle(NamedTuple):
    """The float64 truth for the leading rows, and how far from it answers may be."""

    truth: Array
    measure: Measure
    tolerance: float

    def error(self, answers: Array) -> float:
        return float(self.measure(answers[: len(self.truth)], self.truth[: len(answers)]).max())


class Problem[Model](NamedTuple):
    """A workload as the peers take it. Each side is checked against its own definition."""

    rows: Array
    model: Model
    items_per_row: int
    peers_oracle: Oracle
    own_oracle: Oracle
    own_answers: Array
    own_bytes: int  # of rfprint's inputs and answers
    flops_per_item: int = 0  # of the plain matrix product, where the work is one


class UnsuitedError(Exception):
    """A peer cannot do this workload of its family."""


def load(folder: Path, name: str) -> Array:
    return cast(Array, np.load(folder / f"{name}.npy"))


def jit[Kernel: Callable[..., object]](kernel: Kernel, *helpers: Callable[..., object]) -> Kernel:
    """Compile kernel, and the plain functions that it calls, with numba."""
    return cast(Kernel, compile_once(kernel, *helpers))


@cache
def compile_once(kernel: Callable[..., object], *helpers: Callable[..., object]) -> object:
    import numba.extending

    for helper in helpers:
        numba.extending.register_jitable(fastmath=True, error_model="numpy")(helper)
    return numba.njit(nogil=True, cache=True, fastmath=True, error_model="numpy")(kernel)


def blocked(run: Run, size: int) -> Run:
    """Apply run to size rows at a time, so that its temporaries stay in cache."""
    return lambda x: np.concatenate([run(x[i : i + size]) for i in range(0, len(x), size)])


def regret(choice: Array, distances: Array) -> Array:
    """How much further, relatively, the chosen column is than the nearest: a tie is no error."""
    return np.asarray(distances[np.arange(len(choice)), choice] / distances.min(1) - 1)


def mismatches(labels: Array, truth: Array) -> Array:
    return np.mean(labels != truth, keepdims=True)
