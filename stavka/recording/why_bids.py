"""Explains, from a recording, why a mission did or did not get the units that it bid for."""

import math
from collections.abc import Iterator

from pydantic import BaseModel, ValidationError

from groundwork.problems import InputError, choose
from stavka.recording.frames import Moment
from stavka.recording.reader import Recording
from strategic.army.bid_log import Bid, Takeover
from strategic.army.roster import Claim
from strategic.trees.cause import spoken_path

_RECENT_TICKS = 300
"""An older bid is left out of the overview, because its mission has stopped asking."""
_STANDING_TREES = ("base", "army", "orders")


class _Recorded(BaseModel):
    missions: list[str] = []
    bids: list[Bid] = []
    takeovers: list[Takeover] = []


class BidExplainer:
    def __init__(self, recording: Recording, moment: Moment) -> None:
        try:
            self._recorded = _Recorded.model_validate(moment.outlook)
        except ValidationError:
            raise InputError(f"{recording.path.name} is damaged: the bids at this tick cannot be read.") from None
        self._tick, self._in_play = moment.tick, [squad["mission"] for squad in moment.squads]
        plan = recording.in_force("plans", moment.tick)
        self._open = [name for name in (plan["shapes"] if plan else ()) if name not in _STANDING_TREES]

    def mission_named(self, name: str) -> str:
        return choose("mission", name, list(dict.fromkeys((*self._recorded.missions, *self._open, *self._in_play))))

    def overview(self) -> Iterator[str]:
        """A line for each mission that has lately got fewer units than it asked for, or has no squad at all."""
        for bid in self._recorded.bids:
            mission, recent = self._bidder(bid), self._tick - bid.tick <= _RECENT_TICKS
            wanting = bid.most is not None or mission not in self._in_play
            if mission in self._open and recent and wanting and bid.fell_short and bid.worth > Claim.RESERVE:
                yield f"Units: {mission} {_outcome(bid)}: {'; '.join(_reasons(bid))}."

    def of_mission(self, mission: str) -> Iterator[str]:
        if not self._recorded.missions:
            yield "This recording was made before bids were recorded."
            return
        if mission not in self._open:
            yield "It is switched off: the doctrine does not call for it."
        bids = sorted((bid for bid in self._recorded.bids if self._bidder(bid) == mission), key=lambda bid: -bid.tick)
        for bid in bids:
            yield f"At tick {bid.tick:,}, at {spoken_path(bid.node)}, it {_outcome(bid)}."
            yield from (f"  - {reason}" for reason in (_reasons(bid) if bid.fell_short else ()))
        if not bids and mission in self._open and mission not in self._in_play:
            yield "It has made no bid. Its conditions in the army's tree have not held, or an order has stopped it."
        for one in self._recorded.takeovers:
            if one.loser == mission:
                how = f"outbid its hold of {_claim(one.hold)} with {_claim(one.worth)}"
                how = "was handed them" if math.isinf(one.worth) else how
                yield f"It last lost units at tick {one.tick:,}: {one.units} went to {one.winner}, which {how}."

    def _bidder(self, bid: Bid) -> str:
        """A search that led to no bid belongs to the mission after which its branch is named."""
        if not bid.mission and bid.node.startswith("orders/"):
            return "task"
        return bid.mission or next((name for name in bid.node.split("/")[1:] if name in self._recorded.missions), "")


def _claim(worth: float) -> str:
    if Claim.ORDERED < worth < math.inf:
        return f"ORDERED + {worth - Claim.ORDERED:g}"
    return f"{Claim(int(worth)).name} ({worth:g})" if worth in tuple(Claim) else f"{worth:g}"


def _outcome(bid: Bid) -> str:
    what = " or ".join(bid.roles) or "units"
    if not bid.mission:
        return f"looked for {what} at {_claim(bid.worth)}, and found none free"
    if bid.most is not None and bid.most <= 0:
        return f"needed no more {what}"
    if math.isinf(bid.worth):
        return f"was handed {bid.won} of another squad's units"
    amount = "" if bid.most is None else f"{bid.most} "
    return f"bid {_claim(bid.worth)} for {amount}{what}, and won {bid.won or 'none'}"


def _reasons(bid: Bid) -> list[str]:
    reasons = []
    if 0 < bid.available < bid.least:
        reasons.append(f"only {bid.available} could be had, and it takes no fewer than {bid.least}")
    for holder in bid.holders:
        if holder.order:
            reasons.append(f"order {holder.order} has {holder.units}, and it takes precedence")
            continue
        enough = next((f"a bid of {_claim(claim)}" for claim in Claim if claim > holder.hold), "no bid")
        margin = "equals the bid" if holder.hold == bid.worth else f"is {holder.hold - bid.worth:g} above the bid"
        reasons.append(
            f"{holder.mission} has {holder.units}, and its hold of {_claim(holder.hold)} {margin}, "
            f"so {enough} would break up its squad"
        )
    if bid.already_its_own:
        reasons.append(f"it already has {bid.already_its_own}")
    if bid.left_out:
        reasons.append(f"it left out {bid.left_out} that it could have had")
    elif bid.roles and not bid.holders:
        reasons.append(f"we have no {'other ' * bool(bid.available or bid.already_its_own)}such unit")
    return reasons or ["it named no more units" if bid.available else "it named no units"]
