"""A staff: build up behind defences until a set tick, then rush.

stavka play --plugin examples/staff.py --staff timetable
"""

import stavka

H_HOUR = stavka.setting("operational", "timetable.h_hour", 4500, 0, 20_000, "The tick from which to rush")


@stavka.staff("timetable")
class Timetable(stavka.Staff):
    instant = True  # Quick enough for the game's thread. Without this it gets a thread of its own.

    def advise(self, briefing: stavka.Briefing) -> stavka.Advice:
        if briefing.tick < H_HOUR.of(briefing.config):
            doctrine = stavka.load_doctrine("turtle").amended(name="build up", economy_priority=0.9)
        else:
            doctrine = stavka.load_doctrine("rush").amended(name="H-hour")
        return stavka.Advice(doctrine)
