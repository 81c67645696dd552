import pytest

from bridge.arena import Arena
from bridge.rules import bundled_catalogue
from tests.play import stock
from tests.support import edited_map


def arena(rules=()):
    return Arena([stock.kept(name) for name in stock.NAMES], rules)


@pytest.fixture(params=["arena", pytest.param("openra", marks=pytest.mark.openra)])
def game(request):
    """Each of the two engines in turn, with the same maps."""
    return arena() if request.param == "arena" else request.getfixturevalue("openra")


@pytest.fixture
def repriced(game, tmp_path, monkeypatch):
    """Gives the game with other costs on `singles`, by type."""

    def change(**costs):
        if game.name == "arena":
            types = [kind for kind in bundled_catalogue() if kind.name in costs]
            return arena([kind.model_copy(update={"cost": costs[kind.name]}) for kind in types])
        rules = "".join(f"\t{name.upper()}:\n\t\tValued:\n\t\t\tCost: {cost}\n" for name, cost in costs.items())
        monkeypatch.setitem(game.install.maps, "singles", edited_map(game, tmp_path / "singles", "Rules:\n" + rules))
        return game

    return change
