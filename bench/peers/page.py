"""Writes the measured parts of docs/performance.md, and its chart."""

import re
from collections.abc import Iterable
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from .results import GOALS, Outcome, Results

PAGE = Path(__file__).parents[2] / "docs/performance.md"
TITLES = {"avx512": "AVX-512", "avx2": "AVX2"}


def write(results: Results) -> None:
    parts = {"setup": setup(results), "threads": threads(results), "notes": notes(results)}
    parts |= {backend: ratios(results, backend) for backend in TITLES}
    measured = re.compile(r"(<!-- measured: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    PAGE.write_text(measured.sub(lambda found: f"{found[1]}{parts[found[2]]}\n{found[3]}", PAGE.read_text()))
    draw(results, PAGE.with_suffix(".svg"))


def prefixed(value: float) -> str:
    scale, prefix = next(((s, p) for s, p in ((1e9, "G "), (1e6, "M "), (1e3, "k ")) if value >= 0.9995 * s), (1, ""))
    return f"{value / scale:.3g} {prefix}"


def times(ratio: float) -> str:
    """Round down, so that a miss never reads as its goal."""
    return f"{int(ratio * 100) / 100:.2f}x"


def against(ratio: float, goal: float | None) -> str:
    return "none" if goal is None else f"{goal:g}x, {'met' if ratio >= goal else '**missed**'}"


def errors(outcome: Outcome) -> str:
    own, rival = ("-" if side.error is None else f"{side.error:.2g}" for side in (outcome.own, outcome.rival))
    return f"{own if outcome.own.agrees else f'**{own}, too large**'} / {rival}"


def share(outcome: Outcome, results: Results) -> str:
    speed = outcome.own.items_per_s
    memory = speed * outcome.bytes_per_item / results.bytes_per_s
    arithmetic = speed * outcome.flops_per_item / results.limits[outcome.backend].flops_per_s
    return f"{memory:.0%} of memory" if memory > arithmetic else f"{arithmetic:.0%} of float32"


def table(head: list[str], rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    if not lines:
        return "Not measured on this machine."
    return "\n".join([f"| {' | '.join(head)} |", "|---" * len(head) + "|", *lines])


def ratios(results: Results, backend: str) -> str:
    def row(o: Outcome) -> list[str]:
        speeds = f"{prefixed(o.own.items_per_s)}{o.unit}/s", o.rival.name, prefixed(o.rival.items_per_s).strip()
        return [
            f"`{o.workload}`",
            *speeds,
            times(o.ratio),
            against(o.ratio, o.goal),
            errors(o),
            share(o, results),
        ]

    head = ["Workload", "rfprint", "Fastest peer", "Its speed", "Ratio", "Goal", "Error, ours / its", "Share of limit"]
    return table(head, map(row, results.on(backend)))


def threads(results: Results) -> str:
    rows = (
        [f"`{o.workload}`", times(o.two_threads), against(o.two_threads, GOALS[o.workload].two_threads)]
        for o in results.outcomes
        if o.two_threads
    )
    return table(["Workload", "Two threads over one", "Goal"], rows)


def setup(results: Results) -> str:
    busy = any(outcome.disturbed for outcome in results.outcomes)
    peaks = " and ".join(
        f"{limits.flops_per_s / 1e9:.0f} GFLOP/s with {TITLES[b]}" for b, limits in results.limits.items()
    )
    return (
        f"- Machine: {results.machine}.\n"
        f"- One core's measured limits: {results.bytes_per_s / 1e9:.0f} GB/s read from memory; in float32, {peaks}.\n"
        f"- Peers: {results.versions}."
        + (
            "\n- **Other programs were running**, which lowers the figures, and most of all those for two threads."
            if busy
            else ""
        )
    )


def notes(results: Results) -> str:
    widest = results.on("avx512") or results.on("avx2")
    return "\n".join(f"- `{o.workload}`: {o.note}" for o in widest if o.note)


def draw(results: Results, path: Path) -> None:
    backends = [backend for backend in TITLES if results.on(backend)]
    workloads = list(dict.fromkeys(outcome.workload for outcome in results.outcomes))
    figure = Figure((2 + 4 * len(backends), 1.2 + 0.3 * len(workloads)), layout="constrained")
    panels = figure.subplots(1, len(backends), sharex=True, sharey=True, squeeze=False)[0]
    for panel, backend in zip(panels, backends, strict=True):
        for outcome in results.on(backend):
            row, goal = workloads.index(outcome.workload), outcome.goal or 0
            panel.barh(row, outcome.ratio, 0.7, color="#0072b2" if outcome.ratio >= goal else "#e69f00")
            label_at = max(outcome.ratio, goal), row
            panel.annotate(times(outcome.ratio), label_at, (4, 0), textcoords="offset points", va="center")
            if goal:
                panel.vlines(goal, row - 0.45, row + 0.45, color="black")
        panel.axvline(1, color="grey", linestyle=":")
        panel.set_title(f"Both sides on {TITLES[backend]}")
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_xlim(0, 1.2 * max(max(o.ratio, o.goal or 0) for o in results.outcomes))
    panels[0].set_yticks(range(len(workloads)), workloads)
    panels[0].set_ylim(len(workloads) - 0.4, -0.6)
    figure.supxlabel(
        "Times as fast as the fastest peer, on one thread. A black line is the goal; an orange bar misses it.", size=10
    )
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "rfprint"}):
        figure.savefig(path, metadata={"Date": None})
