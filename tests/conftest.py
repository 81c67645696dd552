import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def openra():
    """One headless OpenRA for all the tests that need the real engine."""
    if not os.environ.get("OPENRA_DIR"):
        pytest.skip("needs a built OpenRA: set OPENRA_DIR")
    from bridge.openra.host import OpenRA

    engine = OpenRA(Path(os.environ["OPENRA_DIR"]))
    yield engine
    engine.close()
