from conceptatlas_ml.phrases.lexicon import learn_lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.parsing import parse_texts


def test_french_function_words_are_no_mention_of_an_english_term_with_their_letters():
    english = [f"DEL in case {number}\nWe extend DEL. The axioms of DEL are sound." for number in range(30)]
    french = ["Une étude de l'accord\nNous présentons une étude de l'accord du verbe dans les textes."]
    mentions = find_mentions(parse_texts(french), french, learn_lexicon([parse_texts(english)]))
    assert "accord" in " ".join(mentions["spelling"].to_pylist())
    assert "del" not in mentions["concept"].to_pylist()
