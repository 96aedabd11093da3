"""The peers' whole process in the end-to-end workload: a ci16 file, RF-DNA, LDA, a file of labels.

    python -m peers.classify EXTRACTOR CLASSIFIER FOLDER

The classifier "weights" applies LDA's saved coefficients, and so never imports scikit-learn.
"""

import pickle
import sys
from pathlib import Path

import numpy as np

from .problem import Array, Run, f32, load
from .rfdna import PEERS

BURST_LENGTH = 1024


def read_bursts(stored: Array) -> Array:
    return stored.astype(f32).view(np.complex64).reshape(-1, BURST_LENGTH)


def load_classifier(name: str, folder: Path) -> Run:
    if name == "sklearn":
        predict: Run = pickle.loads((folder / "lda.pickle").read_bytes()).predict
        return predict
    weights = load(folder, "lda")
    return lambda features: (features @ weights[:-1] + weights[-1]).argmax(1)


def classify(extractor: str, classifier: str, folder: Path) -> None:
    extract, predict = PEERS[extractor](BURST_LENGTH), load_classifier(classifier, folder)
    with (folder / "input/bursts.ci16").open("rb") as source:
        while (stored := np.fromfile(source, "<i2", 192 * 2 * BURST_LENGTH)).size:
            sys.stdout.write("".join(f"{label}\n" for label in predict(extract(read_bursts(stored))).tolist()))


if __name__ == "__main__":
    classify(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
