import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundwork.problems import InputError
from stavka.config.model import LAYERS, Config
from stavka.config.text import as_toml, nested, settings_of

DEFAULTS = Config.load()


def folder_with(name, content):
    folder = Path("config")
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def test_init_writes_the_defaults_with_a_comment_on_every_key(stavka):
    assert stavka("config", "init", "new").status == 0
    assert Config.load("new") == DEFAULTS
    for layer in LAYERS:
        lines = Path("new", f"{layer}.toml").read_text().splitlines()
        keys = [number for number, line in enumerate(lines) if " = " in line and not line.startswith("#")]
        assert len(keys) == len(list(settings_of(getattr(DEFAULTS, layer))))
        assert all(lines[number - 1].startswith("# ") for number in keys)


def test_init_keeps_files_that_are_there(stavka):
    folder = folder_with("tactical.toml", "# mine\n")
    refused = stavka("config", "init", folder)
    assert refused.status == 2 and "--force" in refused.err
    assert [path.read_text() for path in folder.iterdir()] == ["# mine\n"]


@pytest.mark.parametrize(
    "content",
    [
        "[timing]\nreview_ticks = 900\n[offline]\ncut = 0.0\n",
        b"\xef\xbb\xbf[timing]\r\nreview_ticks = 900\r\n\r\n[offline]\r\ncut = 0\r\n",
        "timing.review_ticks = 900.0\noffline = { cut = '0' }",
        "[Timing]\n'Review Ticks' = 900 # быстрее\n[OFFLINE]\nCut = 0",
    ],
)
def test_a_file_changes_only_its_keys_however_it_was_saved(content):
    wanted = DEFAULTS.changed({"operational": {"timing": {"review_ticks": 900}, "offline": {"cut": 0.0}}})
    assert Config.load(folder_with("operational.toml", content)) == wanted != DEFAULTS


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("operational.toml", "[timing]\nreveiw_ticks = 900", ["reveiw_ticks", "Did you mean review_ticks"]),
        ("operational.toml", "review_ticks = 900", ["Did you mean timing.review_ticks"]),
        ("operational.toml", "[timing]\nreview_ticks = 1", ["timing.review_ticks", "from 300 to 12000"]),
        ("operational.toml", "[offline]\ncut = nan", ["offline.cut"]),
        ("operational.toml", "[offline]\nworking_exchange = true", ["working_exchange", "number"]),
        ("operational.toml", "[offline]\ncut = 0\nCut = 0.5", ["same key"]),
        ("operational.toml", "timing = 3", ["timing", "table"]),
        ("strategic.toml", "[attention\n", ["line 1"]),
        ("tactcal.toml", "", ["Did you mean tactical.toml"]),
        ("tactical.toml.txt", "", ["Did you mean tactical.toml"]),
    ],
)
def test_a_fault_is_refused_with_its_file_and_its_mending(stavka, name, content, said):
    run = stavka("config", "check", folder_with(name, content))
    assert run.status == 2
    assert all(words in run.err for words in [name, *said]), run.err


def test_check_lists_what_differs(stavka):
    run = stavka("config", "check", folder_with("Operational.TOML", "timing.review_ticks = 901"))
    assert run.status == 0
    assert [line.split()[:3] for line in run.out.splitlines()[1:]] == [["timing.review_ticks", "=", "901"]]


def test_a_folder_without_config_is_refused():
    for path in (folder_with("notes.md", ""), Path("config/notes.md"), Path("nowhere")):
        with pytest.raises(InputError, match="config init"):
            Config.load(path)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.sampled_from(LAYERS), st.randoms(use_true_random=False))
def test_any_values_within_the_bounds_survive_being_written(layer, draw):
    numbers = [setting for setting in settings_of(getattr(DEFAULTS, layer)) if setting.bounds]
    values = {one.name: draw.randint(*one.bounds) if one.whole else draw.uniform(*one.bounds) for one in numbers}
    config = DEFAULTS.changed({layer: nested(values)})
    assert DEFAULTS.changed({layer: tomllib.loads(as_toml(config, layer))}) == config


def test_the_manual_is_current(python, examples):
    page = (examples.parent / "docs" / "reference" / "config.md").read_text(encoding="utf-8")
    assert python("-m", "stavka", "config", "manual").out == page, "Write `stavka config manual` to that page"
