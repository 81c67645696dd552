"""The part of the prompt that teaches a model to write orders. It is sent only when the player has said something."""

import json
from typing import Any

from battlefield.vocabulary import GROUPS, ROLES
from groundwork.files import choices
from operational.doctrine.orders import POWERS, PostureOrder

_AT_ONCE = {"when": "", "until": "", "after": 0}
_EXAMPLE = {
    "rationale": "Two orders.",
    "withdraw": [],
    "orders": [
        {"kind": "posture", "id": 1, "text": "get back here", "stance": "come_home"}
        | {"odds": None, "first": [], "keep_out": [], "hold_powers": [], **_AT_ONCE},
        {"kind": "build", "id": 2, "text": "two spies", "items": [{"of": "spy", "count": 2}], **_AT_ONCE},
    ],
    "unread": [],
    "advice": "",
    "doctrine": None,
}
"""Without an example, a small model fills unused keys with junk, and writes until it is cut off."""

LANGUAGE = f"""\
The player has said a line, so the reply has three more keys, each a list:
"withdraw": ids of standing orders that the line cancels. A new order replaces any that it contradicts by itself. \
"As you were" undoes the last line; "do as you see fit" withdraws all.
"orders": only new and amended ones. To amend, write the order again under its id. Number new ones from the next id.
"unread": the line's words that you did not understand or cannot express. Never guess, and never do the opposite.
Whatever an order can say, say with one, and add none that was not asked for. Style alone (greedy, cautious, tech up) \
goes in the weights. Never set a weight to 0 for something that an order needs.
An order stands until done. A key that does not apply is null, "", [] or false, or 0 for after, count, share, keep \
and together_with. Every order has kind, id, text (quoted from the line), when, until, after (id of an \
order to be done first). It waits for when and after, and ends once until holds. By kind:
limit: of (names), at_least, at_most (numbers to have), least_share, most_share (of spending on fighting units). \
"No X", "no more X", "stop X": at_most 0 (those we have stay). "Only X": least_share 1, with every allowed name in one \
order. "Mass", "spam": 0.9. "More", "far more", "keep making", "build X" with no number: 0.5. "Fewer": most_share 0.1. \
Buildings and harvesters take numbers, and no share stops them.
build: items (each with of, count). So many more of each, once, in this order, before all else. Any order's \
prerequisites get built.
posture: for the whole army. stance: attack (all go now, or with when, then and not before), press (wave after wave, \
don't stop), hold (stop where they are), come_home (fall back, call off the attack, don't attack, only defend). \
odds (least at which to fight; 0 never retreats). first (names to shoot first). keep_out (places). \
hold_powers (powers not to use until ordered).
task: do, who (names; [] is the army or the usual units), count or share (how many go; 0 is all; missing ones are \
built), where, via (a place, or left, middle, right as seen from our base), target (names), ride (infantry go in \
transports, which are built), together_with (id of another part of the same move: they share the units and leave \
together). do is attack, raid (harass), defend (a place), guard (target: ours to escort), scout, \
capture, gather (rally), expand (a new base), fortify (count defences of target, at a named place), sell (count of \
target; 0 sells all but keep), or power (target: {", ".join(POWERS)}).
Places: our_base, enemy_base, ally_base, expansion (our newest), beacon, centre, north, south-west and so on, \
a region, "X,Y", or "ore|derrick|bridge|choke near PLACE". \
Their harvesters and expansions are at "ore near enemy_base".
A condition is text: up to 4 of "GAUGE >= N" or "GAUGE < N", joined all by "and" or all by "or". Gauges: tick (1500 a \
minute, from the match's start; add the present tick for "in" and "for"), money, odds (our army to theirs), intruders \
(enemies at our base), our_count, our_value, enemy_count, enemy_value, enemy_seen (ever), order_done(ID), \
order_failed(ID). Counts and values may take names and a place: "our_count(tank, artillery at west) >= 10".
"If C, A; otherwise B" is A when C, and B until C. "A, then B" is B after A if A ends (build, \
task), else A until C and \
B when C. "Don't attack before C" is stance attack when C.
Names are arms, and their roles:
{chr(10).join(f"{arm}: {' '.join(roles)}" for arm, roles in ROLES.items())}
Or groups: {", ".join(GROUPS)}. Or types: 3tnk (what players call a heavy tank; the role heavy_tank is the Mammoth), \
ttnk (Tesla Tank), ctnk (Chrono Tank), yak, mig, heli (Longbow), mh60 (Black Hawk), msub (Missile Sub), pbox \
(Pillbox), gun (Turret), ftur (Flame Tower), tsla (Tesla Coil), sam, agun, apwr (Advanced Power), mslo (Missile Silo), \
iron (Iron Curtain), pdox (Chronosphere). Prefer roles, which suit any faction. Anti-air is anti_air_tower, flak_truck \
and rocket_soldier.
For "get back here, and two spies": {json.dumps(_EXAMPLE, separators=(",", ":"))}"""

_TEXT, _WHOLE, _NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}
_NOT_EMPTY = {"minItems": 1}
"""Small models leave a list empty whenever they may. This is the only bound that Anthropic's API accepts."""


def list_of(item: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": item}


def or_null(schema: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [schema, {"type": "null"}]}


def order_keys() -> dict[str, Any]:
    """The schemas of the reply's three lists. Conditions and names are text, which keeps a server's grammar small."""
    names = list_of(_TEXT)
    kinds: dict[str, dict[str, Any]] = {
        "limit": {"of": names | _NOT_EMPTY}
        | dict.fromkeys(("at_least", "at_most"), or_null(_WHOLE))
        | dict.fromkeys(("least_share", "most_share"), or_null(_NUMBER)),
        "build": {"items": list_of({"type": "object", "properties": {"of": _TEXT, "count": _WHOLE}}) | _NOT_EMPTY},
        "posture": {
            "stance": or_null(_TEXT | {"enum": [one for one in choices(PostureOrder.model_fields["stance"]) if one]}),
            "odds": or_null(_NUMBER),
            "first": names,
            "keep_out": names,
            "hold_powers": names,
        },
        "task": {"do": _TEXT, "who": names, "count": _WHOLE, "share": _NUMBER, "where": _TEXT, "via": _TEXT}
        | {"target": names, "ride": {"type": "boolean"}, "keep": _WHOLE, "together_with": _WHOLE},
    }
    orders = [
        {
            "type": "object",
            "properties": {"kind": _TEXT | {"enum": [kind]}, "id": _WHOLE, "text": _TEXT}
            | keys
            | {"when": _TEXT, "until": _TEXT, "after": _WHOLE},
        }
        for kind, keys in kinds.items()
    ]
    return {"withdraw": list_of(_WHOLE), "orders": list_of({"anyOf": orders}), "unread": names}
