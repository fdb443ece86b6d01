import pytest

from conceptatlas.ask.browse.venue_names import series_of


@pytest.mark.parametrize(
    ("volume", "series"),
    [
        (
            "Proceedings of the 57th Annual Meeting on Tides (Volume 1: Long Papers)",
            "Annual Meeting on Tides",
        ),
        ("Proceedings of the Twenty-Third Workshop on Growth", "Workshop on Growth"),
        ("Proceedings of the 2019 Conference on Kilns: Demonstrations", "Conference on Kilns"),
        ("Pond Ecology, Volume 19, Number 2, June 1993", "Pond Ecology"),
        ("", ""),
    ],
)
def test_what_tells_one_volume_from_the_next_is_left_out(volume, series):
    assert series_of(volume) == series
