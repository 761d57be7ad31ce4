"""Repacks PocketSphinx's US English acoustic model and dictionary into weights/aligner.

Usage: python scripts/import_sphinx.py FOLDER, the `model/en-us` folder of pocketsphinx 5.1.1.
"""

import gzip
import io
import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from coldopen.weights import ACOUSTIC_MODEL_FILE, DICTIONARY_FILE

STREAMS, GAUSSIANS, CEPSTRA = 3, 128, 13
TRIPHONE = np.dtype([("sequence", "<i4"), ("transitions", "<i4"), ("key", "u1", 4)])


def read(file: io.BytesIO, kind: str | np.dtype, count: int) -> np.ndarray:
    return np.frombuffer(file.read(np.dtype(kind).itemsize * count), kind)


def gaussians(path: Path) -> np.ndarray:
    """After the header come a byte order mark and seven sizes, and last a checksum."""
    values = np.frombuffer(path.read_bytes().partition(b"endhdr\n")[2], "<f4")[8:-1]
    return values.reshape(-1, STREAMS, GAUSSIANS, CEPSTRA).astype(np.float16)


def triphones(path: Path) -> dict[str, np.ndarray]:
    file = io.BytesIO(path.read_bytes())
    file.read(read(file, "<i4", 3)[2])  # The format's description.
    bases, count, states, _, _, _, _, _, nodes, _ = read(file, "<i4", 10).tolist()
    names = path.read_bytes()[file.tell() :].split(b"\0", bases)[:bases]
    file.seek(-(-(file.tell() + sum(map(len, names)) + bases) // 4) * 4 + 8 * nodes)
    phones = read(file, TRIPHONE, count)
    sequences = read(file, "<u2", read(file, "<i4", 1)[0]).reshape(-1, states)

    # A triphone that was never seen is the same in another place in a word, or else the bare phone.
    table = np.empty((4, bases, bases, bases), np.uint16)
    table[:] = phones["sequence"][:bases, None, None]
    place, *context = phones["key"][bases:].T
    table[:, *context] = table[place, *context] = phones["sequence"][bases:]
    return {"phones": np.array(names, str), "triphones": table, "sequences": sequences}


def main(folder: Path) -> None:
    model = folder / "en-us"
    arrays = triphones(model / "mdef")
    size = STREAMS * GAUSSIANS * (int(arrays["sequences"].max()) + 1)
    weights = np.frombuffer((model / "sendump").read_bytes()[-size:], np.uint8)
    np.savez_compressed(
        ACOUSTIC_MODEL_FILE,
        means=gaussians(model / "means"),
        variances=gaussians(model / "variances"),
        weights=weights.reshape(STREAMS, GAUSSIANS, -1),
        allow_pickle=False,
        **arrays,
    )
    entries = defaultdict(list)
    for line in (folder / "cmudict-en-us.dict").read_text().splitlines():
        word, phones = line.split(" ", 1)
        entries[re.sub(r"\(\d\)", "", word)].append(phones)
    text = "".join("\n" + "\t".join([word, *entries[word]]) for word in entries) + "\n"
    DICTIONARY_FILE.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
