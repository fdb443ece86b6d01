import numpy as np
import pytest

from conceptatlas import map_text
from conceptatlas_ml.maps.surroundings import Cue, find_cues


def cues_of(marked):
    """Of the mention between the angle brackets, in the second of three texts."""
    texts = ["水稻 \ud800 learning ", marked.replace("<", "").replace(">", ""), " of it"]
    places = (1, marked.index("<"), marked.index(">") - 1)
    return Cue(int(find_cues(texts, *(np.array([place]) for place in places))[0]))


@pytest.mark.parametrize(
    ("marked", "cues"),
    [
        ("<beam search>", Cue.INTRODUCED),
        ("On searching\n<Beams> help", Cue.INTRODUCED),
        ("é with a <beam search>.", Cue(0)),
        ("a wider <beam search>", Cue.CUT),
        ("on <CNN>/Daily Mail", Cue.CUT),
        ("the <length> of a text", Cue.BEFORE_OF),
        ("tagging, <parsing> and more", Cue.AFTER_A_COMMA),
        ("a <beam search> (BS)", Cue.INTRODUCED),
        ("It is old. <Parsing> is hard", Cue.INTRODUCED),
        ("by <McDonald> et al. in", Cue.NO_CONCEPT),
        ("by <McDonald et al> in", Cue.NO_CONCEPT),
        ("(<Charniak>, 2000)", Cue.NO_CONCEPT),
        ("in <Italian>, 2000 words", Cue(0)),
        ("at <time t> we", Cue.NO_CONCEPT),
        ("in <vitamin D> we", Cue(0)),
    ],
)
def test_the_characters_around_a_mention_give_its_cues(marked, cues):
    assert cues_of(marked) == cues


def test_cited_authors_stay_out_of_a_map():
    found = map_text("Haghighi and Kleinberg (2007) work on coreference resolution, as McClosky et al. do.")
    assert [concept.id for concept in found.concepts] == ["coreference-resolution"]
