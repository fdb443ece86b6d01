import pytest

from conceptatlas.ask.reading_lists.reasons import LONGEST_QUOTATION, contribution


@pytest.mark.parametrize(
    ("abstract", "sentence"),
    [
        ("Ponds dry. We counted newts. We propose a pump. It works.", "We propose a pump."),
        ("Ponds dry, as Roy et al. Showed. Our results blame the sun.", "Our results blame the sun."),
        ("Ponds dry. A pump saves the newts.", "A pump saves the newts."),
    ],
)
def test_a_papers_contribution_is_the_sentence_in_which_it_speaks_of_itself(abstract, sentence):
    assert contribution("Pumps for newts", abstract) == f"“{sentence}”"


def test_a_long_sentence_is_cut_and_no_abstract_gives_no_quotation():
    assert len(contribution("", "We propose " + "a long pump, " * 90)) <= LONGEST_QUOTATION + 2
    assert contribution("", "") == ""


def test_a_long_quotation_loses_its_asides_first_and_else_ends_where_a_clause_does():
    main = "We propose a pump that lifts " + "very " * 20 + "cold water (H2O; ice)"
    assert (
        contribution("", f"{main} (from {'deep (dark) ' * 20}wells) for newts.") == f"“{main} (…) for newts.”"
    )
    assert contribution("", f"{main}, which newts {'really ' * 40}like.") == f"“{main}…”"
    unbroken = f"{main} for {'small ' * 30}newts."
    assert len(unbroken) > LONGEST_QUOTATION and contribution("", unbroken) == f"“{unbroken}”"
