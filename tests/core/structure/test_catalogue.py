import csv
import io
from dataclasses import replace
from random import Random
from xml.etree import ElementTree

import numpy as np
import pytest

from coldopen.structure.arc.curves import narrative_arc
from coldopen.structure.arc.dictionary import load_dictionary
from coldopen.structure.catalogue.report import Entry, catalogue_report
from coldopen.structure.catalogue.report_formats import report_csv, report_svg, report_table
from episodes import analysis

OPEN = load_dictionary(None)
SEA = ["ship", "whale", "harbor", "sailor", "anchor"]
CODE = ["compiler", "database", "server", "browser", "keyboard"]


def episode(nouns, stories, seed):
    """Twenty sentences, of which the first are narrative."""
    random = Random(seed)
    forms = ["Then he saw the {} in the {}.", "But why was it a {}, and not a {}?"]
    lines = (random.choice(forms).format(*random.sample(nouns, 2)) for _ in range(20))
    return analysis([(line, {"story": float(row < stories)}) for row, line in enumerate(lines)])


@pytest.fixture(scope="module")
def entries():
    return [
        *(Entry("Tides", ["History", "Arts"], episode(SEA, 14 + n, n)) for n in range(3)),
        *(Entry("Bits", ["Arts"], episode(CODE, 1 + n, 3 + n)) for n in range(3)),
        Entry("Ebbe", ["History"], replace(episode(SEA, 0, 6), language="de")),
    ]


def test_narrativity_by_show_category_and_topic(entries):
    report = catalogue_report(iter(entries), OPEN)
    rows = {
        kind: [(group.name, group.episodes, round(group.narrativity, 3)) for group in groups]
        for kind, groups in report.groups.items()
    }
    assert rows["show"] == [("Tides", 3, 0.75), ("Bits", 3, 0.1)]
    assert rows["category"] == [("History", 3, 0.75), ("Arts", 6, 0.425)]
    sea, code = (set(name.split(", ")) for name, _, _ in rows["topic"])
    assert sea < set(SEA)
    assert code < set(CODE)
    assert (report.episodes, report.left_out) == (6, {"de": 1})
    arcs = [narrative_arc(entry.analysis, OPEN).score for entry in entries[:6]]
    assert report.correlation == pytest.approx(np.corrcoef(arcs, [14, 15, 16, 1, 2, 3])[0, 1])


def test_a_catalogue_too_small_for_topics_or_a_correlation(entries):
    report = catalogue_report(entries[-3:], OPEN)
    assert (report.groups["topic"], report.correlation) == ([], None)
    foreign = catalogue_report(entries[-1:], OPEN)
    assert report_table(foreign) == "English episodes: 0. Left out: 1 (de 1).\n"


def test_a_feeds_title_stays_text_in_every_format(entries):
    name = '=A1|"<b>\x0b&'
    report = catalogue_report([replace(entries[0], show=name)], OPEN)
    assert '| =A1\\|"\\<b\\> \\& | 1 | 0.700 |' in report_table(report)
    assert [*csv.reader(io.StringIO(report_csv(report)))][1][:2] == ["show", "'=A1|\"<b> &"]
    assert '=A1|"<b> &' in [*ElementTree.fromstring(report_svg(report)).itertext()]
