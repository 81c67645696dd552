"""The stock maps that the stories use, as our mod's `hello` reports them, so that the arena can play on them.

python -m tests.play.stock OPENRA_DIR    fetches them again
"""

import gzip
import sys
from contextlib import closing
from functools import cache
from pathlib import Path

from bridge.openra.host import OpenRA
from bridge.rules import MapInfo
from tests.support import play

FOLDER = Path(__file__).with_name("stock_maps")
NAMES = ("singles", "doubles", "agenda", "green-belt", "bombardment-islands", "shuriken-island")


@cache
def kept(name):
    return MapInfo.model_validate_json(gzip.decompress((FOLDER / f"{name}.json.gz").read_bytes()))


def reported(openra, name):
    return play(openra, None, map=name, ticks=12).greeting.map.model_copy(update={"explored": ""})


if __name__ == "__main__":
    with closing(OpenRA(Path(sys.argv[1]))) as engine:
        for name in NAMES:
            text = reported(engine, name).model_dump_json()
            (FOLDER / f"{name}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
