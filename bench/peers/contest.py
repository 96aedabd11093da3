"""Runs programs in turn, so that a slow spell of the machine falls on all of them."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .results import Standing

CONTENDING = 0.7  # a peer under this share of the fastest one's speed is timed only once


class Row(NamedTuple):
    """What rfprint bench prints."""

    items_per_s: float
    items_per_cpu_s: float
    unit: str


class Trial(NamedTuple):
    """One workload on one back end."""

    rfprint: Path
    workload: str
    backend: str
    scratch: Path
    recordings: Path | None
    two_threads: bool

    @property
    def folder(self) -> Path:
        return self.scratch / self.workload

    def bench(self, threads: int, keep: bool = False) -> Row:
        flags = [f"--backend={self.backend}", f"--threads={threads}", "--format=json", "--quiet"]
        flags += [f"--keep={self.scratch}"] if keep else []
        flags += [f"--recordings={self.recordings}"] if self.recordings else []
        row = json.loads(subprocess.check_output([self.rfprint, "bench", self.workload, *flags]))
        return Row(*(row[key] for key in Row._fields))


@dataclass
class Entrant:
    name: str
    run: Callable[[], float]  # returns items a second
    error: Callable[[], float | None] = lambda: None  # of the last run's answers
    tolerance: float = 0
    speeds: list[float] = field(default_factory=list)

    @property
    def best(self) -> float:
        return max(self.speeds)

    def standing(self) -> Standing:
        error = self.error()
        if error is None:
            return Standing(self.name, round(self.best), None, True)
        return Standing(self.name, round(self.best), float(f"{error:.2g}"), error <= self.tolerance)


def take_turns(own: list[Entrant], peers: list[Entrant], rounds: int) -> None:
    for _ in range(rounds):
        for entrant in own + peers:
            entrant.speeds.append(entrant.run())
        fastest = max(peer.best for peer in peers if peer.standing().agrees)
        peers = [peer for peer in peers if peer.best >= CONTENDING * fastest]
