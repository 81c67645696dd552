"""The nodes that run other nodes: by priority, in sequence, or side by side."""

from collections.abc import Iterable, Iterator

from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Composite, Parallel, Selector, Sequence

from strategic.trees.cause import NEVER
from strategic.trees.leaves import Action, Condition, Node


class _Composite(Node, Composite):
    def reset(self) -> None:
        for child in self.children:
            if child.status is not Status.INVALID:
                child.reset()
        self.status, self.current_child = Status.INVALID, None


class _InTurn(_Composite):
    goes_on_after: Status

    def run_directly(self) -> None:
        status = goes_on_after = self.goes_on_after
        for child in self.children:
            if status is goes_on_after:
                self.current_child = child
                child.run_directly()
                status = child.status
            elif child.status is not Status.INVALID:
                child.reset()
        self.status = status


class _FirstOf(_InTurn, Selector):
    goes_on_after = Status.FAILURE

    def initialise(self) -> None:
        """Forget the last choice, so that `Selector` clears the old statuses of the branches that it does not reach."""
        self.current_child = None


class _AllOf(_InTurn, Sequence):
    goes_on_after = Status.SUCCESS


def first_of(name: str, *branches: Behaviour | None) -> Behaviour:
    """The first branch that applies, in order of priority. None is a branch that a gate left out."""
    return _FirstOf(name, memory=False, children=[branch for branch in branches if branch])


def all_of(name: str, *steps: Behaviour | None) -> Behaviour:
    """Each in turn, until one fails or keeps running. None is a step that does not apply."""
    return _AllOf(name, memory=False, children=[step for step in steps if step])


def when(*steps: Behaviour | None) -> Behaviour:
    """Conditions, then what to do while they all hold. It takes the name of that."""
    return all_of([step for step in steps if step][-1].name, *steps)


class SideBySide(_Composite, Parallel):
    """Runs every branch, and is running if any acted. One that fails or raises an exception does not stop the rest."""

    status_after_acting = Status.RUNNING

    def __init__(self, name: str, branches: Iterable[Behaviour | None]) -> None:
        super().__init__(name, ParallelPolicy.SuccessOnAll(synchronise=False), [one for one in branches if one])
        self._acted = False

    def tick(self) -> Iterator[Behaviour]:
        if self.status is not Status.RUNNING:
            self.initialise()
        yield from self._run(directly=False)
        status = self.status_after_acting if self._acted else Status.FAILURE
        if status is Status.RUNNING:
            self.status = status
        else:
            self.stop(status)
        yield self

    def run_directly(self) -> None:
        for _ in self._run(directly=True):
            pass
        self.status = self.status_after_acting if self._acted else Status.FAILURE

    def tip(self) -> Behaviour | None:
        """The tip of the first branch that is running, or else of the first that succeeded, or else that failed."""
        if self.status is Status.INVALID:
            return None
        statuses = (Status.RUNNING, Status.SUCCESS, Status.FAILURE)
        return next((child.tip() for status in statuses for child in self.children if child.status is status), self)

    def _run(self, directly: bool) -> Iterator[Behaviour]:
        """Run the branches and set `_acted`. Unless they are run directly, yield each node as it finishes."""
        trace, acted = self.tree.trace, False
        before = len(trace.readings)
        for child in self.children:
            try:
                if directly:
                    child.run_directly()
                else:
                    yield from child.tick()
            except Exception:
                trace.faults.note(f"The branch {self.path}/{child.name}")
                abort(child)
            acted = acted or child.status in (Status.RUNNING, Status.SUCCESS)
            del trace.readings[before:]
        self._acted = acted


def abort(branch: Behaviour) -> None:
    """Stop a branch that raised an exception. It may have started nodes before their parents had any status."""
    for node in branch.iterate():
        if node.status is not Status.INVALID:
            node.stop(Status.INVALID)


def side_by_side(name: str, *branches: Behaviour | None) -> Behaviour:
    return SideBySide(name, branches)


class _Steps(SideBySide):
    status_after_acting = Status.SUCCESS


def steps(name: str, *branches: Behaviour | None) -> Behaviour:
    """Like `side_by_side`, for work that is finished in one run, such as a calculation. It succeeds if any acted."""
    return _Steps(name, branches)


class _Every(SideBySide):
    def __init__(self, name: str, ticks: int, branches: Iterable[Behaviour | None]) -> None:
        super().__init__(name, branches)
        self.ticks = ticks

    def _run(self, directly: bool) -> Iterator[Behaviour]:
        trace = self.tree.trace
        if trace.tick - trace.clocks.get((trace.owner, self.path), NEVER) < self.ticks:
            self._acted = self.status is Status.RUNNING
            return
        trace.clocks[trace.owner, self.path], outer, trace.period = trace.tick, trace.period, self.ticks
        yield from super()._run(directly)
        trace.period = outer


def every(ticks: int, name: str, *branches: Behaviour | None) -> Behaviour:
    """Branches that run side by side, at most once in so many ticks. What they want stands until then."""
    return _Every(name, ticks, branches)


BUILT_IN_NODES = frozenset({Condition, Action, _FirstOf, _AllOf, SideBySide, _Steps, _Every})
"""The classes whose nodes hold no list or dict that changes as they run."""
