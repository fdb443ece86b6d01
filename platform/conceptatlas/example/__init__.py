"""The example corpus that `conceptatlas demo` builds. Its summaries are model-written."""

from pathlib import Path

EXAMPLE_PAPERS = Path(__file__).with_name("papers.jsonl")
EXAMPLE_LESSONS = Path(__file__).with_name("lessons.jsonl")
EXAMPLES = (EXAMPLE_PAPERS, EXAMPLE_LESSONS)
