"""RF-DNA: [amplitude, phase, frequency] x [20 regions, whole] x [variance, skewness, kurtosis].

Frequency is the phase's first difference with its first value repeated. Moments are biased, and
kurtosis is not excess. The peers leave in the gain and the carrier, which rfprint removes.
"""

import ctypes
import math
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from .problem import FEATURES, Array, Oracle, Problem, Run, blocked, f32, jit, load

type Polar = Callable[[Array, Array, Array], None]
type Real = float | np.floating

REGIONS = 20
TAU = f32(2 * math.pi)


def read(folder: Path) -> Problem[int]:
    z, answers = load(folder, "inputs"), load(folder, "answers")
    head, length = z[:64].astype(complex), z.shape[1]
    oracles = Oracle(textbook(moments, head), deviation, 1e-2), Oracle(conditioned(head), deviation, 1e-3)
    return Problem(z, length, length, *oracles, answers, z.nbytes + answers.nbytes)


def deviation(features: Array, truth: Array) -> Array:
    """Variance is judged relatively, and the shapes absolutely where they are near 0."""
    return np.asarray(np.abs(features - truth) / np.maximum(np.abs(truth), np.tile([0, 1, 1], FEATURES // 3)))


def conditioned(z: Array) -> Array:
    """The features as rfprint defines them."""
    z = z[:, : z.shape[1] // REGIONS * REGIONS]
    amplitude, step = np.abs(z), np.angle(z[:, 1:] * z[:, :-1].conj())
    phase = np.pad(step - step.mean(1, keepdims=True), ((0, 0), (1, 0))).cumsum(1)
    signals = amplitude / amplitude.mean(1, keepdims=True), phase, np.hstack([step[:, :1], step]) / math.tau
    return np.stack([with_regions(moments, s) for s in signals], 1).reshape(len(z), -1)


def moments(s: Array) -> Array:
    """Products in place of the powers in scipy.stats, which are very slow on negative numbers."""
    c = s - s.mean(-1, keepdims=True)
    c2 = c * c
    m2 = c2.mean(-1)
    return np.stack([m2, (c2 * c).mean(-1) / m2**1.5, (c2 * c2).mean(-1) / m2**2], -1)


def with_regions(stats: Callable[[Array], Array], s: Array) -> Array:
    parts = s[..., : s.shape[-1] // REGIONS * REGIONS].reshape(*s.shape[:-1], REGIONS, -1)
    return np.concatenate([stats(parts), stats(s[..., None, :])], -2)


def textbook(stats: Callable[[Array], Array], z: Array) -> Array:
    phase = np.unwrap(np.angle(z))
    step = np.diff(phase)
    signals = np.abs(z), phase, np.hstack([step[:, :1], step])
    return np.stack([with_regions(stats, s) for s in signals], 1).reshape(len(z), -1)


def with_scipy(n: int) -> Run:
    from scipy.stats import kurtosis, skew

    return partial(textbook, lambda s: np.stack([s.var(-1), skew(s, -1), kurtosis(s, -1, fisher=False)], -1))


def with_plain_numpy(n: int) -> Run:
    return blocked(partial(textbook, moments), max(1, 65536 // n))


def with_tuned_numpy(n: int) -> Run:
    block = max(1, 65536 // n)
    signals = np.empty((3, block, n), f32)

    def stats(s: Array) -> Array:
        k = f32(s.shape[-1])
        c = s - (np.einsum("...i->...", s) / k)[..., None]
        c2 = c * c
        m2, m3, m4 = np.vecdot(c, c) / k, np.vecdot(c2, c) / k, np.vecdot(c2, c2) / k
        return np.stack([m2, m3 / (m2 * np.sqrt(m2)), m4 / (m2 * m2)], -1)

    def run(z: Array) -> Array:
        amplitude, phase, step = s = signals[:, : len(z)]
        np.abs(z, out=amplitude)
        np.arctan2(z.imag, z.real, out=phase)
        np.subtract(phase[:, 1:], phase[:, :-1], out=step[:, 1:])
        step[:, 0] = 0
        step -= TAU * np.rint(step * (1 / TAU))
        np.cumsum(step, 1, out=phase)
        step[:, 0] = step[:, 1]
        return with_regions(stats, s).transpose(1, 0, 2, 3).reshape(len(z), -1)

    return blocked(run, block)


def shape_into(out: Array, k: int, s1: Real, s2: Real, s3: Real, s4: Real) -> None:
    """Variance, skewness and kurtosis from k samples' power sums about any origin."""
    r = 1 / k
    mean, e2, e3, e4 = s1 * r, s2 * r, s3 * r, s4 * r
    m2 = e2 - mean * mean
    inverse = 1 / m2
    out[0] = m2
    out[1] = (e3 - mean * (3 * e2 - 2 * mean * mean)) * inverse * math.sqrt(inverse)
    out[2] = (e4 - mean * (4 * e3 - mean * (6 * e2 - 3 * mean * mean))) * inverse * inverse


def moments_into(out: Array, s: Array) -> None:
    """One pass: power sums about each region's middle sample, shifted and added for the whole."""
    size, origin = len(s) // REGIONS, float(s[len(s) // 2])
    t1 = t2 = t3 = t4 = 0.0
    for r in range(REGIONS + (len(s) % REGIONS > 0)):
        part = s[r * size : (r + 1) * size if r < REGIONS else len(s)]
        k, centre = len(part), part[len(part) // 2]
        s1 = s2 = s3 = s4 = f32(0)
        for i in range(k):
            c = part[i] - centre
            c2 = c * c
            s1, s2, s3, s4 = s1 + c, s2 + c2, s3 + c2 * c, s4 + c2 * c2
        if r < REGIONS:
            shape_into(out[r], k, s1, s2, s3, s4)
        d = centre - origin
        t1 += s1 + d * k
        t2 += s2 + d * (2 * s1 + d * k)
        t3 += s3 + d * (3 * s2 + d * (3 * s1 + d * k))
        t4 += s4 + d * (4 * s3 + d * (6 * s2 + d * (4 * s1 + d * k)))
    shape_into(out[REGIONS], len(s), t1, t2, t3, t4)


def features_loop(amplitude: Array, angle: Array) -> Array:
    count, n = angle.shape
    out = np.empty((count, 3, REGIONS + 1, 3), f32)
    phase, step, turns = np.empty(n, f32), np.empty(n, f32), np.zeros(n, np.int32)
    for b in range(count):
        a = angle[b]
        for i in range(n - 1):
            d = a[i + 1] - a[i]
            wrap = np.rint(d * (f32(1) / TAU))
            step[i + 1], turns[i + 1] = d - TAU * wrap, np.int32(wrap)
        step[0], total = step[1], 0
        for i in range(n):
            total += turns[i]
            turns[i] = total
        for i in range(n):
            phase[i] = a[i] - TAU * f32(turns[i])
        moments_into(out[b, 0], amplitude[b])
        moments_into(out[b, 1], phase)
        moments_into(out[b, 2], step)
    return out.reshape(count, FEATURES)


def polar_libm(iq: Array, amplitude: Array, angle: Array) -> None:
    for i in range(len(angle)):
        x, y = iq[2 * i], iq[2 * i + 1]
        amplitude[i], angle[i] = math.sqrt(x * x + y * y), math.atan2(y, x)


def polar_polynomial(iq: Array, amplitude: Array, angle: Array) -> None:
    """The arctangent of Abramowitz and Stegun 4.4.49, which LLVM can vectorise."""
    for i in range(len(angle)):
        x, y = iq[2 * i], iq[2 * i + 1]
        steep = abs(y) > abs(x)
        t = (abs(x) if steep else abs(y)) / ((abs(y) if steep else abs(x)) + f32(1e-30))
        u = t * t
        p = f32(-0.0752896400) + u * (f32(0.0429096138) + u * (f32(-0.0161657367) + u * f32(0.0028662257)))
        p = f32(-0.3333314528) + u * (f32(0.1999355085) + u * (f32(-0.1420889944) + u * (f32(0.1065626393) + u * p)))
        a = t + t * u * p
        a = f32(math.pi / 2) - a if steep else a
        a = f32(math.pi) - a if x < 0 else a
        amplitude[i], angle[i] = math.sqrt(x * x + y * y), -a if y < 0 else a


def polar_volk() -> Polar:
    volk = ctypes.CDLL(str(Path(sys.prefix, "lib", "libvolk.so")))
    pointer, count = ctypes.c_void_p, ctypes.c_uint
    magnitude = ctypes.CFUNCTYPE(None, pointer, pointer, count).in_dll(volk, "volk_32fc_magnitude_32f")
    atan2 = ctypes.CFUNCTYPE(None, pointer, pointer, ctypes.c_float, count).in_dll(volk, "volk_32fc_s32f_atan2_32f")

    def polar(iq: Array, amplitude: Array, angle: Array) -> None:
        source = iq.ctypes.data
        atan2(angle.ctypes.data, source, 1.0, len(angle))
        magnitude(amplitude.ctypes.data, source, len(angle))

    return polar


def polar_then(polar: Polar, n: int) -> Run:
    features = jit(features_loop, moments_into, shape_into)
    block = max(1, 49152 // n)
    scratch = np.empty((2, block, n), f32)

    def run(z: Array) -> Array:
        amplitude, angle = scratch[:, : len(z)]
        polar(z.view(f32).ravel(), amplitude.ravel(), angle.ravel())
        return features(amplitude, angle)

    return blocked(run, block)


def with_numba(n: int) -> Run:
    return polar_then(jit(polar_libm), n)


def with_numba_polynomial(n: int) -> Run:
    return polar_then(jit(polar_polynomial), n)


def with_volk(n: int) -> Run:
    return polar_then(polar_volk(), n)


PEERS: dict[str, Callable[[int], Run]] = {
    "numpy+scipy.stats": with_scipy,
    "numpy-plain": with_plain_numpy,
    "numpy-tuned": with_tuned_numpy,
    "numba": with_numba,
    "numba-poly-atan2": with_numba_polynomial,
    "volk+numba": with_volk,
}
