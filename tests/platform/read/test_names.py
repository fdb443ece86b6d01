import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas.read.formats.names import in_given_order, people_in, split_names


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Lee A.B., Roy C.", "A.B. Lee/C. Roy"),
        ("Lee, A.B., van Roy, C.", "A.B. Lee/C. van Roy"),
        ("Lee AB, Roy C.", "AB Lee/C Roy"),
        ("Lee AB; Roy C Jr; Chen É; Pond Study Group", "AB Lee/C Roy Jr/É Chen/Pond Study Group"),
        ("Lee A B; van Roy J-P", "A B Lee/J-P van Roy"),
        ("Lee, Ann (57205348282); Roy, Li (57204651031)", "Ann Lee/Li Roy"),
        ("Ann Lee, Li Roy and Bo CHEN", "Ann Lee/Li Roy/Bo CHEN"),
        ("A Lee, LB Roy", "A Lee/LB Roy"),
        ("Lee, Ann, Dos Santos, Li, Chen, Bo", "Ann Lee/Li Dos Santos/Bo Chen"),
        ("van der Berg, Jan Willem", "Jan Willem van der Berg"),
        ("Lee, A., Jr., Roy, L.", "A. Lee Jr./L. Roy"),
        ("Lee, A., Roy, L., and Chen, B.", "A. Lee/L. Roy/B. Chen"),
        ("Lee, A.\n and Roy, L.\n", "A. Lee/L. Roy"),
        ("Lee, A.; Roy, L.; & Chen, B.", "A. Lee/L. Roy/B. Chen"),
        ("A.B., Lee, Ann B.; L., Roy, Li", "Ann B. Lee/Li Roy"),
        ("A.B., Lee, Ann B.", "Ann B. Lee"),
        ("A Lee, L Roy, B Chen…", "A Lee/L Roy/B Chen"),
        ("A Lee, L Roy, ...", "A Lee/L Roy"),
        ("Lee, A., Roy, L., . . . Chen, B.", "A. Lee/L. Roy/B. Chen"),
        ("Lee, A., Roy, L. et al.", "A. Lee/L. Roy"),
        ("Lee, Ann1,2 ann@example.org; Roy, Li2 (AUTHOR) <li@example.org>", "Ann Lee/Li Roy"),
        ("Ann Lee1,2*, Li Roy3", "Ann Lee/Li Roy"),
        ("Lee, A.a b , Roy, L.B.c", "A. Lee/L.B. Roy"),
        ("Ann Leea,b, Li Royb", "Ann Lee/Li Roy"),
        ("Ann Leea, Li Royb, Bo Chenc", "Ann Lee/Li Roy/Bo Chen"),
        ("Ana Silva, Li Webb", "Ana Silva/Li Webb"),
        ("Ann LeeLi McCoyBo Chen", "Ann Lee/Li McCoy/Bo Chen"),
        ("Ann DeLuca Lee", "Ann DeLuca Lee"),
        ("Food and Marsh Organization", "Food and Marsh Organization"),
        ("张三,李四", "张三/李四"),
        ("[No author name available]", ""),
    ],
)
def test_the_people_in_one_cell_are_told_apart(cell, names):
    assert "/".join(filter(None, in_given_order(split_names(cell)))) == names


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["Lee A B", "Dos Santos", "L C", "Chen B"], ["A B Lee", "L C Dos Santos", "B Chen"]),
        (["Lee Chen, Ann May"], ["Ann May Lee Chen"]),
        (["Lee, A., Roy, L. and Chen, B."], ["A. Lee", "L. Roy", "B. Chen"]),
        (["Office of Fish, Game, and Reeds"], ["Office of Fish, Game, and Reeds"]),
        (["Reviewer 1", "Reviewer 2"], ["Reviewer 1", "Reviewer 2"]),
        (["Fish and Game,, Kent,"], ["Fish and Game, Kent"]),
    ],
)
def test_a_line_is_one_person_unless_it_plainly_lists_several(lines, names):
    assert people_in(lines) == names


name_parts = st.sampled_from(["Ann", "Li", "Émile", "O'Neil", "Núñez-Roble", "McCoy", "Silva", "Иван"])


@given(
    st.lists(st.tuples(name_parts, name_parts), min_size=1, max_size=5),
    st.sampled_from(["; ", " and ", ", ", "|"]),
)
def test_a_list_reads_the_same_in_either_order(people, separator):
    expected = [f"{first} {last}" for first, last in people]
    for names in (expected, [f"{last}, {first}" for first, last in people]):
        assert in_given_order(split_names(separator.join(names))) == expected
