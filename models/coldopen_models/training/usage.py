"""How English uses each word and what it means, so that chapters need no tagger or encoder."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from coldopen.text.english import EMPTY_WORDS, Table, word_set
from coldopen.text.word_vectors import VECTOR_LENGTH
from coldopen_models.bertsum.inputs import read_tokenizer
from coldopen_models.bertsum.pretrained import download
from coldopen_models.datasets.bench import Bench
from coldopen_models.datasets.corpus import Record

HEADER = ("word", "rarity", "head", "modifier")

# Unlike each other, so that the median rate of one field's jargon is low.
_SOURCES = ("changelog", "hpr", "irl", "ami", "metamuse", "narr_rtn", "scenes_storylab")
_WORDS_A_SOURCE = 1_500_000
_MIN_USES = 25
_ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
_DIMENSIONS = 64
_TOKEN = re.compile(r"[a-z]+(?:['-][a-z]+)*|[.,?!;:]")
_BEFORE_NOUNS = word_set("""
a an the my your our their his its some any no every of in on with for about from
""")


def count(bench: Bench) -> Table:
    """Rarity is -log10 of the rate. The others are shares of uses: "the X." and "the X Y"."""
    sources: list[Counter[str]] = []
    heads: Counter[str] = Counter()
    modifiers: Counter[str] = Counter()
    for name in _SOURCES:
        tokens: list[str] = []
        for record in bench.sample(bench.records(f"train/{name}")):
            if len(tokens) < _WORDS_A_SOURCE:
                tokens += _TOKEN.findall(_text(record).lower().replace("’", "'"))
        sources.append(Counter(tokens))
        for before, word, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if before in _BEFORE_NOUNS:
                ends = after in EMPTY_WORDS or not after[0].isalpha()
                (heads if ends else modifiers)[word] += 1
    sizes = [source.total() for source in sources]
    table: Table = {}
    for word, uses in sum(sources, Counter[str]()).items():
        if uses >= _MIN_USES and word.isalpha() and word not in EMPTY_WORDS:
            rate = median(source[word] / size for source, size in zip(sources, sizes, strict=True))
            table[word] = (-math.log10(rate + 2e-6), heads[word] / uses, modifiers[word] / uses)
    return table


def vectors(words: Sequence[str]) -> NDArray[np.int8]:
    """The encoder's own word embeddings, cut to their main directions and all of one length."""
    folder = download(_ENCODER)
    with safe_open(folder / "model.safetensors", "np") as file:
        table = file.get_tensor("embeddings.word_embeddings.weight")
    pieces = read_tokenizer(folder / "tokenizer.json").encode_batch(words, add_special_tokens=False)
    whole = np.array([table[own.ids].mean(axis=0) for own in pieces])
    left, sizes, _ = np.linalg.svd(whole - whole.mean(axis=0), full_matrices=False)
    main = (left * sizes)[:, :_DIMENSIONS]
    unit = main / np.linalg.norm(main, axis=1, keepdims=True)
    return np.asarray((VECTOR_LENGTH * unit).round(), np.int8)


def _text(record: Record) -> str:
    return " ".join(part["text"] for part in record.get("turns", [record]))
