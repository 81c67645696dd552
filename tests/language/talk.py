"""Says lines to the offline staff with no battle."""

import itertools

from operational.config import default_config
from operational.doctrine.model import SEED_DOCTRINE
from operational.doctrine.wording import describe
from operational.staff import OfflineStaff
from operational.staff.briefing import Briefing

CONFIG = default_config()


def told(*lines, doctrine=SEED_DOCTRINE, **known):
    """The doctrine after these lines, and the answer to the last. A line that begins "ally: " is an ally's."""
    before, next_id = None, 1
    for line, answer in itertools.pairwise((*lines, "")):
        if line == "yes":
            continue
        said, speaker = line.removeprefix("ally: "), "Ann" * line.startswith("ally: ")
        heard = {"said": said, "speaker": speaker, "confirmed": answer == "yes"}
        briefing = Briefing(said, doctrine, CONFIG, next_id=next_id, before=before, **heard, **known)
        advice = OfflineStaff().advise(briefing)
        if advice.doctrine:
            before, doctrine = doctrine, advice.doctrine
        next_id = max([next_id, *(order.id + 1 for order in doctrine.orders)])
    return doctrine, advice


def meanings(*lines, **known):
    return [describe(order) for order in told(*lines, **known)[0].orders]
