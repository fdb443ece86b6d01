"""The example corpus that `conceptatlas demo` builds. Its summaries are model-written."""

import json
from pathlib import Path

EXAMPLE_PAPERS = Path(__file__).with_name("papers.jsonl")
EXAMPLE_LESSONS = Path(__file__).with_name("lessons.jsonl")
EXAMPLES = (EXAMPLE_PAPERS, EXAMPLE_LESSONS)


def example_ids() -> set[str]:
    return {json.loads(line)["id"] for line in EXAMPLE_PAPERS.read_bytes().splitlines()}
