"""Writes the same three bursts with NumPy, SciPy and h5py, into the current folder."""

import pickle
from pathlib import Path

import h5py
import numpy as np
from scipy.io import savemat, wavfile

n = np.arange(48)
samples = (n + 1) - 1j * (n + 0.5)
bursts = samples.reshape(3, 16)
pairs = np.stack([bursts.real, bursts.imag], axis=-1)
labels = ["1", "2", "10"]
numbers = np.array([1, 2, 10])

Path("plain").mkdir()
np.save("plain/complex.npy", samples)
np.save("plain/fortran.npy", np.asfortranarray(pairs.astype(">f4")))
np.savetxt("plain/complex.txt", samples)
np.savetxt("plain/rows.csv", bursts, delimiter=",")
np.savetxt("plain/pairs.csv", pairs.reshape(-1, 2), delimiter=",", header="I,Q")
wavfile.write("plain/floats.wav", 8000, pairs.reshape(-1, 2).astype(np.float32))
savemat("plain/struct.mat", {"rx": {"note": "text", "none": [], "iq": samples}})

Path("labelled").mkdir()
np.savez("labelled/unnamed.npz", bursts, numbers)
np.savez_compressed("labelled/text.npz", X=pairs, y=labels)
savemat("labelled/characters.mat", {"x": bursts, "labels": labels})
savemat("labelled/columns.mat", {"x": bursts.T, "y": numbers}, do_compression=True)
savemat("labelled/cells.mat", {"x": pairs, "labels": np.array(labels, dtype=object)})

# What the recipes in docs/formats.md start from.
with h5py.File("set.h5", "w") as f:
    f["data"] = np.hstack([bursts.real, bursts.imag])
    f["label"] = numbers[None, :].astype(float)
with h5py.File("capture.mat", "w", userblock_size=512) as f:
    f["x"] = samples.view([("real", "f8"), ("imag", "f8")])[:, None]
wisig = {
    "tx_list": [*labels, "silent"],
    "rx_list": ["1-1"],
    "capture_date_list": ["2021_03_01"],
    "equalized_list": [0, 1],
    "data": [[[[pairs[i : i + 1], 0 * pairs[i : i + 1]]]] for i in range(4)],
}
Path("ManySig.pkl").write_bytes(pickle.dumps(wisig))
