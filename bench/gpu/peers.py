"""Time PyTorch or CuPy on the arrays that the GPU benchmarks left, and compare results.

    python3 peers.py FOLDER torch|cupy|numpy

Each is timed from pinned host memory to host memory, in float32 without TF32. CuPy
must be 13 or later, for add.at. NumPy is there to try the script with no GPU.
"""

import importlib
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

Array = Any  # of whichever library is timed
BINS, REGIONS, PER_CLASS, BATCH = 100, 20, 10, 256


class Library(NamedTuple):
    """What the libraries spell differently. The rest has NumPy's names in all."""

    xp: Any
    pin: Callable[[Array], Array]
    upload: Callable[[Array], Array]
    download: Callable[[Array], Array]
    add_rows: Callable[[Array, Array, Array], object]


class Workload(NamedTuple):
    name: str
    items: int
    unit: str
    run: Callable[[], Array]


def load_library(name: str) -> Library:
    xp = importlib.import_module(name)
    if name == "torch":
        return Library(
            xp,
            lambda x: xp.from_numpy(x).pin_memory(),
            lambda x: x.cuda(non_blocking=True),
            lambda x: xp.empty(x.shape, dtype=x.dtype, pin_memory=True).copy_(x).numpy(),
            lambda to, rows, x: to.index_add_(0, rows, x),
        )
    if name == "cupy":
        empty = importlib.import_module("cupyx").empty_pinned

        def pin(x: Array) -> Array:
            pinned = empty(x.shape, x.dtype)
            pinned[...] = x
            return pinned

        def upload(x: Array) -> Array:
            on_card = xp.empty(x.shape, x.dtype)
            on_card.set(x)  # asarray may first copy to pinned memory of its own
            return on_card

        return Library(xp, pin, upload, lambda x: x.get(out=empty(x.shape, x.dtype)), xp.add.at)
    return Library(xp, np.asarray, np.array, np.asarray, np.add.at)


def histograms(xp: Any, x: Array, first_bins: Array) -> Array:
    low, high = xp.amin(x, 1)[:, None], xp.amax(x, 1)[:, None]
    bins = xp.asarray(xp.clip(xp.ceil((x - low) * BINS / (high - low)), 1, BINS), dtype=xp.int64) - 1
    return xp.bincount((bins + first_bins).ravel(), minlength=len(x) * BINS).reshape(-1, BINS)


def moments(xp: Any, x: Array) -> Array:
    gaps = x - x.mean(-1)[..., None]
    squares = gaps * gaps
    variance = squares.mean(-1)
    skewness, kurtosis = (
        (squares * gaps).mean(-1) / variance**1.5,
        (squares * squares).mean(-1) / variance**2,
    )
    return xp.stack([variance, skewness, kurtosis], -1).reshape(len(x), -1)


def rfdna(xp: Any, z: Array) -> Array:
    z = z[:, : z.shape[1] // REGIONS * REGIONS]
    amplitude, steps = xp.abs(z), xp.angle(z[:, 1:] * z[:, :-1].conj())
    phase = xp.cumsum(xp.concatenate([0 * steps[:, :1], steps - steps.mean(1)[:, None]], 1), 1)
    frequency = xp.concatenate([steps[:, :1], steps], 1) / (2 * np.pi)
    responses = amplitude / amplitude.mean(1)[:, None], phase, frequency
    return xp.concatenate(
        [moments(xp, r.reshape(len(z), n, -1)) for r in responses for n in (REGIONS, 1)],
        1,
    )


def scores(x: Array, prototypes: Array, relevances: Array) -> Array:
    """Return the squared distances, each less its row's own squared norm."""
    weighted = prototypes * relevances
    return (weighted * prototypes).sum(1) - x @ (2 * weighted).T


def grlvq_step(lib: Library, x: Array, is_own: Array, prototypes: Array, relevances: Array) -> Array:
    """Move the prototypes in place, and return the new relevances."""
    xp, rate, steepness = lib.xp, 0.005, 8
    distances = scores(x, prototypes, relevances)
    own, rival = (
        xp.where(is_own, distances, np.inf).argmin(1),
        xp.where(is_own, np.inf, distances).argmin(1),
    )
    to_own, to_rival = x - prototypes[own], x - prototypes[rival]
    a, b = to_own**2 @ relevances, to_rival**2 @ relevances
    slope = steepness / (a + b) ** 2 / (1 + xp.cosh(steepness * (a - b) / (a + b)))
    lib.add_rows(prototypes, own, (2 * rate * slope * b)[:, None] * to_own)
    lib.add_rows(prototypes, rival, (-2 * rate * slope * a)[:, None] * to_rival)
    relevances = relevances * xp.exp(rate * ((slope * a) @ to_rival**2 - (slope * b) @ to_own**2))
    return relevances / relevances.sum()


def workloads(lib: Library, folder: Path) -> Iterator[Workload]:
    xp, upload = lib.xp, lib.upload

    def load(name: str) -> Array:
        return np.load(folder / f"{name}.npy").astype(np.float32)

    def resident(x: Array) -> Array:
        return upload(lib.pin(x))

    values, z = lib.pin(load("values")), lib.pin(load("iq").view(np.complex64))
    first_bins = resident(np.arange(len(values))[:, None] * BINS)
    yield Workload(
        "hist-1280",
        len(values) * 1280,
        "samples",
        lambda: histograms(xp, upload(values), first_bins),
    )
    yield Workload("rfdna-1024", len(z) * 1024, "samples", lambda: rfdna(xp, upload(z)))

    p, queries = resident(load("stored")), lib.pin(load("queries"))
    p = p / p.sum(1)[:, None]
    negentropy, few = (p * xp.log(p)).sum(1), queries[: len(queries) // 4]

    def logs(counts: Array) -> Array:
        return xp.log(counts / counts.sum(1)[:, None])

    yield Workload(
        "kld",
        len(p) * len(few),
        "pairs",
        lambda: negentropy[:, None] - p @ logs(upload(few)).T,
    )
    yield Workload(
        "kld-top1",
        len(p) * len(queries),
        "pairs",
        lambda: (negentropy - logs(upload(queries)) @ p.T).argmin(1),
    )

    rows, prototypes, relevances = (
        lib.pin(load("rows")),
        resident(load("prototypes")),
        resident(load("relevances")),
    )
    yield Workload(
        "nearest",
        len(rows),
        "queries",
        lambda: scores(upload(rows), prototypes, relevances).argmin(1) // PER_CLASS,
    )

    x, classes = upload(rows), np.arange(len(prototypes)) // PER_CLASS
    is_own = resident(np.arange(len(rows))[:, None] % (classes[-1] + 1) == classes)

    def epoch() -> Array:
        learned = relevances
        for i in range(0, len(x), BATCH):
            learned = grlvq_step(lib, x[i : i + BATCH], is_own[i : i + BATCH], prototypes, learned)
        return learned

    yield Workload("train-batch", len(rows), "rows", epoch)


def main(folder: Path, name: str) -> None:
    lib = load_library(name)
    for workload in workloads(lib, folder):
        best = np.inf
        for _ in range(6):
            start = time.perf_counter()
            result = lib.download(workload.run())
            best = min(best, time.perf_counter() - start)
        line = f"{workload.name}/{name}\t{workload.items / best:.4g} {workload.unit}/s"
        if (ours := folder / f"{workload.name}.npy").exists():
            line += f"\t{1 - np.isclose(result, np.load(ours), rtol=0, atol=2e-3).mean():.2%} of results differ"
        print(line, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
