"""Applies the clauses of one line, in turn, to the orders that stand."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from operational.language.amend import amended
from operational.language.clauses import Lead, Prior, Remark
from operational.language.context import Context
from operational.language.effects import Amend, Doubt, Effect, Lean, Permit, Undo, Withdraw, amount, changed, order
from operational.language.fields import Fields, Refused, require, values
from operational.language.phrases import Group, Place, Reference
from operational.language.production import VERBS, crowded
from operational.language.references import Mentions, matching, names_in
from operational.language.timing import Condition, Test, Timing
from operational.language.verbs import Clause, about_odds, bare, effects_of, ideas
from operational.language.vocabulary import noun
from operational.language.words import Sentence
from operational.names import besides, covers, fixed, overlap
from operational.orders import BuildOrder, LimitOrder, PostureOrder, StandingOrder, TaskOrder, awaited_by
from operational.wording import TICKS_A_SECOND

_NO_SUCH_ORDER = "No such order stands."
_EXCEPTION = re.compile(r"\b(?:every\w+|anything|all) but (?!dont|do|not|keep|stay|leave|avoid|never|no)")
"""Here "but" makes an exception, and does not begin a new clause."""
_ENDLESS = ("defend", "guard")
_Keys = dict[str, Any]


class Draft:
    """`add` raises `Refused` at the first clause that cannot be applied, and the draft is then of no use."""

    def __init__(self, line: str, context: Context) -> None:
        self.orders = list(context.orders)
        self.stages: list[dict[str, bool]] = [{}]
        """The leanings of each step of a plan such as "turtle, then superweapons"."""
        self.remarks: list[str] = []
        self.undone = self.doubtful = self.acted = False
        self._line, self._context = line, context
        self._first_id = self._next_id = max([context.next_id, *(one.id + 1 for one in context.orders)])
        self._mentions = Mentions(context.from_ally)
        self._previous: list[StandingOrder] = []
        """Those that the clause before gave."""
        self._joint = self._correction = self._last = ""
        self._lead: Lead | None = None
        self._follows: _Keys = {}
        """What the clauses since the last "then" wait for."""
        if self._standing:
            self._mentions.recall(self._standing[-1])

    @property
    def _standing(self) -> list[StandingOrder]:
        """The speaker's own orders, and for the owner also the allies', oldest first."""
        givers = ("ally",) if self._context.from_ally else ("ally", "user")
        return sorted(
            (one for one in self.orders if one.by in givers or one.id >= self._first_id), key=lambda one: one.id
        )

    def add(self, sentence: Sentence, fields: Fields) -> None:
        self._sentence, self._joint, self._lead, self._follows = sentence, "", None, {}
        self.doubtful |= sentence.question and not values(fields, "request")
        unused: Lead | None = None
        prior: Prior | None = None
        first = False
        for name, value in fields:
            if name in ("joint", "comma"):
                require(value != "but" or not _EXCEPTION.search(sentence.text))
                self._join(value if name == "joint" else ",", bool(unused))
            elif name == "correction":
                self._correction = "firm" if value is True else value
            elif name == "sequence":
                first = "then" not in values(fields, "joint")
            elif name == "doubt":
                self.doubtful = True
            elif isinstance(value, Lead):
                self._mentions.note(value.timing)
                self._lead = unused = replace(value, timing=value.timing + unused.timing) if unused else value
            elif isinstance(value, Remark):
                require(not unused)
                self._remark(value)
            elif isinstance(value, Prior):
                prior = value
            elif isinstance(value, Clause):
                if first and value.verb == "strike":  # "First kill the harvesters".
                    value, first = replace(value, fields=(*value.fields, ("first", "yes"))), False
                self._in_sequence(value, prior or next(iter(values(value.fields, "prior")), None))
                unused, prior, self._correction = None, None, ""
        if unused:
            require(unused.waits, "A condition needs an order to go with it.")
            self._wait(unused)

    def _join(self, joint: str, after_lead: bool) -> None:
        self._joint = "" if after_lead else joint
        if joint in ("but", "else", "so") and not after_lead:
            self._lead, self._follows = None, {}

    def _words(self, start: int, end: int) -> str:
        words = [word for offset, word in self._sentence.offsets() if start <= offset < end and word.text != ","]
        begins = words[0].start - len("the ") * words[0].definite
        return self._line[max(begins, 0) : words[-1].end].strip()

    def _remark(self, remark: Remark) -> None:
        self.remarks.append(self._words(*remark.span))
        self._mentions.hear(remark)
        self._last = "remark"

    def _in_sequence(self, clause: Clause, prior: Prior | None) -> None:
        first, *second = (
            [clause] if not prior else [prior.clause, clause] if prior.following else [clause, prior.clause]
        )
        self._clause(first)
        for later in second:
            self._joint = "then"
            self._clause(later)

    def _wait(self, lead: Lead) -> None:
        """ "Wait until 5:00" with nothing after it delays the last order, or else keeps the army at home till then."""
        keys, last = self._keys(lead.timing), self._standing[-1:]
        delay = lead.timing.when.tests[0] if lead.timing.when else None
        if delay and delay.gauge == "delay" and last and last[0].when:
            self._amend(Amend(delay=delay.value), self._words(*lead.span))
        elif last and (last[0].id >= self._first_id or last[0].when) and _goes_out(last[0]):
            self._replace(last[0], changed(last[0], **keys))
        else:
            require("when" in keys and not self._previous)
            self._give(order("posture", stance="come_home", until=keys["when"]), self._words(*lead.span))
        self.acted = True

    def _clause(self, said: Clause) -> None:
        if (
            said.verb == "urge"
            and self._previous
            and self._joint in ("", ",", "and")
            and not self._lead
            and said.timing == Timing()
        ):
            return  # "Build five tanks, go!"
        if said.verb == "stay_there" and self._previous and not said.fields and said.timing == Timing():
            return  # "Go home and stay there".
        said = self._as_amendment(said)
        self._restates = any(group.pronoun and not group.extra for group in values(said.fields, "what"))
        hanging = self._lead and not (said.timing.when or said.timing.after)
        timing = said.timing + self._lead.timing if self._lead and hanging else said.timing
        clause = self._mentions.bind(self._with_units(replace(said, timing=timing)))
        text = self._words(self._lead.span[0] if self._lead and hanging else said.span[0], said.span[1])
        effects = self._verbless(clause) if clause.verb == "listed" else effects_of(clause)
        if about_odds(clause.verb, clause.mood, clause.fields, timing) and not values(clause.fields, "odds"):
            timing = Timing()
        orders = [one for one in effects if isinstance(one, LimitOrder | BuildOrder | PostureOrder | TaskOrder)]
        changes = [one for one in effects if not isinstance(one, LimitOrder | BuildOrder | PostureOrder | TaskOrder)]
        timeless = all(isinstance(one, Doubt) or (isinstance(one, Withdraw) and one.optional) for one in changes)
        require(timing == Timing() or (timeless and orders), "Only a new order can wait for a time or a condition.")
        if self._joint in ("then", "later") and any(isinstance(one, Lean) for one in changes):
            self.stages += [{}] if self.stages[-1] or self._joint == "later" else []
        for change in changes if timing.when is None else [one for one in changes if isinstance(one, Doubt)]:
            self._apply(change, text)
        jumps = values(clause.fields, "first") and orders and isinstance(orders[0], TaskOrder)
        require(
            not (jumps and self._previous and not _holds_back(self._previous[-1])),
            'Say the orders in turn, with "then".',
        )
        if orders:
            if clause.instead or self._correction:
                orders = self._in_place_of_last(orders, firm=clause.instead or self._correction == "firm")
            self._give_all(orders, clause, timing, text)
        self.acted, self._last = True, "clause" if orders else "change"

    def _as_amendment(self, clause: Clause) -> Clause:
        """ "Send them south" moves the task of an earlier line."""
        aims = [value for name, value in clause.fields if name in ("target", "where")]
        old = self._standing[-1] if self._standing else None
        if (
            clause.instead
            and clause.verb in ("strike", "pursue")
            and len(aims) == len(clause.fields) == 1
            and getattr(old, "do", "") in ("capture", "power", "raid")
        ):
            amend = Amend(place=aims[0]) if isinstance(aims[0], Place) else Amend(group=replace(aims[0], owner="their"))
            return Clause("amend", (("amend", amend),), span=clause.span)
        names = {name for name, _ in clause.fields}
        fresh = (
            not (self.acted or clause.mood or self._lead)
            and clause.timing == Timing()
            and old
            and old.id not in self._context.ended
        )
        if (
            fresh
            and clause.verb in ("send", "flank")
            and names == {"via"}
            and isinstance(old, TaskOrder)
            and len(clause.fields) == 1
        ):
            return Clause("amend", (("amend", Amend(via=clause.fields[0][1])),), span=clause.span)
        if (
            fresh
            and clause.verb in VERBS
            and len(clause.fields) == 1
            and (group := clause.fields[0][1]).pronoun == "elided"
            and group.count
            and not (group.extra or group.bound)
        ):
            return Clause("amend", (("amend", Amend(number=group.count)),), span=clause.span)
        them = [value for _, value in clause.fields if isinstance(value, Group)]
        others = [name for name, value in clause.fields if name != "toward" and not isinstance(value, Group)]
        moves = clause.verb in ("send", "station", "have", "place", "build") and others in (["where"], ["via"])
        if not (moves and len(them) == 1 and them[0].pronoun and them[0].plain and not clause.mood and not self.acted):
            return clause
        if (
            not (self._standing and isinstance(self._standing[-1], TaskOrder))
            or clause.timing != Timing()
            or self._lead
        ):
            return clause
        (place,) = values(clause.fields, others[0])[:1]
        if place.anchor in ("our_base", "my_base", "there") and not place.feature:
            return clause
        amend = Amend(place=place) if others == ["where"] else Amend(via=place)
        return Clause("amend", (("amend", amend),), span=clause.span)

    def _verbless(self, clause: Clause) -> list[Effect]:
        """With no verb, the words round a clause tell what it is."""
        groups = tuple(values(clause.fields, "what"))
        only_things = len(groups) == len(clause.fields) and clause.timing == Timing()
        retargets = values(clause.fields, "first") and self._standing and getattr(self._standing[-1], "first", ())
        if (
            (only_things or retargets)
            and len(groups) == 1
            and (clause.instead or self._correction)
            and not groups[0].degree
        ):
            if not groups[0].bound and self._standing:
                return [Amend(group=groups[0])]
        last = self._previous[-1] if self._previous else None
        if only_things and self._joint == "then" and getattr(last, "first", ()) and all(one.plain for one in groups):
            return [Amend(group=Group(tuple(noun for one in groups for noun in one.nouns)), added=True)]
        effects = effects_of(clause)
        if (
            self._last == "remark"
            and self._joint in (",", "and")
            and not any(one.extra or one.degree for one in groups)
        ):
            return [Doubt(), *effects]
        if not (only_things and bare(groups)):
            return effects
        if self._joint == "else":
            return effects_of(replace(clause, verb="build"))
        if self._joint in ("then", "later") and self.stages[-1] and not self._previous:
            return ideas(groups)
        require(self._joint in ("", "then", "later"))
        return [*effects, *ideas(groups)] if not self._previous else effects

    def _with_units(self, clause: Clause) -> Clause:
        """In "get 3 rangers and raid their ore", the rangers raid. An attack on land is for the whole army."""
        last = self._previous[-1] if self._previous else None
        if clause.mood or clause.verb not in (
            "attack",
            "strike",
            "pursue",
            "raid",
            "scout",
            "defend",
            "capture",
            "take",
            "retreat",
        ):
            return clause
        if values(clause.fields, "who") or not last or self._joint not in ("and", "then"):
            return clause
        names = names_in(last) if isinstance(last, BuildOrder) else last.who if isinstance(last, TaskOrder) else ()
        if isinstance(last, BuildOrder):
            on_land = clause.verb in ("attack", "strike", "pursue") and not covers(("air", "naval", "engineer"), names)
            inherits = not (on_land or any(fixed((name,)) for name in names) or overlap(names, ("harvester", "mcv")))
        else:
            subject = (
                self._mentions.clause
                and [name for name, _ in self._mentions.clause.fields[:1]] == ["who"]
                and self._mentions.clause.verb not in ("send", "station", "have")
            )
            inherits = bool(subject) or (
                self._joint == "then" and getattr(last, "do", "") in ("gather", "raid", "attack")
            )
        if not (names and inherits):
            return clause
        return replace(clause, fields=(*clause.fields, ("who", Group(pronoun="them"))))

    # New orders

    def _give_all(self, orders: list[StandingOrder], clause: Clause, timing: Timing, text: str) -> None:
        keys = self._keys(timing, orders[0], clause.mood)
        until = keys.get("until", {}).get("comparisons", [{}])
        if (
            isinstance(orders[0], BuildOrder)
            and len(until) == 1
            and until[0].get("of") == names_in(orders[0])
            and until[0]["gauge"] == "our_count"
            and until[0]["sign"] == ">="
        ):
            orders = [order("limit", of=until[0]["of"], at_least=until[0]["value"]), *orders[1:]]
            del keys["until"]
        if self._joint == "else":
            require(self._previous and self._previous[-1].when and "until" not in keys, '"Otherwise" needs an "if".')
            keys["until"] = self._previous[-1].when
        last = self._previous[-1] if self._previous else None
        in_turn = isinstance(last, BuildOrder) and self._joint == "and" and _uses_units(orders[0], last)
        if self._joint in ("then", "later") or (in_turn and "when" not in keys):
            self._follows = self._after_previous(orders[0], timed="when" in keys)
        elif self._joint == "," and _is_rule(orders[0]):
            self._follows = {}
        if not ("when" in keys and _at_a_time(timing)) or "when" in self._follows:
            keys = self._follows | keys if "when" not in keys or "after" in self._follows else keys
        if self._merges(last, orders[0], keys, clause, text):
            orders = orders[1:]
            if not orders:
                return
        partner = int(next(iter(values(clause.fields, "partner")), 0))
        given: list[StandingOrder] = []
        for new in orders:
            company = [one for one in (*self._previous, *given) if _sets_out_with(one, changed(new, **keys), given)]
            together = {"together_with": partner or company[0].id} if partner or company else {}
            given.append(self._give(changed(new, **keys, **together), text))
        self._previous = given

    def _merges(self, last: StandingOrder | None, new: StandingOrder, keys: _Keys, clause: Clause, text: str) -> bool:
        """Whether the new order became a part of the one before it, as in "power, then build a barracks"."""
        if not last:
            return False
        timed = changed(new, **keys)
        same_time = (timed.when, timed.until, timed.after) == (last.when, last.until, last.after)
        merged: _Keys | None = None
        if timed.model_copy(update={"id": last.id, "text": last.text}) == last and not (
            isinstance(new, BuildOrder) or getattr(new, "count", 0)
        ):
            merged = {}
        elif (
            isinstance(last, LimitOrder)
            and last.at_most == 0
            and getattr(new, "do", "") == "sell"
            and last.of == names_in(new)
            and "need" in last.text
        ):
            self.orders.remove(last)  # "We don't need the radar, sell it".
            self._previous, self._next_id = [], last.id
        elif (
            self._restates and isinstance(last, LimitOrder) and isinstance(new, BuildOrder) and last.of == names_in(new)
        ):
            self.orders.remove(last)  # "We need flak trucks, build four".
            self._previous, self._next_id = [], last.id
        elif isinstance(last, BuildOrder) and isinstance(new, BuildOrder):
            if same_time or (timed.after == last.id and not (timed.when or timed.until)):
                first = values(clause.fields, "first")
                restated = self._restates and new.items[0].of == last.items[-1].of  # "We need a radar, get one".
                earlier = last.items[:-1] if restated else last.items
                merged = {"items": new.items + earlier if first else earlier + new.items}
                self._follows = {}
        elif isinstance(last, LimitOrder) and isinstance(timed, LimitOrder) and crowded(last, timed):
            merged = {"of": last.of + timed.of}
        elif isinstance(last, LimitOrder) and isinstance(new, LimitOrder) and last.of == new.of and same_time:
            bounds = new.model_dump(exclude_defaults=True, exclude={"of"})
            restated = last.at_most and new.at_most == 0  # "Two refineries is plenty, don't build more refineries".
            fits = new.at_most != 0 and not bounds.keys() & last.model_dump(exclude_defaults=True).keys()
            merged = {} if restated else bounds if fits and last.at_most != 0 else None
        elif (
            isinstance(last, TaskOrder)
            and isinstance(new, TaskOrder)
            and same_time
            and (last.do, new.do) == ("gather", "defend")
            and (last.who, last.count, last.where) == (new.who, new.count, new.where)
        ):
            merged = {"do": "defend"}
        elif (
            getattr(last, "stance", "") == "come_home"
            and getattr(new, "do", "") == "defend"
            and timed.until
            and not last.until
            and not getattr(new, "who")
            and getattr(new, "where") == "our_base"
        ):
            merged = {"until": timed.until}
        elif _is_plain_attack(new) and _goes_out(last) and same_time and self._joint in ("", ",", "and"):
            merged = {}
        elif _is_plain_attack(last) and not (last.when or last.after) and self._joint in ("and", ","):
            if _goes_out(new) and getattr(new, "do", "attack") == "attack" and "again" not in text.split():
                self.orders.remove(last)  # "Move out and attack at 7:00" is one attack.
                self._previous, self._next_id = [], last.id
        if merged is not None:
            self._previous = [self._replace(last, changed(last, **merged, text=f"{last.text}, {text}"[:300]))]
        return merged is not None

    def _after_previous(self, new: StandingOrder, timed: bool) -> _Keys:
        """What an order waits for after "then"."""
        last = (self._previous or (self._standing if self._last in ("", "remark") else []))[-1:]
        if not last or self._joint == "later":
            waits = (self.stages[0] or self._joint == "later") and not timed and not _is_rule(new)
            return {"when": self._next_phase()} if waits else {}
        (old,) = last
        if old.until:
            return {"when": old.until}
        if (
            isinstance(old, BuildOrder)
            or (isinstance(old, TaskOrder) and old.do not in _ENDLESS)
            or _is_plain_attack(old)
        ):
            return {} if old.id in self._context.ended else {"after": old.id}
        if timed:
            return {}
        if isinstance(old, LimitOrder) and old.least_share and getattr(new, "least_share", None):
            self._replace(old, changed(old, until=self._next_phase()))
            return {"when": self._next_phase()}
        if isinstance(old, LimitOrder) and (old.least_share or old.at_least):
            count = old.at_least or amount("counts", "massed")
            return {"when": {"comparisons": [{"gauge": "our_count", "of": old.of, "value": count}]}}
        require(not (_goes_out(new) and _holds_back(old)), f"Order {old.id} has no end, so nothing can come after it.")
        return {key: getattr(old, key) for key in ("when", "after") if getattr(old, key)}

    def _next_phase(self) -> _Keys:
        tick = self._context.tick
        later = next((one for one in self._context.phases if one > tick), 0)
        return {
            "comparisons": [{"gauge": "tick", "value": later or tick + amount("seconds", "later") * TICKS_A_SECOND}]
        }

    def _in_place_of_last(self, orders: list[StandingOrder], firm: bool) -> list[StandingOrder]:
        """After "no" or with "instead", an order replaces the last of its sort. After "actually", only its like."""
        if not self._standing or self._last == "change":
            return orders
        old, new = self._standing[-1], orders[0]
        same_deed = isinstance(old, TaskOrder) and isinstance(new, TaskOrder) and old.do == new.do
        producing = all(isinstance(one, BuildOrder | LimitOrder) and not _is_rule(one) for one in (old, new))
        moving = all(isinstance(one, TaskOrder) or getattr(one, "stance", "") for one in (old, new))
        alike = same_deed or (producing and overlap(names_in(old), names_in(new)))
        if old.id in self._context.ended or not (alike or (firm and (producing or moving))):
            return orders
        self._replace(old, None)
        if same_deed and len(orders) == 1 and not any(getattr(new, key) for key in ("who", "count", "share")):
            return [changed(new, **{key: getattr(old, key) for key in ("who", "count", "share")})]
        return orders

    def _give(self, new: StandingOrder, text: str) -> StandingOrder:
        given = new.model_copy(update={"id": self._next_id, "text": text[:300]})
        self.orders.append(given)
        self._next_id += 1
        return given

    def _replace(self, old: StandingOrder, new: StandingOrder | None) -> Any:
        self.orders = [kept for one in self.orders if (kept := new if one.id == old.id else one)]
        self._previous = [kept for one in self._previous if (kept := new if one.id == old.id else one)]
        return new

    # Times and conditions

    def _keys(self, timing: Timing, new: StandingOrder | None = None, mood: str = "") -> _Keys:
        """The `when`, `until` and `after` of an order."""
        when, until, keys = timing.when, timing.until, {}
        if timing.unless:
            lasts = mood in ("not", "keep") or isinstance(new, LimitOrder) or (new and _holds_back(new))
            require(not (until if lasts else when))
            when, until = (when, timing.unless) if lasts else (timing.unless.opposite(), until)
        if timing.deadline:
            require(new and _goes_out(new) and not when, "An order can begin at a time, but cannot have a deadline.")
            early = max(0, timing.deadline.value - amount("seconds", "march") * TICKS_A_SECOND)
            when = Condition((replace(timing.deadline, value=early),))
        if getattr(new, "do", "") == "power" and when and (_is_ready(when.tests[0])) and len(when.tests) == 1:
            when = None
        if timing.after:
            awaited = self._awaited(timing.after)
            ends = [Test(f"order_{outcome}", order=Reference((awaited.id,))) for outcome in ("done", "failed")]
            if _goes_out(awaited) and not timing.after.ids:
                require(not when)
                when = Condition(tuple(ends), any=True)
            else:
                keys["after"] = awaited.id
        start = self._context.tick
        if when:
            keys["when"] = {"comparisons": [self._comparison(test, start) for test in when.tests], "any": when.any}
            start = next((one["value"] for one in keys["when"]["comparisons"] if one["gauge"] == "tick"), start)
        if until:
            waits = keys.get("after") or (when and start == self._context.tick)
            require(not (waits and until.tests[0].gauge == "delay"), "A length of time must begin at a known time.")
            keys["until"] = {"comparisons": [self._comparison(test, start) for test in until.tests], "any": until.any}
        return keys

    def _comparison(self, test: Test, start: float) -> _Keys:
        require(test.gauge != "charged", "A condition cannot tell whether a support power is ready.")
        gauge, value = test.gauge, test.value
        if gauge == "delay":
            gauge, value = "tick", TICKS_A_SECOND * round((start + value) / TICKS_A_SECOND)
        elif gauge == "phase":
            gauge, value = "tick", self._context.phases[int(value)]
        base = "ally_base" if self._context.from_ally else "our_base"
        return {
            "gauge": "order_done" if gauge == "order" else gauge,
            "of": self._mentions.counted(test.of).names if test.of else (),
            "where": test.where.name.replace("my_base", base) if test.where else "",
            "order": self._awaited(test.order).id if test.order else 0,
            "sign": ">=" if test.at_least else "<",
            "value": value,
        }

    def _awaited(self, reference: Reference) -> StandingOrder:
        found = matching(reference, self.orders if reference.ids else self._standing)
        require(found and len(reference.ids) <= 1, _NO_SUCH_ORDER)
        return found[-1]

    # Changes to what stands

    def _apply(self, effect: Effect, text: str) -> None:
        match effect:
            case Doubt():
                self.doubtful = True
            case Lean():
                self.stages[-1].setdefault(effect.idea, effect.wanted)
            case Undo():
                self._undo()
            case Withdraw():
                self._withdraw(effect, text)
            case Permit():
                self._permit(effect.names)
            case Amend():
                self._amend(effect, text)
            case _:
                self._previous = [self._give(effect, text)]

    def _undo(self) -> None:
        if self._previous:
            for one in self._previous:
                self._replace(one, None)
        elif not self.acted:
            require(self._context.before is not None, "There is nothing to take back.")
            kept = [one for one in self.orders if one.by == "staff"]
            self.orders = kept + [one for one in self._context.before or () if one.by != "staff"]
            self.undone = True

    def _withdraw(self, effect: Withdraw, text: str) -> None:
        reference = effect.orders
        live = [one for one in self._standing if one.id not in self._context.ended]
        if reference and reference.latest:
            found = [one for one in live if one.text == live[-1].text]
        else:
            found = matching(reference, self.orders if reference.ids else live) if reference else self._standing
        for other in () if found else effect.otherwise:
            self._apply(other, text)
        require(
            effect.optional or effect.otherwise or not reference or len(found) >= max(1, len(reference.ids)),
            _NO_SUCH_ORDER,
        )
        waiting = [one for one in found if (one.when or one.after) and one.id not in self._context.begun]
        if effect.recalls and (not found or waiting != found):
            self._previous = [self._give(order("posture", stance="come_home"), text)]
        for old in found:
            self._replace(old, _without(old, reference.names) if reference and reference.names else None)

    def _permit(self, names: tuple[str, ...]) -> None:
        for old in list(self._standing):
            if isinstance(old, PostureOrder) and set(names) & {*old.keep_out, *old.hold_powers}:
                self._replace(old, _without(old, names))
            elif isinstance(old, LimitOrder) and not names:
                self._replace(old, None)
            elif isinstance(old, LimitOrder) and (old.at_most is not None or old.most_share is not None):
                self._replace(old, _without(old, names))
            elif isinstance(old, LimitOrder) and old.least_share == 1 and not covers(old.of, names):
                with suppress(Refused):
                    self._replace(old, changed(old, of=old.of + names))

    def _amend(self, amend: Amend, text: str) -> None:
        gapped = amend.place and self._previous and self._joint in ("and", "then") and not self._correction
        amend = replace(amend, repeats=True) if gapped else amend  # "Hold the north with 5 tanks and the south with 3".
        self.doubtful |= not (amend.plain or self._correction or gapped or (amend.sends and self._previous))
        candidates = matching(amend.order, self.orders if amend.order.ids else self._standing)
        timing = None if amend.timing is None else self._keys(amend.timing)
        if amend.excepted and candidates:
            old = candidates[-1]
            require(_is_plain_attack(old) or (isinstance(old, LimitOrder) and overlap(old.of, amend.excepted)))
            self._mentions.things = (Group(tuple(map(noun, amend.excepted))),)
            home = order("task", do="defend", who=amend.excepted, where="our_base")
            _ = self._give(home, text) if _is_plain_attack(old) else self._replace(old, _without(old, amend.excepted))
            return
        latest = [one for one in candidates if one.text == candidates[-1].text or one.id >= self._first_id]
        for old in reversed(candidates if amend.replaces and not amend.count_only else latest):
            try:
                new = amended(old, amend, timing)
            except Refused:
                continue
            if amend.repeats and crowded(old, new):
                new = changed(old, of=names_in(old) + names_in(new))
            elif amend.repeats:
                in_turn = (
                    self._joint == "then" and getattr(old, "do", "") not in _ENDLESS and isinstance(old, TaskOrder)
                )
                self._previous = [self._give(changed(new, after=old.id) if in_turn else new, text)]
                return
            self._replace(old, changed(new, text=f"{old.text}; {text}"[-300:]))
            self._mentions.recall(new)
            return
        require(amend.otherwise, "The last order has no such part to change." if candidates else _NO_SUCH_ORDER)
        for effect in amend.otherwise:
            self._apply(effect, text)


def _without(old: StandingOrder, parts: Iterable[str]) -> StandingOrder | None:
    """What is left of an order's lists, less these names, places or powers."""
    parts = tuple(parts)
    if isinstance(old, BuildOrder):
        items = [item for item in old.items if not overlap([item.of], parts)]
        return changed(old, items=items) if items else None
    if isinstance(old, LimitOrder):
        if not overlap(old.of, parts):
            return old
        rest = besides(old.of, (*parts, *("harvester", "mcv") * ("vehicle" in old.of)))
        return changed(old, of=rest) if rest else None
    if isinstance(old, PostureOrder):
        lists = {key: [one for one in getattr(old, key) if one not in parts] for key in ("keep_out", "hold_powers")}
        lists["first"] = [one for one in old.first if not overlap([one], parts)]
        return changed(old, **lists) if any(lists.values()) or old.stance or old.odds is not None else None
    return None


def _is_plain_attack(order: StandingOrder) -> bool:
    return isinstance(order, PostureOrder) and order.stance == "attack"


def _goes_out(order: StandingOrder) -> bool:
    return getattr(order, "stance", getattr(order, "do", "")) in ("attack", "press", "raid")


def _holds_back(order: StandingOrder) -> bool:
    return getattr(order, "stance", getattr(order, "do", "")) in ("hold", "come_home", *_ENDLESS)


def _is_rule(order: StandingOrder) -> bool:
    """Whether it forbids or caps something, or says how to fight, and so has no reason to wait."""
    if isinstance(order, LimitOrder):
        return not (order.at_least or order.least_share)
    return isinstance(order, PostureOrder) and not order.stance


def _uses_units(new: StandingOrder, built: BuildOrder) -> bool:
    """Whether "build these and do that" means one after the other."""
    units = not any(fixed((item.of,)) or overlap([item.of], ("harvester", "mcv")) for item in built.items)
    return units and (_goes_out(new) or (isinstance(new, TaskOrder) and overlap(new.who, names_in(built))))


def _at_a_time(timing: Timing) -> bool:
    return bool(timing.when) and all(test.gauge in ("tick", "phase") for test in timing.when.tests if timing.when)


def _is_ready(test: Test) -> bool:
    """ "When the nuke is ready", "as soon as it is charged"."""
    return test.gauge == "charged" or (test.gauge == "order_done" and test.order == Reference())


def _sets_out_with(one: StandingOrder, new: StandingOrder, same_clause: list[StandingOrder]) -> bool:
    """The tasks of one clause, and attacks in one sentence, are parts of one order."""
    if not (isinstance(one, TaskOrder) and isinstance(new, TaskOrder) and one.do == new.do):
        return False
    if new.do != "attack" and (
        one not in same_clause or new.do in ("expand", "fortify", "sell", "power", "scout", "capture")
    ):
        return False
    return (one.when, one.after) == (new.when, new.after) and not awaited_by(new) & {one.id}
