import json

import pytest

from conceptatlas import Atlas
from conceptatlas_ml.vectors.encoder import EncoderUnavailableError, load_encoder
from tests.services import require

PAPERS = {
    "heart": ("Myocardial infarction in runners", "Myocardial infarction is rare in marathon runners."),
    "bridge": ("Wind load on suspension bridges", "The wind load on a suspension bridge twists the deck."),
    "hangar": ("Wind load on a zeppelin hangar", "A zeppelin hangar has large doors under wind load."),
    "bees": ("Honey bees in winter", "Honey bees cluster to keep the queen warm."),
    "rice": ("水稻灌溉与产量的关系", "灌溉提高了水稻的产量。"),
    "odd": ("=Choirs \x1b[31mand\x1b[0m <b>hymns</b>", "Church choirs sing hymns in four parts."),
}


@pytest.fixture(scope="session")
def encoder():
    try:
        return load_encoder()
    except EncoderUnavailableError as error:
        require("Search with text vectors", [f"the encoder ({error})"])


@pytest.fixture(scope="session")
def embedded_atlas(encoder, tmp_path_factory):
    """A few unrelated papers, with real text vectors."""
    folder = tmp_path_factory.mktemp("embedded")
    records = [{"id": key, "title": title, "abstract": abstract} for key, (title, abstract) in PAPERS.items()]
    (folder / "papers.jsonl").write_text("\n".join(map(json.dumps, records)))
    with Atlas.build(folder / "atlas", folder / "papers.jsonl") as atlas:
        yield atlas
