"""Scores how well a staff reads a sample of the obedience benchmark's lines."""

import random
import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from groundwork.files import WriteError, check_writable
from groundwork.problems import InputError
from stavka.lab.ladder.entrants import Entrant
from stavka.lab.obedience.case_runner import RunOptions
from stavka.lab.obedience.cases import Case, load_cases
from stavka.lab.obedience.results import CaseResult
from stavka.lab.obedience.run import run_cases, usual_map
from stavka.lab.obedience.scenes import Scene
from stavka.match.options import Match
from stavka.match.setup import PlayerSetup
from stavka.util.jsonl import append_line, read_lines, rescue_lines

_STAFF_OPTIONS = ("model", "api_base", "staff", "plugins", "settings")
_SERVER_FAILURE = re.compile(r"failed with (no connection|no credit|status|a timeout)")


class StoredCaseResult(CaseResult):
    setup: str = ""
    """The fingerprint of the staff and the case."""


def cases_in(written: str) -> list[tuple[Case, Scene]]:
    """The cases in a file, or a fixed sample of the bundled ones. A larger sample contains every smaller one."""
    written = written.strip()
    if not re.fullmatch(r"all|[-+]?[\d.]+", written, re.IGNORECASE):
        return load_cases(Path(written))
    if not re.fullmatch(r"all|\d{1,6}", written, re.IGNORECASE):
        raise InputError(f"--cases takes a whole number, `all` or a file, not {written[:40]!r}.")
    cases = sorted(load_cases(), key=lambda one: random.Random(one[0].name).random())
    return cases[: int(written)] if written.isdigit() else cases


class ReadingScorer:
    """Asks staffs to read the cases. Answers are saved beside the ladder's results, so each is asked only once."""

    def __init__(self, cases: Sequence[tuple[Case, Scene]], results: Path | None = None) -> None:
        self.cases = cases
        self._path = results.with_name(f"{results.stem}.obedience.jsonl") if results else None
        if results and results.exists() and not results.is_file():
            self._path = None
        kept = (
            read_lines(self._path, StoredCaseResult, "a case of obedience")
            if self._path and self._path.is_file()
            else []
        )
        self._known: dict[str, CaseResult] = {finding.setup: finding for finding in kept}

    def has_cases_left(self, entrant: Entrant) -> bool:
        """Whether any case has no saved answer from this entrant."""
        return any(setup not in self._known for setup in self._setups(entrant))

    def check(self, entrant: Entrant) -> None:
        if self._path and self.has_cases_left(entrant):
            check_writable(self._path)

    def score(self, entrant: Entrant) -> Iterator[CaseResult]:
        """Yield a result for each case.

        If the server failed, the result is not saved, so it is asked again next time.
        """
        setups = self._setups(entrant)
        yield from [self._known[setup] for setup in setups if setup in self._known]
        if left := {setup: case for setup, case in setups.items() if setup not in self._known}:
            side = PlayerSetup(**{key: getattr(entrant.template, key) for key in _STAFF_OPTIONS})
            findings = run_cases(list(left.values()), RunOptions(side, usual_map(None), "read_only"))
            for setup, finding in zip(left, findings, strict=True):
                if not _SERVER_FAILURE.search(finding.error):
                    self._keep(StoredCaseResult(**dict(finding), setup=setup))
                yield finding

    def _setups(self, entrant: Entrant) -> dict[str, tuple[Case, Scene]]:
        staff = Match(**{key: getattr(entrant.template, key) for key in _STAFF_OPTIONS}).fingerprint()
        return {
            sha256(f"{staff}{case.model_dump_json()}{scene.model_dump_json()}".encode()).hexdigest()[:16]: (case, scene)
            for case, scene in (() if entrant.template.doctrine else self.cases)
        }

    def _keep(self, finding: StoredCaseResult) -> None:
        if self._path:
            try:
                append_line(self._path, finding)
            except WriteError as error:
                raise WriteError(f"{error} {rescue_lines(self._path, [finding])}") from None
