import pytest

from conceptatlas.analyse.models import samples, topic_model, tracked_phrases, word_vectors
from conceptatlas.store import shards
from tests.corpora import build, invented_papers


def models_of_samples(folder, papers, shard_size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shards, "SHARD_DOCUMENTS", shard_size)
        for stage in (tracked_phrases, topic_model, word_vectors):
            patch.setattr(stage, "MOST_WORDS", 500)
        with build(folder, papers, workers=1) as atlas:
            assert all(atlas.concept_map(paper["id"]).concepts for paper in papers[::5])
            return atlas._now().artifacts


def test_models_of_a_large_corpus_learn_from_a_sample_that_no_order_or_sharding_changes(tmp_path):
    papers = invented_papers()
    one = models_of_samples(tmp_path / "one", papers, 100)
    other = models_of_samples(tmp_path / "other", papers[::-1], 20)
    assert 0 < one["lexicon"].table("corpus")["documents"][0].as_py() < 0.7 * len(papers)
    assert all(one[model].digest == other[model].digest for model in ("lexicon", "topic_model"))
    assert not [each for stage in ("tallies", "tracked") for each in tmp_path.glob(f"*/derived/{stage}*")]


def test_a_sample_has_about_the_words_asked_for_and_follows_the_seed(example_atlas):
    shard = example_atlas._now().generation.shards[0].artifacts
    words = samples.word_counts(shard["parses"])
    share = samples.share_with(words.sum() // 2, [shard["parses"]])
    first, second = (
        samples.sampled_rows(shard["parses"], shard["documents"], share, seed) for seed in (0, 1)
    )
    assert words[first].sum() / words.sum() == pytest.approx(0.5, abs=0.1)
    assert first.tolist() != second.tolist()
