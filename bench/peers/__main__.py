"""Time rfprint and its peers, and rewrite the figures in docs/performance.md.

The exit status is 1 if rfprint's answers fail their check. A missed goal is only marked.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from . import machine, page
from .contest import Trial
from .measure import measure
from .results import GOALS, Outcome, Results


def workloads_named(name: str) -> list[str]:
    names = [name] if name in GOALS else [known for known in GOALS if known.startswith(f"{name}-")]
    if not names:
        raise argparse.ArgumentTypeError(f"unknown workload {name!r}; use any of {', '.join(GOALS)}")
    return names


def fresh_python(backend: str) -> ProcessPoolExecutor:
    """Libraries choose their instruction set as they load, so each back end needs a process."""
    environment = machine.peers_environment(backend)
    os.environ.clear()
    os.environ.update(environment)
    return ProcessPoolExecutor(1, get_context("spawn"))


def report(outcome: Outcome) -> None:
    threads = f"; two threads {page.times(outcome.two_threads)}" if outcome.two_threads else ""
    verdict = f"{page.times(outcome.ratio)}, goal {page.against(outcome.ratio, outcome.goal)}"
    print(f"{outcome.workload} on {outcome.backend}: {verdict}{threads}{'; the cores were busy' * outcome.disturbed}")
    for side in [outcome.own, *outcome.peers]:
        error = "" if side.error is None else f"error {side.error:.2g}{'' if side.agrees else ', TOO LARGE'}"
        print(f"  {side.name:28}{page.prefixed(side.items_per_s):>8}{outcome.unit}/s  {error}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="peers", description=__doc__)
    parser.add_argument("workloads", nargs="*", type=workloads_named, help="names, or a family such as hist")
    parser.add_argument("--rfprint", type=Path, required=True, help="the program to time")
    parser.add_argument("--recordings", type=Path, help="a folder of cu8 for each device (default simulated)")
    parser.add_argument("--backend", choices=machine.LANES, help="measure only this one")
    args = parser.parse_args()
    if not shutil.which("rtl_433"):
        parser.error("rtl_433 is one of the peers; install it, as with apt-get install rtl-433")
    rfprint = args.rfprint.resolve()
    available = json.loads(subprocess.check_output([rfprint, "version", "--format=json"]))["backends"]
    backends = [backend for backend in machine.LANES if backend in available]
    if not backends or args.backend not in (None, *backends):
        parser.error(f"this processor has only the back ends {available}; rfprint bench times those alone")

    with fresh_python(backends[0]) as python:
        results = Results.load(machine.describe(), python.submit(machine.versions).result())
    agrees = True
    for backend in [args.backend] if args.backend else backends:
        two_threads = backend == backends[0] and len(os.sched_getaffinity(0)) > 1
        with fresh_python(backend) as python:
            results.limits[backend] = python.submit(machine.limits, backend).result()
            for workload in [name for names in args.workloads for name in names] or GOALS:
                with tempfile.TemporaryDirectory(prefix="rfprint-peers-") as scratch:
                    trial = Trial(rfprint, workload, backend, Path(scratch), args.recordings, two_threads)
                    outcome = python.submit(measure, trial).result()
                report(outcome)
                results.replace(outcome)
                results.save()
                page.write(results)
                agrees &= outcome.own.agrees
    return 0 if agrees else 1


if __name__ == "__main__":
    sys.exit(main())
