"""What a clause about the army means."""

from dataclasses import replace

from operational.grammar.conditions import Gate
from operational.grammar.effects import Effect, Lean, Withdraw, doing, limit, posture, task
from operational.grammar.frame import Slots
from operational.grammar.parts import Parts
from operational.grammar.phrases import Noun, Spot
from operational.grammar.sorts import defensive, fights, named, works
from operational.grammar.tokens import Unsure
from operational.names import covers, fixed
from operational.orders import StandingOrder, TaskOrder

LAUNCHING = ("send", "throw", "unleash", "commit", "dispatch", "march", "deploy", "sic", "lead", "mov")
"""With no place named, these verbs of motion mean an attack."""
_LONE_RANGER = ([(("ranger",), 1)], [(("ranger",), "a")])
_STAYING = doing("come_home", "hold")


def _kept_in(order: StandingOrder) -> bool:
    whole = isinstance(order, TaskOrder) and order.do in ("defend", "gather") and not (order.count or order.share)
    return whole or _STAYING(order)


def _leaves_behind(frame: Slots) -> bool:
    """As in "attack with everything except the artillery"."""
    last = frame.nouns[-1] if frame.nouns else Noun("noun")
    whole = last.prep == "with" and not (last.names or last.count or last.share or last.amount not in ("", "all"))
    whole |= "with" in frame.marks and not frame.nouns
    ours = all(fights(noun.names) and noun.owner in ("", "our") and not noun.prep for noun in frame.excepted)
    plain = not any(noun.count or noun.share or noun.amount for noun in frame.excepted)
    return bool(frame.excepted) and whole and ours and plain and frame.verb == "attack" and not frame.denial


def attack(frame: Slots) -> list[Effect]:
    if _leaves_behind(frame):
        return [*attack(replace(frame, excepted=[])), task("defend", who=named(frame.excepted), where="our_base")]
    parts = Parts(frame, hostile=True)
    if any(noun.owner in ("our", "ally") for noun in parts.targets) or any(
        goal.anchor in ("our_base", "ally_base") and not goal.feature for goal in parts.goals
    ):
        raise Unsure
    if frame.word.startswith(("kill", "destroy", "shoot")) and any(
        noun.owner == "our" and not noun.prep for noun in frame.objects[:1]
    ):
        raise Unsure
    if frame.denial:
        return _hold_off(frame, parts)
    if parts.goals and parts.goals[0].feature == "derrick" and "first" in frame.marks:
        return [posture(first=("derrick",))]
    if (
        parts.target
        and ("first" in frame.marks or frame.verb == "aim" or "focus" in frame.light or "context" in frame.marks)
        and parts.everyone
        and not parts.ways
    ) and all(goal.place("enemy_base") == "enemy_base" for goal in parts.goals):
        return [
            posture(first=parts.target),
            *([posture(stance="attack")] if parts.goals and frame.verb != "aim" else []),
        ]
    if (frame.verb == "aim" or {"first", "them"} <= frame.marks) and not (parts.target or parts.goals):
        raise Unsure
    if covers(("engineer",), named(parts.who) or ("tank",)):
        return list(parts.tasks("capture", "enemy_base", "enemy_base"))
    soft = "harvester" in parts.target
    if frame.verb == "raid" or (soft and not any(noun.value == "all" for noun in parts.who)):
        return list(parts.tasks("raid", "enemy_base", "" if parts.target else "ore near enemy_base"))
    if frame.verb == "flank" and not parts.ways:
        parts.ways = [Spot("spot", avenue="left")]
    plain = all(goal.place("enemy_base") == "enemy_base" for goal in parts.goals) and not (parts.ways or parts.target)
    if plain and parts.everyone and not parts.ride:
        again = frame.verb == "press" or "onward" in frame.marks or bool(frame.until)
        return [posture(stance="press" if again else "attack"), Lean("attack", aside=True)]
    return list(parts.tasks("attack", "enemy_base", "enemy_base" if not parts.target or fixed(parts.target) else ""))


def _hold_off(frame: Slots, parts: Parts) -> list[Effect]:
    if frame.verb == "raid":
        return [Withdraw(doing("raid"), (Lean("raider", wanted=False),))]
    if frame.verb == "flank":
        return [Withdraw(lambda order: bool(getattr(order, "via", "")))]
    if parts.target:
        return [
            Withdraw(
                lambda order: bool({*getattr(order, "target", ()), *getattr(order, "first", ())} & {*parts.target}),
                needed=True,
                parts=parts.target,
            )
        ]
    if sides := [way.avenue or way.place("enemy_base") for way in parts.ways if way.prep == "from"]:
        return [Withdraw(lambda order: getattr(order, "via", "") in sides, needed=True)]
    places = [spot.place("enemy_base") for spot in frame.spots if spot.place("enemy_base") != "enemy_base"]
    if any(spot.feature == "derrick" for spot in frame.spots):
        raise Unsure
    if places:
        out = posture(keep_out=places)
        there = Withdraw(lambda order: getattr(order, "where", "") in places, (out,))
        return [out] if frame.denial == "not" else [there]
    if not parts.everyone:
        home = tuple(parts.tasks("defend", "our_base", where="our_base"))
        theirs = Withdraw(lambda order: doing("attack")(order) and getattr(order, "who", ()) == named(parts.who), home)
        return list(home) if frame.denial == "not" else [theirs]
    return [posture(stance="come_home")]


def defend(frame: Slots) -> list[Effect]:
    parts = Parts(frame, hostile=False)
    if frame.denial in ("stop", "cancel") and "them" in frame.marks:
        return [Withdraw(doing("guard"), needed=True)]
    if any(noun.owner == "their" for noun in parts.targets) or "them" in frame.marks:
        raise Unsure
    if any(goal.place() == "enemy_base" for goal in parts.goals):
        raise Unsure
    if frame.denial:
        places = [spot.place() for spot in frame.spots]
        if parts.target:
            return [Withdraw(doing("guard"))]
        if places and places != ["our_base"]:
            return [Withdraw(lambda order: doing("defend", "gather")(order) and getattr(order, "where", "") in places)]
        return come_out(Withdraw(doing("defend", "come_home", "hold"), aside=True))
    if (parts.who and defensive(named(parts.who))) or (parts.target and defensive(parts.target) and frame.light):
        return fortify(frame)
    if named(parts.who) == ("engineer",) and parts.goals:
        return capture(frame)
    if any(noun.owner == "ally" for noun in parts.targets):
        ore = covers(("harvester", "refinery"), parts.target or ("tank",))
        return list(parts.tasks("defend", "our_base", "ore near ally_base" if ore else "ally_base", target=()))
    if parts.target:
        return list(parts.tasks("guard", "our_base"))
    home = parts.everyone and all(goal.place() == "our_base" for goal in parts.goals)
    if home and frame.marks & {"only", "just"}:
        return [posture(stance="come_home"), Lean("defences", aside=True)]
    return [*parts.tasks("defend", "our_base", "our_base"), *([Lean("defences", aside=True)] if home else [])]


def come_out(withdrawal: Withdraw | None = None) -> list[Effect]:
    return [withdrawal or Withdraw(_kept_in, aside=True), Lean("turtle", wanted=False)]


def hold(frame: Slots) -> list[Effect]:
    if any(spot.prep in ("away", "off") for spot in frame.spots):
        return avoid(replace(frame, verb="avoid"))
    ours = replace(frame, subjects=frame.nouns, objects=[])
    parts = Parts(ours, hostile=False)
    home = ("back" in frame.marks and not parts.goals) or [goal.place() for goal in parts.goals] == ["our_base"]
    if frame.denial:
        return defend(ours) if parts.goals else come_out()
    if parts.target:
        return defend(frame)
    if parts.everyone and (home or not parts.goals):
        return [posture(stance="come_home" if home else "hold")]
    return list(parts.tasks("defend", "our_base", "our_base"))


def retreat(frame: Slots) -> list[Effect]:
    away = [spot for spot in frame.spots if spot.prep not in ("from", "away", "off")]
    parts = Parts(replace(frame, verb="gather", subjects=frame.nouns, objects=[], spots=away), hostile=False)
    if frame.denial:
        return [Withdraw(doing("come_home"), aside=True), *([posture(odds=0)] if frame.denial == "not" else [])]
    if parts.target or any(goal.place() == "enemy_base" for goal in parts.goals):
        raise Unsure
    if parts.everyone and all(goal.place() == "our_base" for goal in parts.goals):
        return [posture(stance="come_home")]
    return list(parts.tasks("defend", "our_base", "our_base"))


def avoid(frame: Slots) -> list[Effect]:
    places = [spot.place("enemy_base") for spot in frame.spots]
    if not places or any(noun.owner == "their" for noun in frame.nouns) or "them" in frame.marks:
        raise Unsure
    if frame.denial and frame.verb == "avoid":
        return [replace(_reopen(places), needed=True)]
    return [posture(keep_out=places)]


def _reopen(places: list[str]) -> Withdraw:
    return Withdraw(lambda order: bool({*places} & {*getattr(order, "keep_out", ())}), parts=tuple(places))


def send(frame: Slots) -> list[Effect]:
    """A verb of motion takes its sense from where it leads."""
    if "allow" in frame.light and frame.spots and not frame.denial:
        return [_reopen([spot.place("enemy_base") for spot in frame.spots])]
    if any(spot.prep in ("away", "off") for spot in frame.spots) and not frame.denial:
        return avoid(frame)
    if [spot.prep for spot in frame.spots] == ["from", "to"]:
        frame = replace(frame, spots=frame.spots[1:])
    if frame.when and not frame.spots and frame.nouns and (alarm := _alarm(frame.when)):
        return hold(replace(frame, verb="defend", spots=[Spot("spot", anchor=alarm)]))
    if "back" in frame.marks or [spot.place() for spot in frame.spots] == ["our_base"]:
        return retreat(frame)
    ours = replace(frame, subjects=frame.nouns, objects=[])
    parts = Parts(ours, hostile=False)
    hostile = any(noun.owner == "their" for noun in frame.nouns) or any(noun.prep == "for" for noun in frame.nouns)
    launched = frame.word in ("go", "goes", "march", "proceed") and "it" not in frame.marks
    launched |= bool(frame.nouns) and (frame.word.startswith((*LAUNCHING, "go")) or not frame.word)
    if not (hostile or frame.spots or launched or frame.marks & {"them", "out", "ride"}):
        raise Unsure
    if hostile or (not frame.spots and not parts.target):
        return attack(replace(frame, verb="attack", subjects=parts.who, objects=parts.targets))
    if frame.denial:
        return avoid(frame) if frame.denial == "not" else attack(replace(ours, verb="attack"))
    if covers(("mcv", "harvester"), parts.target or ("tank",)) and "harvester" not in parts.target:
        return [task("expand", where=spot.place()) for spot in frame.spots or [Spot("spot")]]
    if parts.target:
        raise Unsure
    if any(goal.feature == "derrick" for goal in parts.goals) and covers(("engineer",), named(parts.who) or ("tank",)):
        return capture(ours)
    if not parts.goals or any(goal.place().endswith("enemy_base") for goal in parts.goals):
        spies = covers(("spy", "dog"), named(parts.who) or ("tank",))
        spies |= [(noun.names, noun.count or noun.amount) for noun in parts.who] in _LONE_RANGER
        return scout(ours) if spies else attack(replace(ours, verb="attack"))
    if covers(("engineer",), named(parts.who) or ("tank",)):
        return capture(ours)
    return list(parts.tasks("gather", "our_base"))


def _alarm(gate: Gate) -> str:
    """Where the enemy is, in "if they reach the bridge, send five tanks"."""
    test = gate.tests[0]
    seen = test["gauge"] == "enemy_count" and test.get("sign") != "<"
    return "our_base" if test["gauge"] == "intruders" else test.get("where", "") if seen else ""


def gather(frame: Slots) -> list[Effect]:
    parts = Parts(replace(frame, subjects=frame.nouns, objects=[]), hostile=False)
    if frame.denial:
        return [Withdraw(doing("gather"))]
    if parts.target:
        raise Unsure
    if parts.everyone and all(goal.place() == "our_base" for goal in parts.goals) and frame.word.startswith("regroup"):
        return [posture(stance="come_home")]
    return list(parts.tasks("gather", "our_base", "our_base"))


def scout(frame: Slots) -> list[Effect]:
    if frame.verb == "see" and (frame.denial or not (frame.spots or "them" in frame.marks)):
        raise Unsure
    if frame.denial:
        if frame.spots and frame.denial == "not":
            return avoid(frame)
        return [Withdraw(doing("scout"), aside=True), Lean("scouting", wanted=False)]
    parts = Parts(frame, hostile=True)
    theirs = "them" in frame.marks or parts.targets
    return list(parts.tasks("scout", "enemy_base", "enemy_base" if theirs else "", target=()))


def capture(frame: Slots) -> list[Effect]:
    if frame.denial:
        return [Withdraw(doing("capture"), aside=True), Lean("capture", wanted=False)]
    parts = Parts(frame, hostile=True)
    if any(noun.names and not fixed(noun.names) for noun in parts.targets):
        raise Unsure
    if not (parts.targets or parts.goals or parts.who or parts.ride):
        return [Lean("capture")]
    if (
        parts.goals
        and not parts.target
        and all(goal.feature != "derrick" for goal in parts.goals)
        and (
            not covers(("engineer",), named(parts.who) or ("tank",))
            and parts.goals[0].place("enemy_base") != "enemy_base"
        )
    ):
        return list(parts.tasks("expand" if parts.goals[0].feature == "ore" else "defend", "our_base"))
    made = list(
        parts.tasks(
            "capture", "enemy_base", "enemy_base" if parts.target and not covers(("tech_site",), parts.target) else ""
        )
    )
    for give, goal in zip(made, parts.goals, strict=False):
        if goal.feature == "derrick":
            give.fields |= {"target": (*parts.target, "derrick"), "count": give.fields.get("count") or goal.count}
            give.fields["where"] = give.fields["where"] if goal.anchor else ""
    return list(made)


def expand(frame: Slots) -> list[Effect]:
    if frame.denial:
        return [
            Withdraw(doing("expand"), aside=True),
            *([limit(("mcv",), at_most=0)] if frame.denial != "cancel" else []),
        ]
    if "them" in frame.marks or any(
        noun.owner == "their" or not covers(("mcv", "refinery"), noun.names) for noun in frame.nouns
    ):
        raise Unsure
    return [task("expand", where=spot.place()) for spot in frame.spots] or [task("expand"), Lean("economy", aside=True)]


def fortify(frame: Slots) -> list[Effect]:
    if frame.denial:
        return [Withdraw(doing("fortify"), aside=True), Lean("defences", wanted=False)]
    towers = [noun for noun in frame.nouns if defensive(noun.names)]
    guarded = named([noun for noun in frame.nouns if not defensive(noun.names)])
    if (guarded and not covers(("harvester", "refinery", "yard"), guarded)) or any(
        noun.amount in ("no", "fewer") for noun in towers
    ):
        raise Unsure
    if not (towers or frame.spots or guarded or frame.when):
        return [Lean("turtle")]
    home = "ore near our_base" if guarded and "yard" not in guarded else "our_base"
    return [
        task(
            "fortify",
            where=where,
            target=works(noun),
            count=noun.count or int(noun.amount == "a"),
        )
        for where in [spot.place() for spot in frame.spots] or [home]
        for noun in towers or [Noun("noun")]
    ]


def sell(frame: Slots) -> list[Effect]:
    if frame.denial:
        return [Withdraw(doing("sell"))]
    if (
        not frame.nouns
        or frame.excepted
        or any(
            not fixed(noun.names) or noun.owner == "their" or noun.share or noun.amount not in ("", "a", "all", "more")
            for noun in frame.nouns
        )
    ):
        raise Unsure
    where = frame.spots[0].place() if frame.spots else ""
    return [
        task("sell", target=noun.names, count=noun.count or int(noun.amount in ("a", "more")), where=where)
        for noun in frame.nouns
    ]
