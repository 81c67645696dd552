"""Explains the decisions in a recording, from the doctrine down. It reports recorded causes, and recomputes nothing."""

from collections.abc import Iterator

from groundwork.problems import InputError
from groundwork.wording import with_article
from operational.doctrine.wording import clock
from stavka.recording.frames import Moment, SentCommand
from stavka.recording.origins import doctrine_behind, events_behind, squad_change_of
from stavka.recording.reader import Recording
from stavka.recording.schema import (
    ARMY,
    BASE,
    ORDERS,
    CauseNote,
    Change,
    FightNote,
    ReadingNote,
    ScoreNote,
    SquadState,
    WantNote,
)
from stavka.recording.why_bids import BidExplainer
from stavka.recording.why_force_plan import explain_force_plan
from strategic.trees.cause import figure, spoken, spoken_path

_LISTED_UNITS = 6
_SOURCES = {"seed": "the default", "file": "which the match was given", "llm": "set by a language model"}
_NO_CAUSES = "This recording was made before causes were recorded, so it has only the command."


def why(recording: Recording, tick: int, unit: int | None = None, mission: str | None = None) -> str:
    """Explain one unit or building, or one mission, or else the army, production and every command at this tick."""
    if recording.ticks and not 0 <= tick <= recording.ticks[-1]:
        raise InputError(f"{recording.path.name} runs from tick 0 to tick {recording.ticks[-1]:,}, not to {tick:,}.")
    if unit is not None and mission is not None:
        raise InputError("Ask about a unit or about a mission, not both.")
    explainer = _Explainer(recording, recording.moment(tick))
    if unit is not None:
        lines = explainer.of_unit(unit)
    else:
        lines = explainer.everything() if mission is None else explainer.of_mission(mission)
    return "\n".join([*explainer.doctrine(), *lines])


def _when(tick: int) -> str:
    return f"tick {tick:,} ({clock(tick)})"


def _words(name: object) -> str:
    return str(name).replace("_", " ")


def _since(change: Change) -> str:
    if change["trigger"] == "start":
        return "It has stood since the start."
    reason = "a regular review" if change["trigger"] == "timer" else _words(change["trigger"]).replace(",", ", ")
    return f"It last changed at {_when(change['tick'])}. The reason: {reason}."


def _want(want: WantNote) -> str:
    amounts = {None: f"another {want['what']}", 0: f"to be able to build {with_article(want['what'])}"}
    return f"{want['asker']} wants {amounts.get(want['count'], str(want['count']) + ' of ' + want['what'])}"


def _production(want: WantNote) -> str:
    return f"Production: {_want(want)}: {want['state']}{want['reason'] and ', as '}{want['reason']}."


def _terms(scores: ScoreNote | None, unit: int) -> tuple[int, str] | None:
    """The unit's row, and its score with the terms that were not neutral, the strongest first."""
    if not scores or unit not in scores["units"]:
        return None
    row = scores["units"].index(unit)
    terms = [(name, term) for name, term in zip(scores["names"], scores["terms"][row], strict=False) if term != 1]
    listed = ", ".join(f"{_words(name)} x{figure(term)}" for name, term in terms)
    return row, f"{figure(scores['scores'][row])}" + (f" ({listed})" if listed else "")


class _Explainer:
    def __init__(self, recording: Recording, moment: Moment) -> None:
        self.recording, self.moment = recording, moment

    def doctrine(self) -> Iterator[str]:
        tick = self.moment.tick
        yield f"At {_when(tick)}:"
        if (directive := self.recording.in_force("directives", tick)) and directive["text"]:
            yield f'The directive is "{directive["text"]}".'
        if change := doctrine_behind(self.recording, tick):
            source = _SOURCES.get(change["source"], "set by the staff")
            yield f'The doctrine is "{change["doctrine"].get("name")}", {source}. {_since(change)}'
            for event in events_behind(self.recording, change):
                said = f': "{event.get("subject")}"' if event["kind"] == "directive_changed" else ""
                yield f"  At {_when(event['tick'])}: {event['text']}{said}."
            yield from (f"  {note}" for note in change["notes"])
            for order in change["doctrine"].get("orders") or ():
                yield f'  Order {order.get("id")}, by the {order.get("by")}: "{order.get("text")}"'
            yield from self._overrides()

    def _overrides(self) -> Iterator[str]:
        """Where the doctrine in effect differs from the one that was given."""
        plan = self.recording.in_force("plans", self.moment.tick) or {}
        for field, value in plan.get("bent", {}).items():
            orders = " and ".join(f"order {number}" for number in plan.get("bent_by", {}).get(field, ()))
            yield f"  Because of {orders or 'the orders'}, the {field} in effect is {figure(value)}."

    def everything(self) -> Iterator[str]:
        yield from explain_force_plan(self.recording, self.moment)
        if waits := [reading for node, reading in self._conditions(ARMY) if "/send forward/" in node]:
            yield "When the army's tree last looked at sending the reserve forward:"
            yield from dict.fromkeys(f"  - {spoken(*reading)}" for reading in waits)
        yield from map(self._squad, self.moment.squads)
        yield from BidExplainer(self.recording, self.moment).overview()
        yield from (_production(want) for want in self.moment.outlook.get("wants", []) if want["state"] != "met")
        commands = self.recording.commands(self.moment.tick)
        yield f"{len(commands) or 'No'} command{'s' * (len(commands) != 1)} went out at this tick."
        for commanded in commands:
            yield from self._command(commanded, None)

    def of_mission(self, name: str) -> Iterator[str]:
        bids = BidExplainer(self.recording, self.moment)
        mission = bids.mission_named(name)
        squads = [squad for squad in self.moment.squads if squad["mission"] == mission]
        if not squads:
            yield f"The mission {mission} has no squad."
        for squad in squads:
            yield self._squad(squad)
            if squad["members"]:
                yield f"  Its units, for --unit: {', '.join(map(str, squad['members']))}."
        yield from bids.of_mission(mission)
        for want in self.moment.outlook.get("wants", []):
            if mission in (want["asker"], *want.get("node", "").split("/")[1:]):
                yield _production(want)

    def _squad(self, squad: SquadState) -> str:
        number = squad["number"]
        return f"Squad {squad['mission']} {number}, of {len(squad['members'])}: {self._doing(number)}."

    def of_unit(self, unit: int) -> Iterator[str]:
        moment, recording = self.moment, self.recording
        squad = next((squad for squad in moment.squads if unit in squad["members"]), None)
        if not squad and not any(unit in moment.actors[side].ids for side in ("units", "buildings")):
            ours = moment.actors["units"].ids
            some = f" Our units then include {', '.join(map(str, ours[:20]))}." if ours else ""
            raise InputError(f"Nothing of ours has the id {unit} at tick {moment.tick:,}.{some}")
        if squad:
            number = squad["number"]
            yield f"The {self._name(unit)} is in squad {squad['mission']} {number}: {self._doing(number)}."
            if posting := squad_change_of(recording, number, moment.tick):
                yield f"The squad was {posting['event']} at {_when(posting['cause']['tick'])},"
                yield from self._cause(posting["cause"])
        else:
            yield f"The {self._name(unit)} is in no squad."
        last = recording.last_command(unit, moment.tick)
        yield from self._command(last, unit) if last else ["It has had no command."]
        fight = next((fight for fight in moment.fights if unit in fight["units"]), None)
        if fight and not (last and last.tick == moment.tick):
            yield "No command went to it at this tick. The scorer's choice was:"
            yield from self._choice(fight, unit)

    def _name(self, actor: int, moment: Moment | None = None) -> str:
        header = self.recording.header
        for actors in (moment or self.moment).actors.values():
            if actor in actors.ids:
                kind = int(actors.kind[actors.ids.index(actor)])
                return f"{self.recording.titles[kind]} ({header['hello'].catalogue[kind].name}) {actor}"
        return f"actor {actor}"

    def _doing(self, owner: int) -> str:
        return self.recording.doing(owner, self.moment.tick) or "nothing to do"

    def _conditions(self, owner: int) -> Iterator[tuple[str, ReadingNote]]:
        """The conditions that the tree's last run reached, each with its node's id."""
        run, read = self.recording.last_run(owner, self.moment.tick), self.moment.readings.get(owner)
        if run and read:
            nodes = zip(self.recording.shapes[run["shape"]], run["statuses"], strict=True)
            asked = [(node, status) for node, status in nodes if node["type"] == "condition"]
            for (node, status), value, threshold in zip(asked, read["values"], read["thresholds"], strict=False):
                label, sign, _ = node["name"].partition(f" {node.get('sign')} ")
                if status != "I":
                    label, sign = (label, sign.strip()) if sign else (label.removeprefix("not "), "is")
                    yield node["id"], (label, value, sign, threshold, status == "S", node.get("source", ""))

    def _command(self, commanded: SentCommand, unit: int | None) -> Iterator[str]:
        order, then = commanded.order, self.recording.moment(commanded.tick)
        units = order.get("actor_ids") or []
        listed = ", ".join(map(str, units[:_LISTED_UNITS])) + ", ..." * (len(units) > _LISTED_UNITS)
        heading = f"Its last command, at {_when(commanded.tick)}" if unit else f"To {listed}" if units else "Command"
        yield f"{heading}: {self._order(commanded, then)},"
        if not commanded.causes:
            yield f"  {_NO_CAUSES}"
        causes = [commanded.cause_for(unit)] if unit else [*{id(cause): cause for cause in commanded.causes}.values()]
        for cause in filter(None, causes):
            yield from self._cause(cause)
            fight = next((one for one in then.fights if one["squad"] == cause["owner"]), None)
            if cause.get("scored") and fight:
                yield from self._choice(fight, unit or next(one for one in units if one in fight["units"]), then)

    def _order(self, commanded: SentCommand, then: Moment) -> str:
        order, target = commanded.order, commanded.target
        parts = [_words(order.get("type")), order.get("item"), order.get("power_key"), order.get("stance")]
        parts += [
            target and f"the {self._name(target, then)}",
            order.get("x") is not None and f"at {order['x']}, {order.get('y')}",
        ]
        return " ".join(str(part) for part in parts if part)

    def _cause(self, cause: CauseNote) -> Iterator[str]:
        whose = {BASE: "the base's", ARMY: "the army's", ORDERS: "the orders'"}.get(
            cause["owner"], f"squad {cause['owner']}'s"
        )
        subject = f", for {cause['subject']}" if "subject" in cause else ""
        yield f"  by {whose} tree, at {spoken_path(cause['node'])}{subject}"
        yield from dict.fromkeys(f"  - {spoken(*reading)}" for reading in cause["readings"])
        if want := cause.get("want"):
            yield f"  - {_want(want)}{want['reason'] and ', and '}{want['reason']}"

    def _choice(self, fight: FightNote, unit: int, then: Moment | None = None) -> Iterator[str]:
        row = fight["units"].index(unit)
        scores = {name: by_unit[row] for name, by_unit in fight["manoeuvres"].items() if by_unit[row]}
        ranked = [f"{_words(name)} {figure(scores[name])}" for name in sorted(scores, key=lambda name: -scores[name])]
        yield f"  - of the manoeuvres that applied to {unit}, the first won: {', '.join(ranked) or 'none'}"
        if tile := _terms(fight.get("tile_scores"), unit):
            yield f"  - its best tile scored {tile[1]}, and its own {figure(fight['own_tiles'][tile[0]])}"
        else:
            yield "  - that manoeuvre takes no step, so no tile was scored"
        if target := fight["targets"][row]:
            scored = _terms(fight.get("target_scores"), unit)
            yield f"  - its target is the {self._name(target, then)}" + (f", scoring {scored[1]}" if scored else "")
        act = fight["acts"][row]
        where = f" at {fight['x'][row]}, {fight['y'][row]}" if act in ("move", "follow", "shell") else ""
        yield f"  - so: {act}{where}" + ", to finish the move that it had begun" * (unit in fight["striding"])
