import importlib.util

from benchmarks.page import PAGE, page
from benchmarks.record import RESULTS, Result


def test_the_results_page_is_what_the_stored_tables_give():
    assert PAGE.read_text("utf-8") == page(), "Run `python -m benchmarks.page`."


def test_every_stored_table_comes_from_a_benchmark_that_exists():
    modules = {Result.read(path).command.split()[2] for path in RESULTS.glob("*.json")}
    assert modules
    assert [module for module in modules if not importlib.util.find_spec(module)] == []
