"""Measures one workload on one back end, in the process that was started for it."""

import time
from dataclasses import replace

from . import in_memory, machine, processes
from .contest import Trial
from .results import Outcome

WHOLE_PROCESSES = {
    "end-to-end": processes.end_to_end,
    "pipeline-long": processes.pipeline,
    "pipeline-files": processes.pipeline,
}


def measure(trial: Trial) -> Outcome:
    start, others = time.monotonic(), machine.others_seconds()
    outcome = WHOLE_PROCESSES.get(trial.workload, in_memory.measure)(trial)
    return replace(outcome, disturbed=machine.others_seconds() - others > 0.25 * (time.monotonic() - start))
