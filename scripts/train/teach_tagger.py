"""Tag texts with spaCy's small English model, the tagger's teacher.

Runs in any environment that has spaCy and `en_core_web_sm`, and needs nothing from this project:

    python scripts/train/teach_tagger.py texts.jsonl taught.jsonl

Each line in has a `text`. Each line out adds `tokens` ([start, end, Penn tag, dependency label, start of the
head]) and `noun_phrases` ([start, end]), all in characters.
"""

import json
import sys
from pathlib import Path


def main(source: Path, target: Path) -> None:
    import spacy

    teacher = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    records = [json.loads(line) for line in source.read_text(encoding="utf-8").splitlines()]
    parsed = teacher.pipe((record["text"] for record in records), batch_size=64)
    with target.open("w", encoding="utf-8") as out:
        for record, doc in zip(records, parsed, strict=True):
            record["tokens"] = [[t.idx, t.idx + len(t), t.tag_, t.dep_, t.head.idx] for t in doc]
            record["noun_phrases"] = [[chunk.start_char, chunk.end_char] for chunk in doc.noun_chunks]
            out.write(json.dumps(record) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
