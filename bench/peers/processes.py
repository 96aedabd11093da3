"""Times the workloads that are a whole process, from its start to its exit."""

import csv
import pickle
import resource
import subprocess
import sys
import time
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from . import rfdna
from .classify import BURST_LENGTH, read_bursts
from .contest import Entrant, Trial, take_turns
from .problem import Array, Oracle, Run, mismatches
from .results import Outcome
from .train import CLASSES

type Clock = Callable[[], float]

ROUNDS = 5
START_UP_MS = 10
CLASSIFIERS = [
    ("numpy-plain", "sklearn"),
    ("numpy-tuned", "sklearn"),
    ("numpy-tuned", "weights"),
    ("volk+numba", "weights"),
]


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def speed(items: int, command: Sequence[str | Path], output: Path, clock: Clock = children_cpu) -> float:
    with output.open("wb") as stdout:
        start = clock()
        done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, check=False)
        elapsed = clock() - start
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {done.stderr}")
    return items / elapsed


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def compare(
    trial: Trial, unit: str, items: int, error: Callable[[], float], tolerance: float, peers: list[Entrant]
) -> Outcome:
    folder = trial.folder

    def identify(threads: int, clock: Clock) -> Callable[[], float]:
        flags = ["--format=csv", f"--backend={trial.backend}", f"--threads={threads}"]
        command: list[str | Path] = [trial.rfprint, "identify", folder / "model.rfp", folder / "input", *flags]
        return partial(speed, items, command, folder / "verdicts.csv", clock)

    own = Entrant("rfprint", identify(1, children_cpu), error, tolerance)
    one, two = (Entrant("wall clock", identify(threads, time.perf_counter)) for threads in (1, 2))
    take_turns([own, one, two] if trial.two_threads else [own], peers, ROUNDS)
    return Outcome(
        workload=trial.workload,
        backend=trial.backend,
        unit=unit,
        own=own.standing(),
        peers=[peer.standing() for peer in peers],
        two_threads=round(two.best / one.best, 3) if trial.two_threads else None,
        bytes_per_item=sum(path.stat().st_size for path in (folder / "input").iterdir()) / items,
        flops_per_item=0,
    )


def end_to_end(trial: Trial) -> Outcome:
    unit, folder = trial.bench(1, keep=True).unit, trial.folder
    stored = np.fromfile(folder / "input/bursts.ci16", "<i2")
    count, head = len(stored) // (2 * BURST_LENGTH), read_bursts(stored[: 1000 * 2 * BURST_LENGTH]).astype(complex)
    taught = [read_bursts(np.fromfile(folder / f"training/{c}/bursts.ci16", "<i2")) for c in range(CLASSES)]

    def fit(features: Run) -> tuple[LinearDiscriminantAnalysis, Oracle]:
        x, y = features(np.concatenate(taught).astype(complex)), np.arange(CLASSES).repeat(len(taught[0]))
        lda = LinearDiscriminantAnalysis().fit(x, y)
        return lda, Oracle(lda.predict(features(head)), mismatches, 0.002)

    def error(oracle: Oracle, labels: Array) -> float:
        return oracle.error(labels) if len(labels) == count else 1

    (lda, peers_oracle), (_, own_oracle) = fit(partial(rfdna.textbook, rfdna.moments)), fit(rfdna.conditioned)
    (folder / "lda.pickle").write_bytes(pickle.dumps(lda))
    np.save(folder / "lda.npy", np.vstack([lda.coef_.T, lda.intercept_]))
    rfdna.with_volk(BURST_LENGTH)(taught[0])  # fills numba's cache

    def enter(extractor: str, classifier: str) -> Entrant:
        name, labels = f"{extractor}, {classifier}", folder / f"{extractor}-{classifier}.txt"
        run = partial(speed, count, [sys.executable, "-m", "peers.classify", extractor, classifier, folder], labels)
        return Entrant(name, run, lambda: error(peers_oracle, np.loadtxt(labels)), peers_oracle.tolerance)

    def own_error() -> float:
        return error(own_oracle, np.array([int(row["nearest"]) for row in read_csv(folder / "verdicts.csv")]))

    return compare(trial, unit, count, own_error, own_oracle.tolerance, [enter(*pair) for pair in CLASSIFIERS])


def pipeline(trial: Trial) -> Outcome:
    unit, folder = trial.bench(1, keep=True).unit, trial.folder
    stretches = read_csv(folder / "senders.csv")
    samples = sum(int(row["length"]) for row in stretches)
    by_file = defaultdict(list)
    for row in stretches:
        by_file[str(folder / row["file"])].append(row)

    def named() -> list[dict[str, str]]:
        return [row for row in read_csv(folder / "verdicts.csv") if row["device"]]

    def is_misnamed(verdict: dict[str, str]) -> bool:
        rows = by_file[verdict["file"]]
        after = bisect(rows, int(verdict["start"]), key=lambda row: int(row["start"]))
        return verdict["device"] != rows[after - 1]["device"]

    def misnamed_share() -> float:
        return float(np.mean([is_misnamed(verdict) for verdict in named()] or 1))

    messages = folder / "messages.jsonl"
    decode = ["rtl_433", "-R", "186", "-F", "json", *(word for file in by_file for word in ("-r", file))]
    outcome = compare(
        trial, unit, samples, misnamed_share, 0.05, [Entrant("rtl_433", partial(speed, samples, decode, messages))]
    )
    source = f"the recordings in `{trial.recordings.name}`" if trial.recordings else "simulated recordings"
    files = "one file" if len(by_file) == 1 else f"{len(by_file):,} files"
    note = (
        f"{samples / 1e6:.0f} M samples in {files}, made by repeating {source}. rfprint names the sender of "
        f"{len(named()):,} bursts, and rtl_433 decodes {len(messages.read_text().splitlines()):,} messages."
    )
    return replace(outcome, note=note if len(by_file) == 1 else f"{note} {start_up(trial, next(iter(by_file)))}")


def start_up(trial: Trial, recording: str) -> str:
    def milliseconds(*words: str | Path) -> float:
        return 1000 / max(speed(1, [trial.rfprint, *words], trial.folder / "out", time.perf_counter) for _ in range(20))

    idle, scoring = milliseconds("version"), milliseconds("identify", trial.folder / "model.rfp", recording)
    return (
        f"By the wall clock, `identify` on the first file alone takes {scoring:.1f} ms, and `rfprint version` "
        f"{idle:.1f} ms (the goal for start-up is {START_UP_MS} ms, {'met' if idle < START_UP_MS else '**missed**'})."
    )
