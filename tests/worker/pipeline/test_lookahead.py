from unittest import mock

from coldopen.settings import Settings
from coldopen.transcript import Transcript, Word
from coldopen_models.analyser import Analyser
from coldopen_worker.pipeline.lookahead import Lookahead


def test_windows_that_were_scored_ahead_are_not_scored_again(sample):
    texts = sample.with_name("script.txt").read_text().split()
    words = tuple(Word(f" {text}", at / 3, (at + 1) / 3) for at, text in enumerate(texts))
    analyser = Analyser(Settings())
    network = analyser.scorer("en")
    ahead = Lookahead(lambda *heard: analyser.anticipate(*heard[:2]), None)
    with mock.patch.object(network, "_session", wraps=network._session) as session:
        with ahead:
            ahead.heard(words[:-10], "en")
        windows = session.run.call_count
        analyser.analyse(Transcript(words, "en", words[-1].end), "")
    assert windows > 1
    assert session.run.call_count == windows + 1
