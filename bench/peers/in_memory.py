"""Times the workloads that are one call of a library."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress

import numpy as np

from . import hist, kld, nearest, npe, rfdna, train
from .contest import Entrant, Trial, take_turns
from .problem import Array, Problem, Run, UnsuitedError
from .results import GOALS, Outcome

ROUNDS = 3
RUN_SECONDS, TURN_SECONDS = 0.15, 0.5  # aims for one timed run, and for all of a turn's


def measure(trial: Trial) -> Outcome:
    unit, folder = trial.bench(1, keep=True).unit, trial.folder
    match trial.workload.split("-")[0]:
        case "hist":
            return compare(trial, unit, hist.read(folder), hist.PEERS)
        case "kld":
            return compare(trial, unit, kld.read(folder), kld.PEERS)
        case "nearest" | "match":
            return compare(trial, unit, nearest.read(folder), nearest.PEERS)
        case "npe":
            return compare(trial, unit, npe.read(folder), npe.PEERS)
        case "rfdna":
            return compare(trial, unit, rfdna.read(folder), rfdna.PEERS)
        case _:
            return compare(trial, unit, train.read(folder), train.PEERS)


def compare[Model](
    trial: Trial, unit: str, problem: Problem[Model], setups: Mapping[str, Callable[[Model], Run]]
) -> Outcome:
    peers = []
    for name, setup in setups.items():
        with suppress(UnsuitedError):
            peers.append(enter(name, setup(problem.model), problem))
    by_wall_clock: list[float] = []

    def one_thread() -> float:
        row = trial.bench(1)
        by_wall_clock.append(row.items_per_s)
        return row.items_per_cpu_s

    oracle = problem.own_oracle
    own = Entrant("rfprint", one_thread, lambda: oracle.error(problem.own_answers), oracle.tolerance)
    pair = Entrant("two threads", lambda: trial.bench(2).items_per_s)
    scales = trial.two_threads and GOALS[trial.workload].two_threads is not None
    take_turns([own, pair] if scales else [own], peers, ROUNDS)
    return Outcome(
        workload=trial.workload,
        backend=trial.backend,
        unit=unit,
        own=own.standing(),
        peers=[peer.standing() for peer in peers],
        two_threads=round(pair.best / max(by_wall_clock), 3) if scales else None,
        bytes_per_item=round(problem.own_bytes / (len(problem.rows) * problem.items_per_row), 3),
        flops_per_item=problem.flops_per_item,
    )


def enter[Model](name: str, run: Run, problem: Problem[Model]) -> Entrant:
    """Time a peer in CPU time. A slow one gets only the leading rows."""
    answers: Array = np.empty(0)
    rows, count = problem.rows, max(4, len(problem.rows) // 1024)

    def seconds() -> float:
        nonlocal answers
        start = time.process_time()
        latest = run(rows[:count])
        elapsed = time.process_time() - start
        answers = latest  # freeing the last ones is not the peer's work
        return elapsed

    def turn() -> float:
        times: list[float] = []
        while len(times) < 3 or sum(times) < TURN_SECONDS:
            times.append(seconds())
        return count * problem.items_per_row / min(times)

    seconds()  # compiles
    while count < len(rows) and (elapsed := seconds()) < RUN_SECONDS / 2:
        count = min(len(rows), int(count * min(16, RUN_SECONDS / max(elapsed, 1e-6))))
    return Entrant(name, turn, lambda: problem.peers_oracle.error(answers), problem.peers_oracle.tolerance)
