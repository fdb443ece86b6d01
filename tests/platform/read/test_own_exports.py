from conceptatlas import Atlas
from conceptatlas.show.exports.exporting import FORMATS
from tests.corpora import invented_papers, write_papers


def test_no_export_in_a_source_folder_is_read_back_and_the_users_own_notes_are(
    example_atlas, tmp_path, caplog
):
    papers = [paper | {"url": "", "concepts": [], "links": ["a"]} for paper in invented_papers(1)]
    write_papers(tmp_path / "papers.jsonl", papers)
    for name, known in FORMATS.items():
        if known.suffix not in (".bib", ".ris", ".csv"):  # A bibliography is papers, and may be a source.
            example_atlas.export(tmp_path / f"{name}{known.suffix}", name)
    annotated, moved, *_ = (tmp_path / "obsidian" / "Papers").iterdir()
    annotated.write_text("# My thoughts\n\nIt was an export once.")
    moved.rename(tmp_path / "moved.md")
    (tmp_path / "obsidian" / "Papers" / "mine.md").write_text("# Pond logs\n\nA note of my own.")
    titles = {document.title for document in Atlas.inspect(tmp_path, strict=True)}
    assert titles == {"Pond logs", *(paper["title"] for paper in papers)}
    assert len(caplog.records) == 1
