"""What is measured, and the goals. results.json keeps the latest figures of each workload."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple, Self

RESULTS_FILE = Path(__file__).parents[1] / "results.json"


class Goal(NamedTuple):
    """The least ratio to the fastest peer, and of two threads to one. None sets no goal."""

    avx512: float | None
    avx2: float | None = 1.5
    two_threads: float | None = 1.8


GOALS = {
    "hist-320": Goal(2.5),
    "hist-1280": Goal(2.5),
    "hist-20000": Goal(2.5),
    "rfdna-1024": Goal(2.5),
    "rfdna-16600": Goal(2.5),
    "npe-320": Goal(1, avx2=1),
    "npe-1280": Goal(2.5),
    "kld": Goal(1.5, avx2=1),
    "kld-top1": Goal(2.2),
    "kld-small": Goal(4),
    "nearest-30": Goal(2.5),
    "nearest-2560": Goal(2.5),
    "match-30": Goal(None, avx2=None),
    "train": Goal(2, two_threads=None),
    "end-to-end": Goal(8),
    "pipeline-long": Goal(10),
    "pipeline-files": Goal(None, avx2=None),
}


@dataclass(frozen=True)
class Standing:
    """One program's best speed, and whether its answers are good."""

    name: str
    items_per_s: float
    error: float | None  # None if it has no oracle
    agrees: bool


@dataclass(frozen=True)
class Outcome:
    """One workload on one back end."""

    workload: str
    backend: str
    unit: str
    own: Standing
    peers: list[Standing]
    two_threads: float | None  # how many times as fast as one, by the wall clock
    bytes_per_item: float
    flops_per_item: float
    note: str = ""
    disturbed: bool = False  # other programs used the cores meanwhile

    @property
    def rival(self) -> Standing:
        return max((peer for peer in self.peers if peer.agrees), key=lambda peer: peer.items_per_s)

    @property
    def ratio(self) -> float:
        return self.own.items_per_s / self.rival.items_per_s

    @property
    def goal(self) -> float | None:
        goal = GOALS[self.workload]
        return goal.avx2 if self.backend == "avx2" else goal.avx512


@dataclass(frozen=True)
class Limits:
    """What one core can do at best."""

    flops_per_s: float
    bytes_per_s: float


@dataclass
class Results:
    machine: str
    versions: str
    limits: dict[str, Limits]  # by back end
    outcomes: list[Outcome]

    @classmethod
    def load(cls, machine: str, versions: str) -> Self:
        """Return the saved results, or none if they are another machine's."""
        if not RESULTS_FILE.exists() or (saved := json.loads(RESULTS_FILE.read_text()))["machine"] != machine:
            return cls(machine, versions, {}, [])
        limits = {backend: Limits(**fields) for backend, fields in saved["limits"].items()}
        outcomes = [
            Outcome(**fields | {"own": Standing(**fields["own"]), "peers": [Standing(**p) for p in fields["peers"]]})
            for fields in saved["outcomes"]
        ]
        return cls(machine, versions, limits, outcomes)

    @property
    def bytes_per_s(self) -> float:
        return max(limits.bytes_per_s for limits in self.limits.values())

    def save(self) -> None:
        RESULTS_FILE.write_text(json.dumps(asdict(self), indent=1) + "\n")

    def replace(self, new: Outcome) -> None:
        others = [old for old in self.outcomes if (old.workload, old.backend) != (new.workload, new.backend)]
        self.outcomes = sorted([*others, new], key=lambda o: (list(GOALS).index(o.workload), o.backend))

    def on(self, backend: str) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.backend == backend]
