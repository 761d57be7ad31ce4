from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from coldopen.errors import BadInputError
from coldopen.structure.arc.curves import arc_of_text, curve_score, narrative_arc, reference
from coldopen.structure.arc.dictionary import load_dictionary
from coldopen.structure.arc.plot import arc_svg
from episodes import analysis

OPEN = load_dictionary(None)
LIWC = """%
1\tpronoun (Pronouns)
2\tarticle
3\tprep
4\tauxverb
5\tnegate
6\tconj
7\tadverb
08\tcogproc
%
she\t1
the\t2
in\t3
wasn’t\t4\t5
and\t6
very\t7
puzzl*\t08
kind of\t8
like\t(02 134)125/7
"""


def fifths(word, counts):
    return " ".join(f"{word} " * count + "x " * (40 - count) for count in counts)


def test_the_references_have_the_published_shapes():
    staging, plot, tension = map(reference, OPEN.parts)
    assert (np.argmax(staging), np.argmin(plot)) == (0, 0)
    assert (np.argmin(tension), np.argmax(tension)) == (0, 2)


def test_a_score_is_the_cosine_between_the_steps():
    rates = np.array([9.0, 4, 7, 2, 3])
    ours = np.diff((rates - rates.mean()) / rates.std(), prepend=0)
    theirs = np.diff(reference("staging"), prepend=0)
    cosine = ours @ theirs / np.linalg.norm(ours) / np.linalg.norm(theirs)
    assert curve_score("staging", rates.tolist()) == pytest.approx(100 * cosine)
    assert curve_score("staging", [-v for v in reference("staging")]) == pytest.approx(-100)
    assert curve_score("staging", [3.0] * 5) == 0


def test_rates_are_percentages_of_each_fifth():
    arc = arc_of_text(fifths("The", [20, 10, 4, 2, 4]), OPEN)
    assert arc.curves["staging"].rates == (50, 25, 10, 5, 10)
    assert arc.curves["staging"].score > 95
    assert arc.score == pytest.approx(arc.curves["staging"].score / 3)


def test_promos_short_texts_and_other_languages_have_no_arc():
    text = fifths("the", [20, 10, 4, 2, 4])
    made = analysis([(text, {}), ("the " * 90, {"promo": 0.9})])
    assert narrative_arc(made, OPEN) == arc_of_text(text, OPEN)
    assert narrative_arc(replace(made, language="de"), OPEN) is None
    assert arc_of_text("the end " * 49, OPEN) is None


def test_the_plot_draws_each_curve_beside_its_reference():
    plot = ElementTree.fromstring(arc_svg(arc_of_text(fifths("the", [20, 10, 4, 2, 4]), OPEN)))
    lines = [line.get("points").split() for line in plot.iterfind("{*}polyline")]
    assert [len(points) for points in lines] == [5] * 6
    heights = [float(point.split(",")[1]) for point in lines[1]]
    assert heights[0] == min(heights)
    assert "50.0%" in "".join(plot.itertext())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_liwc_dictionary_as_editors_save_it(tmp_path, encoding):
    (path := tmp_path / "own.dic").write_bytes(LIWC.replace("\n", "\r\n").encode(encoding))
    words = ["she", "the", "in", "wasn't", "like", "puzzled", "kind", "a"]
    parts = load_dictionary(path).parts.values()
    assert [[word for word in words if word in listed] for listed in parts] == [
        ["the", "in"],
        ["she", "wasn't", "like"],
        ["puzzled"],
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be read"),
        ("the,staging\n", "not in LIWC's .dic format"),
        (LIWC.replace("cogproc", "other"), "cognitive_tension, nor in cogproc"),
    ],
)
def test_a_bad_dictionary_is_explained(tmp_path, content, message):
    if content:
        (tmp_path / "own.dic").write_text(content, "utf-8")
    with pytest.raises(BadInputError, match=message):
        load_dictionary(tmp_path / "own.dic")
