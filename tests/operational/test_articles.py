"""Messages choose "a" or "an" by the name that follows."""

import pytest

from groundwork.wording import with_article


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
