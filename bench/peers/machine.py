"""Describes the machine, measures its limits, and holds the peers to an instruction set."""

import ctypes
import os
import re
import subprocess
import time
import timeit
from importlib.metadata import version
from pathlib import Path

import numpy as np
from llvmlite import binding as llvm

from .results import Limits

LANES = {"avx512": 16, "avx2": 8}


def describe() -> str:
    cpu = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    return f"{cpu['model name']} ({llvm.get_host_cpu_name()}), {len(os.sched_getaffinity(0))} cores"


def versions() -> str:
    import scipy.linalg  # noqa: F401 (loads the BLAS)
    from threadpoolctl import threadpool_info

    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    rtl_433 = subprocess.run(["rtl_433", "-V"], capture_output=True, text=True, check=True).stderr.split()[2]
    found = [f"{name} {version(name)}" for name in ("NumPy", "numba", "SciPy", "scikit-learn")]
    return ", ".join(
        [*found, f"{blas['internal_api']} {blas['version']} ({blas.get('architecture')} kernels)", f"rtl_433 {rtl_433}"]
    )


def peers_environment(backend: str) -> dict[str, str]:
    """One thread, and no inherited setting that would slow a peer."""
    settings = ("OPENBLAS_", "NPY_", "NUMBA_", "VOLK_", "FAISS_", "PYTHONDONTWRITEBYTECODE")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(settings)}
    environment |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    if backend == "avx2":
        environment |= {
            "OPENBLAS_CORETYPE": "Haswell",
            "OPENBLAS_L2_SIZE": "512",  # with a larger one, these kernels crash in float64 and are no faster
            "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
            "NUMBA_CPU_FEATURES": re.sub(r"\+(?=avx512|avx10|evex)", "-", llvm.get_host_cpu_features().flatten()),
            "VOLK_CONFIGPATH": str(Path(__file__).with_name("avx2")),
            "FAISS_OPT_LEVEL": "avx2",
        }
    return environment


def others_seconds() -> float:
    """The CPU time of all that is not this process or a child that it has waited for."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


def limits(backend: str) -> Limits:
    uncached = np.ones(1 << 27, np.float32)
    read_seconds = min(
        min(timeit.repeat(read, timer=time.process_time, number=1, repeat=8))
        for read in (uncached.max, lambda: uncached @ uncached)
    )
    return Limits(round(peak_flops(LANES[backend])), round(uncached.nbytes / read_seconds))


def peak_flops(lanes: int) -> float:
    """Time float32 multiply-adds in registers, in enough chains to hide their latency."""
    chains, steps, vector = range(12), 2_000_000, f"<{lanes} x float>"
    fma = f"{vector} @llvm.fma.v{lanes}f32"
    source = "\n".join(
        [
            f"declare {fma}({vector}, {vector}, {vector})",
            'define void @spin(ptr %cell) "min-legal-vector-width"="512" {',
            f"entry: %x = load {vector}, ptr %cell, align 4",
            *(f"%first{c} = load volatile {vector}, ptr %cell, align 4" for c in chains),
            "br label %loop",
            "loop: %step = phi i64 [0, %entry], [%next, %loop]",
            *(f"%old{c} = phi {vector} [%first{c}, %entry], [%new{c}, %loop]" for c in chains),
            *(f"%new{c} = call {fma}({vector} %x, {vector} %x, {vector} %old{c})" for c in chains),
            "%next = add i64 %step, 1",
            f"%more = icmp ult i64 %next, {steps}",
            "br i1 %more, label %loop, label %done",
            "done:",
            *(f"store volatile {vector} %new{c}, ptr %cell, align 4" for c in chains),
            "ret void }",
        ]
    )
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_default_triple().create_target_machine(
        llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    )
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(source), target)
    spin = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(engine.get_function_address("spin"))
    seconds = min(
        timeit.repeat(
            lambda: spin((ctypes.c_float * lanes)(*[0.5] * lanes)), timer=time.process_time, number=1, repeat=50
        )
    )
    return 2 * lanes * len(chains) * steps / seconds
