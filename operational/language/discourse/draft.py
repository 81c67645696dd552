"""Applies the steps of one line, in turn, to the orders that stand."""

import re
from dataclasses import replace

from operational.doctrine.names import overlap
from operational.doctrine.orders import BaseOrder, BuildOrder, LimitOrder, StandingOrder, TaskOrder
from operational.language.discourse.context import Context
from operational.language.discourse.edits import Edits
from operational.language.discourse.ellipsis import as_amendment, builds_an_army, with_counted_units, with_units
from operational.language.discourse.mentions import Mentions
from operational.language.discourse.merging import Pair, merged
from operational.language.discourse.orders import Orders
from operational.language.discourse.schedule import Keys, Schedule
from operational.language.discourse.traits import (
    deed,
    goes_out,
    holds_back,
    is_plain_attack,
    is_rule,
    names_in,
    sets_targets,
)
from operational.language.phrases.fields import Fields, Unclear, require, values
from operational.language.phrases.groups import Group
from operational.language.phrases.steps import Clause, Lead, Prior, Remark, Span
from operational.language.phrases.timing import AT_ONCE, Timing
from operational.language.phrases.words import Sentence
from operational.language.verbs.dispatch import effects_of, sets_odds
from operational.language.verbs.effects import Amend, Doubt, Effect, Lean, Withdraw, changed, order
from operational.language.verbs.verbless import bare, ideas

_EXCEPTION = re.compile(r"\b(?:every\w+|anything|all) but (?!dont|do|not|keep|stay|leave|avoid|never|no)")
"""Here "but" makes an exception, and does not begin a new clause."""
_THEM = re.compile(r"\b(?:them|em|him)\b", re.IGNORECASE)
_WITH_A_PARTY = ("raid", "scout", "guard")


class Draft:
    """`add` raises `Refused` at the first step that cannot be applied, and the draft is then of no use."""

    def __init__(self, line: str, context: Context) -> None:
        self.orders, self._mentions = Orders(context), Mentions(context.from_ally)
        self._schedule = Schedule(context, self.orders, self._mentions)
        self.edits = Edits(self.orders, self._schedule, self._mentions)
        self.remarks: list[str] = []
        self.acted = False
        self._line, self._sentence = line, Sentence(())
        self._joint = self._correction = ""
        self._step_before: Remark | Clause | None = None
        self._lead: Lead | None = None
        """The time or condition that the present clause hangs on."""
        self._turn: Keys = {}
        """What the clauses since the last "then" wait for."""
        if self.orders.latest:
            self._mentions.recall(self.orders.latest)

    def add(self, sentence: Sentence, fields: Fields) -> None:
        self._sentence, self._joint, self._lead, self._turn = sentence, "", None, {}
        self.edits.doubtful |= bool(values(fields, "doubt")) or (sentence.question and not values(fields, "request"))
        require("but" not in values(fields, "joint") or not _EXCEPTION.search(sentence.text))
        first = bool(values(fields, "sequence")) and "then" not in values(fields, "joint")
        unused: Lead | None = None
        prior: Prior | None = None
        for name, step in fields:
            match step:
                case Lead():
                    self._mentions.note(step.timing)
                    self._lead = unused = replace(step, timing=step.timing + unused.timing) if unused else step
                case Remark():
                    require(not unused)
                    self._remark(step)
                case Prior():
                    prior = step
                case Clause():
                    aims = first and step.verb == "strike"  # "First kill the harvesters".
                    self._in_turn(replace(step, fields=(*step.fields, *[("first", "yes")] * aims)), prior or step.prior)
                    unused, prior, first, self._correction = None, None, False, ""
                case _ if name == "correction":
                    self._correction = "firm" if step is True else step
                case _ if name in ("joint", "comma") and not unused:
                    self._join(step if name == "joint" else ",")
        if unused:
            self._wait(unused)

    def _join(self, joint: str) -> None:
        self._joint = joint
        if joint in ("but", "else", "so"):
            self._lead, self._turn = None, {}

    def _words(self, span: Span) -> str:
        """As the user wrote them."""
        words = [word for offset, word in self._sentence.offsets() if span[0] <= offset < span[1] and word.text != ","]
        return self._line[max(0, words[0].start - len("the ") * words[0].definite) : words[-1].end].strip()

    def _remark(self, remark: Remark) -> None:
        self.remarks.append(self._words(remark.span))
        self._mentions.hear(remark)
        self._step_before = remark

    def _wait(self, lead: Lead) -> None:
        """ "Wait until 5:00", with nothing after it, puts off the last order, or else keeps the army at home."""
        latest, text, keys = self.orders.latest, self._words(lead.span), self._schedule.keys(lead.timing)
        if latest and latest.when and lead.timing.when and lead.timing.when.tests[0].gauge == "delay":
            self.edits.apply(Amend(delay=lead.timing.when.tests[0].value), text)
        elif latest and goes_out(latest) and (latest.when or self.orders.is_new(latest)):
            self.orders.replace(latest, changed(latest, **keys), text)
        else:
            require("when" in keys and not self.orders.previous)
            self.edits.apply(order("posture", stance="come_home", until=keys["when"]), text)
        self.acted = True

    def _in_turn(self, clause: Clause, prior: Prior | None) -> None:
        if not prior:
            return self._clause(clause)
        earlier, later = (prior.clause, clause) if prior.comes_first else (clause, prior.clause)
        self._clause(earlier)
        self._joint = "then"
        return self._clause(later)

    def _clause(self, said: Clause) -> None:
        if self._lead and not (said.timing.when or said.timing.after or said.timing.not_before):
            said = replace(said, timing=said.timing + self._lead.timing, span=(self._lead.span[0], said.span[1]))
        if self._joint == "or":  # "Don't attack or expand".
            denied = isinstance(self._step_before, Clause) and self._step_before.mood == "not"
            if not denied or said.mood or said.timing != AT_ONCE:
                raise Unclear('With "or", it is not clear which order is meant.')
            said = replace(said, mood="not")
        if self._adds_nothing(said):
            return
        clause, effects = self._meaning(said)
        timing, text = AT_ONCE if sets_odds(clause) else clause.timing, self._words(said.span)
        orders: list[StandingOrder] = [one for one in effects if isinstance(one, BaseOrder)]
        changes = [one for one in effects if not isinstance(one, BaseOrder)]
        if timing != AT_ONCE:
            harmless = all(isinstance(one, Doubt) or (isinstance(one, Withdraw) and one.optional) for one in changes)
            require(orders and harmless, "Only a new order can wait for a time or a condition.")
            changes = [one for one in changes if isinstance(one, Doubt) or not timing.when]
        if self._joint in ("then", "later") and any(isinstance(one, Lean) for one in changes):
            self.edits.next_stage(even_if_empty=self._joint == "later")
        for change in changes:
            self.edits.apply(self._placed(change), text)
        self.edits.doubtful |= any(map(is_plain_attack, orders)) and self._points_at_remark(text)
        if orders:
            restates = any(group.pronoun and not group.extra for group in values(said.fields, "what"))
            self._give(self._in_place_of_latest(orders, clause), clause, timing, text, restates)
        if any(group.army == "rest" for group in values(clause.fields, "who")):
            self._keep_home_guards()
        self.acted, self._step_before = True, clause

    def _points_at_remark(self, text: str) -> bool:
        """In "their tanks are at the bridge, kill them", an attack on the enemy base may not be what is meant."""
        their_base = self._mentions.place and self._mentions.place.name == "enemy_base"
        return isinstance(self._step_before, Remark) and not their_base and bool(_THEM.search(text))

    def _keep_home_guards(self) -> None:
        """ "The rest" leaves out units that an earlier line keeps at home, so their order is given again."""
        for old in self.orders.own:
            guards = isinstance(old, TaskOrder) and old.who and not old.count and old.where == "our_base"
            if guards and self.orders.is_live(old) and not self.orders.is_new(old):
                self.orders.give(old, old.text)

    def _adds_nothing(self, clause: Clause) -> bool:
        """ "Build five tanks, go!"; "go home and stay there"."""
        stays = clause.verb == "stay_there" and isinstance(self._step_before, Clause) and not self._step_before.mood
        urges = stays or (clause.verb == "urge" and self._joint in ("", ",", "and"))
        return urges and bool(self.orders.previous) and not clause.fields and clause.timing == AT_ONCE

    def _meaning(self, said: Clause) -> tuple[Clause, list[Effect]]:
        latest, corrects = self.orders.latest, bool(said.instead or self._correction)
        if latest and self.orders.is_live(latest) and (amend := as_amendment(said, latest, corrects, not self.acted)):
            return said, [amend]
        if self.orders.previous:
            before = self._step_before if isinstance(self._step_before, Clause) else None
            said = with_units(said, before, self.orders.previous[-1], self._joint)
        clause = self._mentions.bind(with_counted_units(said) if self._lead else said)
        effects = self._listed(clause) if clause.verb == "listed" else effects_of(clause)
        if clause.timing != AT_ONCE and isinstance(effects[0], Amend) and effects[0].otherwise:
            return clause, list(effects[0].otherwise)  # "When we have 5,000 credits, add a war factory".
        return clause, effects

    def _listed(self, clause: Clause) -> list[Effect]:
        """With no verb, what stands before a clause tells what it is."""
        groups, previous = tuple(values(clause.fields, "what")), self.orders.previous
        only_things = len(groups) == len(clause.fields) and clause.timing == AT_ONCE
        next_target = self._joint == "then" and previous and sets_targets(previous[-1])
        if only_things and next_target and all(group.plain for group in groups):  # "Artillery first, then tanks".
            return [Amend(group=Group(tuple(noun for group in groups for noun in group.nouns)), added=True)]
        no_party = previous and deed(previous[-1]) in _WITH_A_PARTY and not getattr(previous[-1], "who", True)
        if (
            only_things
            and no_party
            and self._joint == ","
            and len(groups) == 1
            and groups[0].troops
            and groups[0].count
        ):
            return [Amend(group=groups[0])]  # "Raid their ore, three rangers".
        effects = effects_of(clause)
        if isinstance(self._step_before, Remark) and self._joint in (",", "and"):  # "They have 5 tanks, 3 artillery".
            return [*[Doubt()] * (not any(group.extra or group.degree for group in groups)), *effects]
        if not (only_things and bare(groups)):
            return effects
        if self._joint == "else":
            return effects_of(replace(clause, verb="build"))
        require(self._joint in ("", "then", "later"))
        if previous:
            return effects
        return ideas(groups) if self._joint and self.edits.stages[-1] else [*effects, *ideas(groups)]

    def _placed(self, change: Effect) -> Effect:
        """A fragment amends plainly after a correction. After a task and "and", it is another such task."""
        if not isinstance(change, Amend) or self._correction:
            return replace(change, plain=True) if isinstance(change, Amend) else change
        if change.place and self.orders.previous and self._joint in ("and", "then"):
            return replace(change, plain=True, repeats=True, in_turn=self._joint == "then")
        return replace(change, plain=change.plain or (change.sends and bool(self.orders.previous)))

    def _in_place_of_latest(self, orders: list[StandingOrder], clause: Clause) -> list[StandingOrder]:
        """After "no" or with "instead", an order replaces the latest of its sort. After "actually", only its like."""
        old, new = self.orders.latest, orders[0]
        if not (old and self.orders.is_live(old) and (clause.instead or self._correction)) or self.edits.withdrew:
            return orders
        same_task = isinstance(new, TaskOrder) and isinstance(old, TaskOrder) and old.do == new.do
        producing = all(isinstance(one, BuildOrder | LimitOrder) and not is_rule(one) for one in (old, new))
        moving = not any(isinstance(one, BuildOrder | LimitOrder) or is_rule(one) for one in (old, new))
        firm = clause.instead or self._correction == "firm"
        if same_task or (producing and overlap(names_in(old), names_in(new))) or (firm and (producing or moving)):
            self.orders.replace(old, None)
        party = ("who", "count", "share")
        if same_task and len(orders) == 1 and not any(getattr(new, key) for key in party):
            return [changed(new, **{key: getattr(old, key) for key in party})]
        return orders

    def _give(self, orders: list[StandingOrder], clause: Clause, timing: Timing, text: str, restates: bool) -> None:
        last = self.orders.previous[-1] if self.orders.previous else None
        jumps = clause.has("first") and isinstance(orders[0], TaskOrder)
        require(not (jumps and last and not holds_back(last)), 'Say the orders in turn, with "then".')
        own = self._schedule.keys(timing, orders[0], clause.mood)
        if self._joint == "else":
            require(last and last.when and "until" not in own, '"Otherwise" needs an "if".')
            own["until"] = last and last.when
        if self._joint in ("then", "later") or (self._joint == "," and is_rule(orders[0])):
            self._turn = {}
        orders = [_as_a_goal(changed(one, **own, text=text[:300])) for one in orders]
        asked = values(self._step_before.fields, "what") if isinstance(self._step_before, Clause) else []
        vague = bool(asked) and not any(group.measured for group in asked) and not (last and is_rule(last))
        pair = last and Pair(last, self._timed(orders[0]), self._joint, clause.has("first"), restates, vague)
        if last and pair and (one_order := merged(pair)):
            self.orders.replace(last, one_order, text)
            orders = orders[1:]
        elif self._joint in ("then", "later") or (last and self._joint == "and" and _uses(orders[0], last)):
            self._turn = self._after(orders[0])
        given: list[StandingOrder] = []
        for new in map(self._timed, orders):
            company = [one for one in (*self.orders.previous, *given) if _set_out_together(one, new, one in given)]
            partner = clause.partner or (company[0].id if company else 0)
            given.append(self.orders.give(changed(new, together_with=partner) if partner else new, text))
        self.orders.previous = given or self.orders.previous

    def _after(self, new: StandingOrder) -> Keys:
        """What an order waits for after "then": the order before it, or after a style of play, the next phase."""
        follows_an_order = self._joint != "later" and (self.orders.previous or not self.acted)
        if follows_an_order and (old := self.orders.previous[-1] if self.orders.previous else self.orders.latest):
            return self._schedule.after(old, new)
        waits = (self.edits.stages[0] or self._joint == "later") and not is_rule(new)
        return {"when": self._schedule.next_phase()} if waits else {}

    def _timed(self, new: StandingOrder) -> StandingOrder:
        """A time of its own takes the place of its turn. A condition of its own is added to waiting for an order."""
        if not new.when:
            return changed(new, **self._turn | ({"after": new.after} if new.after else {}))
        after = self._turn.get("after", 0)
        said = any(one.gauge == "tick" or one.order == after for one in new.when.comparisons)
        return changed(new, after=after) if after and not (said or new.after) else new


def _as_a_goal(new: StandingOrder) -> StandingOrder:
    """ "Build refineries until we have four" asks for four, and not for some."""
    goal = new.until.comparisons if new.until and isinstance(new, BuildOrder) else ()
    if [(one.gauge, one.of, one.sign) for one in goal] != [("our_count", names_in(new), ">=")]:
        return new
    return order("limit", of=goal[0].of, at_least=goal[0].value, when=new.when, after=new.after)


def _uses(new: StandingOrder, last: StandingOrder) -> bool:
    """Whether "build these and do that" means one after the other."""
    needs_them = goes_out(new) or (isinstance(new, TaskOrder) and overlap(new.who, names_in(last)))
    return builds_an_army(last) and needs_them and new.when in (None, last.when)


def _set_out_together(one: StandingOrder, new: StandingOrder, same_clause: bool) -> bool:
    """The tasks of one clause, and attacks in one sentence, are parts of one order."""
    if not (isinstance(one, TaskOrder) and deed(one) == deed(new) and isinstance(new, TaskOrder)):
        return False
    parts = new.do == "attack" or (same_clause and new.do in ("raid", "defend", "guard", "gather"))
    return parts and (one.when, one.after) == (new.when, new.after)
