"""py_trees' visitors, decorators, composites and users' own behaviours in Stavka's trees."""

import random
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from py_trees.behaviour import Behaviour
from py_trees.behaviours import StatusQueue
from py_trees.common import OneShotPolicy, ParallelPolicy, Status
from py_trees.composites import Parallel, Selector, Sequence
from py_trees.decorators import Inverter, OneShot, Retry
from py_trees.trees import BehaviourTree
from py_trees.visitors import SnapshotVisitor, VisitorBase

import stavka
from operational.doctrine.model import Doctrine
from stavka import squads
from stavka.commander import Commander
from stavka.config.model import Config
from stavka.recording.why import why
from stavka.squads import FAILURE, RUNNING, SUCCESS, Tree, all_of, context_of, do, first_of, side_by_side, when
from strategic.army.missions import MISSIONS
from strategic.trees.nodes import TREE_HOOKS, Gauge, for_each
from strategic.trees.patches import PATCHES, patched
from tests.play.battle import QUIET
from tests.play.maps import hello, row, state

R, S, F, INVALID = Status.RUNNING, Status.SUCCESS, Status.FAILURE, Status.INVALID
X, Y = (Gauge(name, lambda context, name=name: getattr(context, name)) for name in "xy")


@pytest.fixture(autouse=True)
def _unload_plugins():
    missions, patches = dict(MISSIONS), dict(PATCHES)
    yield
    for registry, before in ((MISSIONS, missions), (PATCHES, patches)):
        registry.clear()
        registry.update(before)
    TREE_HOOKS.clear()


class Probe(Behaviour):
    """Reports each call of its methods, and returns the status that `decide` gives it."""

    def __init__(self, name, report, decide=lambda node: R):
        super().__init__(name)
        self.report, self.decide = report, decide

    def initialise(self):
        self.updates = 0
        self.report(self, "initialise")

    def update(self):
        self.updates += 1
        self.report(self, "update")
        return self.decide(self)

    def terminate(self, new_status):
        if new_status is not INVALID or self.status is R:
            self.report(self, new_status.name)


def ticked(tree, times=1):
    for _ in range(times):
        tree.tick()
    assert not tree.trace.faults, tree.trace.faults[0]
    return tree


def random_tree(draw, selector, sequence, leaf, name="n", depth=3):
    if not depth or (name != "n" and draw.random() < 0.2):
        return leaf(name)
    make = draw.choice([selector, sequence])
    count = draw.randint(1, 3)
    return make(name, *(random_tree(draw, selector, sequence, leaf, f"{name}{n}", depth - 1) for n in range(count)))


def scripted(seed, name, tick):
    return random.Random(f"{seed} {name} {tick}").choice([R, S, F])


@pytest.mark.parametrize("seed", range(15))
def test_our_composites_call_visit_and_tip_as_py_trees_own_do(seed):
    def history(selector, sequence, new_tree):
        log = []

        def leaf(name):
            report = lambda node, event: log.append((name, event))  # noqa: E731
            return Probe(name, report, lambda node: scripted(seed, name, tree.count))

        visitor = VisitorBase()
        visitor.run = lambda node: log.append((node.name, node.status))
        tree = new_tree(random_tree(random.Random(seed), selector, sequence, leaf))
        tree.add_visitor(visitor)
        for _ in range(20):
            tree.tick()
            log.append(tree.tip().name)
        return log

    theirs = history(
        lambda name, *children: Selector(name, False, children),
        lambda name, *children: Sequence(name, False, children),
        BehaviourTree,
    )
    assert history(first_of, all_of, lambda root: Tree(root, None)) == theirs


@pytest.mark.parametrize("seed", range(15))
def test_a_tree_has_the_same_statuses_and_tip_with_a_visitor_as_without(seed):
    def history(*visitors):
        def leaf(name):
            return do(lambda _: scripted(seed, name, tree.count), name)

        tree = Tree(random_tree(random.Random(seed), first_of, all_of, leaf), None)
        tree.visitors += visitors
        return [(ticked(tree).tip().name, [node.status for _, node in tree.nodes]) for _ in range(20)]

    assert history() == history(SnapshotVisitor())


def test_the_tip_of_branches_side_by_side_is_the_one_that_runs():
    root = side_by_side("root", do(lambda _: SUCCESS, "a"), when(X > 0, do(lambda _: RUNNING, "b")), Y > 0)
    tree = Tree(root, SimpleNamespace(x=1, y=0))
    assert tree.tip() is None and ticked(tree).tip().name == "b"


def test_visitors_see_every_node_that_ran_and_do_not_change_the_match():
    match, seen, missed = stavka.Match(doctrine="rush", opponent="rush", seed=4, max_ticks=4500), set(), []
    plain = stavka.play(match)

    @squads.on_new_tree
    def watch(tree):
        def compare(tree):
            seen.add(tree.root.name)
            if isinstance(tree.context, squads.Squad):
                ran = {node.id: node.status for node in tree.root.iterate() if node.status is not INVALID}
                missed.extend(ran.items() ^ snapshot.visited.items())

        tree.add_visitor(snapshot := SnapshotVisitor())
        tree.add_post_tick_handler(compare)

    watched = stavka.play(match)
    assert (watched.digest, watched.faults) == (plain.digest, 0)
    assert {"base", "army", "reserve"} <= seen and not missed


def test_a_visitor_that_raises_is_a_fault_and_the_tree_goes_on():
    tree = Tree(all_of("root", do(lambda _: SUCCESS, "a"), do(lambda _: RUNNING, "b")), None)
    tree.add_visitor(visitor := VisitorBase())
    visitor.run = lambda node: 1 / 0
    tree.tick()
    assert tree.doing == "b" and "ZeroDivisionError" in tree.trace.faults[0]


def shared(*branches, names="ab"):
    items = [SimpleNamespace(name=name) for name in names]
    return Tree(for_each("each", lambda _: items, *branches), None), items


def test_squads_that_share_a_branch_each_have_their_own_state():
    log = []
    probe = Probe(
        "probe", lambda node, event: log.append((context_of(node).name, event)), lambda n: [R, R, S][n.updates]
    )
    tree, items = shared(probe, names="a")
    ticked(tree)
    items.append(SimpleNamespace(name="b"))
    ticked(tree)
    items.pop()
    ticked(tree)
    assert [event for name, event in log if name == "b"] == ["initialise", "update", "INVALID"]
    assert [event for name, event in log if name == "a"][:5] == ["initialise", *["update"] * 2, "SUCCESS", "initialise"]


def test_decorators_and_memory_are_kept_apart_for_each_squad():
    done = []
    steps = [StatusQueue("wait", [R, R, S], None), do(lambda item: done.append((item.name, tree.count)) or SUCCESS)]
    tree, items = shared(OneShot("once", Sequence("steps", True, steps), OneShotPolicy.ON_COMPLETION), names="a")
    ticked(tree)
    items.append(SimpleNamespace(name="b"))
    ticked(tree, 8)
    assert done == [("a", 2), ("b", 3)]


def test_a_loop_inside_a_loop_keeps_state_for_each_pair_and_shows_the_first():
    counts, inner = [], [SimpleNamespace(name="a raid") for _ in range(2)]
    probe = Probe("probe", lambda node, event: event == "update" and counts.append(node.updates))
    tree, _ = shared(for_each("inner", lambda _: inner, probe))
    assert ticked(tree, 2).tip() is probe and counts == [1] * 4 + [2] * 4


def test_an_interrupted_shared_branch_is_terminated_for_every_squad():
    log, items = [], [SimpleNamespace(name=name) for name in "ab"]
    probe = Probe("probe", lambda node, event: log.append((context_of(node).name, event)))
    tree = ticked(Tree(when(X > 0, for_each("each", lambda _: items, probe)), SimpleNamespace(x=1)))
    tree.context.x = 0
    ticked(tree)
    assert log[4:] == [("a", "INVALID"), ("b", "INVALID")]


def causes(build, ticks=1, **values):
    """For each call of a probe's methods: its event, and the node and the gauges of the cause at that moment."""
    log = []

    def report(node, event):
        cause = tree.trace.cause()
        log.append((event, cause.node, [reading.question.label for reading in cause.readings]))

    tree = Tree(build(lambda name: Probe(name, report)), SimpleNamespace(**values))
    ticked(tree, ticks)
    return log


def test_a_behaviour_is_the_cause_of_its_own_commands():
    log = causes(lambda probe: all_of("root", Inverter("not", X > 5), do(lambda _: True), probe("mine")), x=1)
    assert log == [("initialise", "root/mine", ["x"]), ("update", "root/mine", ["x"])]


def test_a_sequence_with_memory_keeps_the_conditions_that_it_passed():
    log = causes(lambda probe: Sequence("root", True, [X > 0, probe("mine")]), ticks=3, x=1)
    assert log[1:] == [("update", "root/mine", ["x"])] * 3


def test_the_branches_of_a_parallel_are_not_causes_of_one_another():
    def build(probe):
        both = Parallel("both", ParallelPolicy.SuccessOnOne(), [X > 0, all_of("right", Y > 0, probe("inside"))])
        return all_of("root", both, probe("after"))

    updates = [entry[1:] for entry in causes(build, x=1, y=1) if entry[0] == "update"]
    assert updates == [("root/both/right/inside", ["y"]), ("root/after", ["x", "y"])]


def test_a_squads_tree_is_set_up_and_then_shut_down_at_a_swap_and_at_its_death():
    log = []

    class Watch(Probe):
        def setup(self):
            log.append("setup")

        def shutdown(self):
            log.append("shutdown")

    def tree(policy):
        return Watch("watch", lambda node, event: event != "update" and log.append(event))

    squads.register(squads.Mission("watch", tree, lambda army: army.roster.join("watch", [1, 2])))
    config = Config.load()
    commander = Commander(hello(), config.strategic, config.tactical, Doctrine(**QUIET), 1)
    commander.step(state(600, row(1, "e1", 2, 10, 10)))
    commander.adopt(Doctrine(**QUIET, aggression=0.9))
    commander.step(state(660, row(1, "e1", 2, 10, 10)))
    commander.step(state(720, []))
    assert log == ["setup", "initialise", "INVALID", "shutdown"] * 2 and not commander.faults


@pytest.mark.parametrize("fails", [False, True])
def test_the_trees_are_stopped_and_shut_down_once_when_the_match_ends(fails):
    log = []

    class Watch(Probe):
        def shutdown(self):
            log.append("shutdown")
            assert not fails

    def branch(policy):
        return Watch("watch", lambda node, event: event != "update" and log.append(event))

    squads.insert_branch(before="base/deploy")(branch)
    result = stavka.play(stavka.Match(doctrine="balanced", max_ticks=120))
    assert log == ["initialise", "INVALID", "shutdown"] and result.faults == fails


def test_one_node_in_two_live_trees_is_a_fault_that_says_so():
    root = do(lambda context: context.append(1))
    first, second = Tree(root, []), Tree(root, [])
    second.tick()
    assert ticked(first).context == [1] and "two trees at once" in second.trace.faults[0]
    first.shutdown()
    assert ticked(Tree(root, [])).context == [1]


def test_a_subtree_can_be_inserted_into_a_running_tree():
    tree = ticked(Tree(first_of("root", do(lambda _: RUNNING, "old")), None))
    tree.insert_subtree(Retry("retry", do(lambda _: RUNNING, "new"), 2), tree.root.id, 0)
    assert ticked(tree).trace.node == "root/retry/new"


def test_a_branch_under_a_decorator_can_be_replaced():
    PATCHES["mine", "old", "replace"] = lambda policy: do(lambda _: FAILURE, "new")
    root = patched("mine", first_of("mine", Inverter("not", do(lambda _: RUNNING, "old"))), lambda _, make: make(None))
    assert ticked(Tree(root, None)).tip().name == "new" and root.status is S


def test_the_patrol_example_is_recorded_and_explained(tmp_path):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "patrol.py"))
    assert stavka.play(stavka.Match(max_ticks=3000, record=tmp_path / "m.stavka")).faults == 0
    with stavka.Recording(tmp_path / "m.stavka") as recording:
        given = {
            cause["node"]: (tick, command.order["actor_ids"][0])
            for tick in recording.ticks
            for command in recording.commands(tick)
            for cause in command.causes
            if cause["node"].startswith("patrol/keep")
        }
        assert given.keys() == {f"patrol/keep walking/one round/walk {way}" for way in ("out", "back")}
        said = why(recording, *given["patrol/keep walking/one round/walk back"])
        assert "patrol > keep walking > one round > walk back" in said and "in contact: no" in said
        shape = next(shape for shape in recording.shapes if shape[0]["id"] == "patrol")
    assert [(node["type"], node["behaviour"]) for node in shape if "behaviour" in node] == [
        ("decorator", "SuccessIsRunning"),
        ("sequence", "Sequence"),
        *[("action", "WalkTo")] * 2,
    ]


@pytest.mark.parametrize(
    ("results", "status"),
    [([SUCCESS, S, True, np.True_], S), ([FAILURE, F, False, np.False_], F), ([RUNNING, R, None], R)],
)
def test_an_actions_result_gives_its_status(results, status):
    assert {ticked(Tree(do(lambda result: result), result)).root.status for result in results} == {status}


@pytest.mark.parametrize("result", [0, 1, 0.5, np.int64(0), np.array([True]), [], "done", INVALID])
def test_any_other_result_is_a_fault_that_names_the_action(result):
    tree = Tree(side_by_side("root", do(lambda _: result, "odd"), do(lambda _: RUNNING, "next")), None)
    tree.tick()
    assert "The action 'root/odd' returned" in tree.trace.faults[0] and tree.doing == "next"
