"""Small drawn maps and hand-made states, for the layers' own tests."""

from battlefield.field import Battlefield
from bridge.messages import Accounts, Building, Foreign, GameState, Hello, Party, Unit
from bridge.rules import MapInfo, bundled_catalogue

TYPES = {actor.name: actor for actor in bundled_catalogue()}
OPEN = ["." * 60] * 40


def hello(cells=OPEN, faction="russia", home=(5, 5), spawns=(), ore=()):
    width, height = len(cells[0]), len(cells)
    info = MapInfo(
        name="drawn",
        width=width,
        height=height,
        bounds=(0, 0, width, height),
        cells=cells,
        home=home,
        spawns=[home, *spawns],
        ore=list(ore),
    )
    return Hello(
        player="us",
        faction=faction,
        protocol=1,
        map=info,
        catalogue=bundled_catalogue(),
        opponents=[Party(player="them")],
    )


def state(tick, ours=(), theirs=(), **player):
    """Actors are (id, type, x, y) or (id, type, x, y, health). What is in sight follows from ours."""

    def fields(id, type, x, y, health=1.0):
        return {"id": id, "type": type, "x": x, "y": y, "hp": int(TYPES[type].hp * health), "max_hp": TYPES[type].hp}

    return GameState(
        tick=tick,
        player=Accounts(**player),
        map_width=60,
        map_height=40,
        units=[Unit(**fields(*actor), idle=True) for actor in ours if TYPES[actor[1]].domain != "fixed"],
        buildings=[Building(**fields(*actor)) for actor in ours if TYPES[actor[1]].domain == "fixed"],
        enemies=[Foreign(**fields(*actor), owner="them") for actor in theirs],
    )


def field_with(ours=(), theirs=(), **options):
    field = Battlefield(hello(**options))
    field.update(state(600, ours, theirs))
    return field


def row(first_id, type, count, x, y, health=1.0):
    return [(first_id + n, type, x, y + n % 3, health) for n in range(count)]
