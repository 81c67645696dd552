"""Messages choose "a" or "an" by the name that follows, and the singular for a count of one."""

import pytest

from groundwork.wording import with_article, with_count


@pytest.mark.parametrize(
    "phrase",
    [
        "an advanced aircraft (mig)",
        "an engineer (e6)",
        "an Iron Curtain",
        "an mcv (mcv)",
        "an APC",
        "an e1",
        "a 3tnk",
        "a v2 launcher (v2rl)",
        "a MiG",
        "a SAM site",
        "a spy (spy)",
        "a unit",
        "a rifleman (e1)",
    ],
)
def test_the_article_suits_the_name(phrase):
    assert with_article(phrase.partition(" ")[2]) == phrase


def test_a_count_of_one_takes_the_singular():
    assert [with_count(1, noun) for noun in ("matches", "skirmishes", "units")] == ["1 match", "1 skirmish", "1 unit"]
    assert [with_count(count, "matches") for count in (0, 2)] == ["0 matches", "2 matches"]
