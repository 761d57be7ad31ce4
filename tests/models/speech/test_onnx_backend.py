from unittest import mock

import jiwer
import numpy as np
import pytest
from faster_whisper.tokenizer import Tokenizer

from coldopen.progress import silent
from coldopen_models.quantisation import quantise_rows
from coldopen_models.speech.onnx_batch import Batch, continuation
from coldopen_models.speech.windows import RATE, pack


@pytest.fixture(scope="module")
def backend(english):
    return english._backend("tiny.en", silent)


@pytest.fixture(scope="module")
def tokenizer(backend):
    return Tokenizer(backend.vocabulary, False)


@pytest.fixture(scope="module")
def window(english, speech):
    return next(pack(english.voice.frames(speech[: 12 * RATE])))


def test_a_draft_saves_steps_and_its_errors_are_not_copied(backend, tokenizer, window):
    encoded = [backend.encode(window)]
    [plain] = backend.decode(encoded, tokenizer)
    draft = [*plain.tokens[:8], *tokenizer.encode(" purple walrus"), *plain.tokens[9:]]
    with mock.patch.object(Batch, "step", autospec=True, side_effect=Batch.step) as step:
        [drafted] = backend.decode(encoded, tokenizer, (), [draft])
    assert step.call_count < len(plain.tokens) / 3
    assert jiwer.cer(tokenizer.decode(plain.tokens), tokenizer.decode(drafted.tokens)) < 0.03
    assert drafted.times[:20] == pytest.approx(plain.times[:20], abs=0.3)


def test_each_window_keeps_its_own_memory_whichever_ends_first(backend, tokenizer, window):
    encoded = [backend.encode(part) for part in (window[:60], window, window[:200])]
    before = [[tensor.copy() for tensor in one.memory] for one in encoded]
    backend.decode(encoded, tokenizer)
    np.testing.assert_equal([one.memory for one in encoded], before)


def test_a_draft_goes_on_from_the_longest_match_or_else_the_same_place():
    draft = [1, 2, 3, 9, 2, 4, 5]
    assert continuation([9, 2], draft) == [4, 5]
    assert continuation([1, 7], draft) == [3, 9, 2, 4, 5]


def test_no_pair_of_weights_overflows_16_bits():
    matrix = np.random.default_rng(0).standard_t(4, (200, 64)).astype(np.float32)
    steps, scale = quantise_rows(matrix)
    assert 255 * np.abs(steps.reshape(200, -1, 2).sum(axis=2)).max() < 2**15
    assert np.abs(steps * scale[:, None] - matrix).max() <= scale.max() * 0.501
    assert np.abs(steps).max(axis=1).mean() > 100
