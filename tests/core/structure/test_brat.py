import pytest

from coldopen.errors import BadInputError
from coldopen.structure.scenes import brat
from coldopen.structure.scenes.segments import Segment
from coldopen_models.datasets.works import from_brat, partition
from coldopen_models.evaluation import agreement

TEXT, OFFSETS = brat.lines(
    [
        "It is a truth that all cafés are alike.",
        "One night Tom’s aunt sat in the kitchen.",
        "She was cold.",
        "Years ago she had lived in Paris.",
        "The kettle woke her.",
        "She walked to town.",
    ]
)
SEGMENTS = [
    Segment("non-scene", 0, 1),
    Segment("scene", 1, 3, 1, characters=("Tom’s aunt",), time="One night", place="the kitchen"),
    Segment("scene", 3, 4, 2, relation="analepsis", place="Paris"),
    Segment("scene", 4, 5, 1),
    Segment("transition", 5, 6),
]
ANNOTATIONS = brat.write(TEXT, OFFSETS, SEGMENTS)


def entity(number, name, *spans, text=TEXT):
    places = ";".join(f"{start} {end}" for start, end in spans)
    return f"T{number}\t{name} {places}\t{' '.join(text[a:b] for a, b in spans)}\n"


def saved(folder, text, annotations):
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_bytes(annotations.encode())
    return folder


def test_what_is_written_is_read_back():
    assert brat.read(TEXT, ANNOTATIONS, OFFSETS) == SEGMENTS


def test_another_annotators_habits():
    """Other type names, an equivalence, a note, an embedded scene and unmarked text."""
    annotations = (
        entity(7, "Scene", OFFSETS[4])
        + entity(1, "Scene", *OFFSETS[1:4])
        + entity(2, "Scene", OFFSETS[2])
        + entity(3, "Scene_Transition", OFFSETS[5])
        + "*\tsame_scene_as T7 T2\n#1\tAnnotatorNotes T1\tUnsure.\n"
    )
    found = brat.read(TEXT, annotations, OFFSETS)
    assert [s.scene for s in found] == [None, 1, 2, 1, 2, None]
    assert (found[0].kind, found[-1].kind) == ("non-scene", "transition")


def test_files_that_were_resaved_on_windows(tmp_path):
    files = ("\ufeff" + content.replace("\n", "\r\n") for content in (TEXT, ANNOTATIONS))
    assert from_brat(saved(tmp_path, *files))[0].segments == SEGMENTS


def test_offsets_that_count_carriage_returns(tmp_path):
    text = TEXT.replace("\n", "\r\n")
    start = text.index("She walked")
    [work] = from_brat(saved(tmp_path, text, entity(1, "SDS", (start, start + 19), text=text)))
    assert work.segments[-1] == Segment("scene", 5, 6, 1)


@pytest.mark.parametrize(
    ("text", "annotations", "message"),
    [
        ("Well. " + TEXT, ANNOTATIONS, r"a\.ann: the offsets on line 1"),
        (TEXT, "T1 SDS 0 5 It is", "line 1 is not"),
        (TEXT, entity(1, "Protein", (0, 2)), "protein"),
        (TEXT, "", "no brat .ann file with a scene"),
        ("", "", "not English"),
        ("Es war einmal ein König, der hatte drei schöne Töchter. " * 9, "", "not English"),
    ],
)
def test_a_bad_folder_is_explained(tmp_path, text, annotations, message):
    with pytest.raises(BadInputError, match=message):
        from_brat(saved(tmp_path, text, annotations))


def test_a_boundary_matches_only_one_other():
    pairs = [(partition([9, 11, 50], 100), partition([10, 50], 100))]
    assert agreement.f1(pairs, 0) == pytest.approx(2 / 5)
    assert agreement.f1(pairs, 3) == pytest.approx(4 / 5)


def test_kappa_by_its_definition():
    pairs = [(partition([10, 50], 100), partition([10, 53], 100))]
    # Each side tags four sentences, and two of them are the same.
    chance = 0.04**2 + 0.96**2
    assert agreement.kappa(pairs, 0) == pytest.approx((0.96 - chance) / (1 - chance))
    assert agreement.kappa(pairs, 3) == pytest.approx(1)
    assert agreement.kappa([(partition([], 100), pairs[0][1])], 3) == pytest.approx(0)
