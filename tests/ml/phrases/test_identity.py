import pyarrow as pa
import pytest

from conceptatlas_ml.phrases.ids import KINDS
from conceptatlas_ml.phrases.lexicon import Lexicon, learn_lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.parsing import parse_texts


def read(papers, years=None):
    """Each paper's concepts, whole and nested, and the lexicon."""
    parses = parse_texts(papers).append_column("year", pa.array(years or [None] * len(papers), pa.int32()))
    lexicon = learn_lexicon([parses])
    found = [[] for _ in papers]
    for mention in find_mentions(parses, papers, lexicon).to_pylist():
        found[mention["row"]] += [mention["concept"]] * (mention["termhood"] > 0)
    return found, lexicon


def about(name, count, setting="a robot arm"):
    return [f"On {name}\nWe study {name} for {setting}. We find that {name} is hard."] * count


def test_a_task_and_its_tool_are_one_concept_that_answers_to_both_names():
    found, lexicon = read(about("motion planning", 6) + about("the motion planner", 3))
    assert found[-1].count("motion-planning") == 3
    assert lexicon.concept_of("motion-planner") == "motion-planning"
    (term,) = [each for each in lexicon.to_tables()["terms"].to_pylist() if each["id"] == "motion-planning"]
    assert (term["aliases"], term["documents"]) == (["motion planner"], 9)


@pytest.mark.parametrize(
    "names",
    [
        ("forward kinematics", "inverse kinematics"),
        ("text-to-speech", "speech-to-text"),
        ("type 1 diabetes", "type 2 diabetes"),
        ("machine translation", "neural machine translation"),
    ],
)
def test_two_things_stay_two_though_they_keep_the_same_company(names):
    lexicon = read(about(names[0], 30) + about(names[1], 12))[1]
    assert all(each["id"] == each["concept"] for each in lexicon.to_tables()["terms"].to_pylist())


def test_a_slip_of_the_pen_joins_its_term_but_another_word_does_not():
    papers = about("seabird migration", 45) + about("seabird migartion", 2)
    found, _ = read(papers + about("octylamine", 45) + about("octylimine", 2))
    assert "seabird-migration" in found[45]
    assert "octylimine" in found[-1]


def test_a_name_is_told_from_the_word_and_from_an_earlier_name():
    early = ["SPADE: a grammar editor\nSPADE helps a linguist to edit unification grammars."]
    filler = about("unification grammars", 400, "a chart parser")
    late = about("SPADE", 30, "image synthesis with a segmentation mask")
    word = ["Gardens\nWe dig the bed with a spade. The spade is sharp."]
    years = [1995] + [1990 + number // 8 for number in range(200)] + [2020] * 231
    found, _ = read(early + filler + late + word, years)
    assert "spade" in found[-2]
    for other in (found[0], found[-1]):
        assert "spade-other-sense" in other
        assert "spade" not in other


@pytest.fixture(scope="module")
def starter():
    return Lexicon.starter()


def mentions(text, lexicon):
    return {each["concept"]: each for each in find_mentions(parse_texts([text]), [text], lexicon).to_pylist()}


def test_an_everyday_word_is_an_idea_only_where_a_paper_dwells_on_it(starter):
    assert (
        mentions("Attention in decoders\nWe show that attention helps.", starter)["attention"]["termhood"]
        > 0.5
    )
    assert mentions("Newts\nNewts have received much attention.", starter)["attention"]["termhood"] == 0


def test_a_long_phrase_used_once_gives_way_to_a_well_known_term():
    once = "Trials\nWe try underwater bimanual motion planning."
    found, _ = read([*about("motion planning", 45), once, *about("aerial tethered motion planning", 1)])
    assert found[-2][-1] == "motion-planning"
    assert not any("underwater" in each for each in found[-2])
    assert "aerial-tethered-motion-planning" in found[-1]


def test_a_new_phrase_gets_its_kind_from_its_head_and_a_name_from_its_setting(starter):
    text = "\nWe use a spectral nest classifier for birdsong segmentation on the ZQX corpus, with a low miss rate."
    kinds = {each["spelling"]: KINDS[each["kind"]] for each in mentions(text, starter).values()}
    assert kinds["spectral nest classifier"] == "method"
    assert kinds["birdsong segmentation"] == "task"
    assert kinds.get("ZQX", kinds.get("ZQX corpus")) == "data"
    assert [kind for name, kind in kinds.items() if name.endswith("miss rate")] == ["metric"]
