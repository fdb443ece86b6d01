import json

from conceptatlas import Atlas


def test_an_acronym_may_stand_for_part_of_a_name(tmp_path):
    text = "We study the silt trap density (STD) of ponds. Silt trap density mapping is slow."
    papers = [{"id": f"p{number}", "title": f"Pond {number}", "abstract": text} for number in range(4)]
    (tmp_path / "papers.jsonl").write_text("\n".join(map(json.dumps, papers)), encoding="utf-8")
    with Atlas.build(tmp_path / "atlas", tmp_path / "papers.jsonl", text_vectors=False, workers=1) as atlas:
        assert atlas.reading_list("STD mapping", size=1).steps[-1].concept == "silt-trap-density-mapping"
