import pytest

from tests.play import stock


@pytest.mark.openra
@pytest.mark.parametrize("name", stock.NAMES)
def test_a_kept_map_is_what_openra_reports(openra, name):
    assert stock.kept(name) == stock.reported(openra, name)
