"""What depends on OpenRA's version, on the Python side. On the C# side it is `Versions.cs`."""

import re
from pathlib import Path

from bridge.match import AGENT, GRADED_AGENTS
from groundwork.files import write_together
from groundwork.problems import InputError

RELEASE = "release-20250330"
DOTNET = 6
"""The major version of .NET that this release is built for. Later ones are built for 8 or 10."""
MOD_ASSEMBLIES = ("OpenRA.Mods.Common.dll", "OpenRA.Mods.Cnc.dll")
MOD = "stavka"

_OLDEST = 20250101
CONTENT = "Content/ra/v2"
_FILE_SYSTEM = "FileSystem: ContentInstallerFileSystem"
_BOT_NAMES = {AGENT: "Stavka"} | {bot: f"Stavka {level.capitalize()}" for bot, level in GRADED_AGENTS.items()}
_BOTS = "".join(f"\tModularBot@{bot}:\n\t\tName: bot-{bot}.name\n\t\tType: {bot}\n" for bot in _BOT_NAMES)
_BOT_RULES = f"Player:\n{_BOTS}\tStavkaBridge:\n"
_MESSAGES = "".join(f"bot-{bot} =\n    .name = {name}\n" for bot, name in _BOT_NAMES.items())
_HEADLESS_RULES = "World:\n\tStavkaSeeder:\n\t-LoadWidgetAtGameStart:\n"

ADVICE = f"Install {RELEASE} or later from openra.net, or build it from source, and give its folder with --openra."


def check(root: Path, name: str, dotnet: int | None, manifest: str) -> None:
    """Refuse an OpenRA that is too old. A newer one is tried. A source tree has no date, so its files are read."""
    dated = re.fullmatch(r"(?:release|playtest)-(\d{8}).*", name)
    if dated and int(dated[1]) < _OLDEST:
        found = name
    elif dotnet and dotnet < DOTNET:
        found = f"{name}, built for .NET {dotnet}"
    elif _FILE_SYSTEM not in manifest or "\nAssemblies: " not in manifest:
        found = f"{name}, with a mods/ra/mod.yaml from another version"
    else:
        return
    raise InputError(f"The OpenRA in {root} is {found}, which Stavka does not support. {ADVICE}")


def has_art(manifest: str, support: Path) -> bool:
    """Whether a support folder holds every package of art that the game insists on."""
    packages = re.findall(r"^\t\tcontent\|(\S+\.mix)", manifest, flags=re.M)
    return all((support / CONTENT / package).exists() for package in packages)


def own_maps(manifest: str) -> str:
    """Where in a support folder this version keeps the player's maps."""
    listed = re.search(r"\^SupportDir\|(maps/.*): User$", manifest, flags=re.M)
    return listed[1] if listed else "maps/ra"


def write_mod(folder: Path, manifest: str, assembly: str, art: Path | None, *, headless: bool) -> None:
    """Write the player's own Red Alert plus our bot. `art` is the support folder to read art and maps from."""
    # Our loader mounts the player's folder. A hidden mod is not entered in the player's list of installed mods.
    loader = "FileSystem: StavkaFiles" + (f"\n\tPlayerFolder: {_escaped(str(art))}" if art else "")
    edits = {
        rf"^{_FILE_SYSTEM}$": loader,
        r"\^SupportDir\|": "player|",
        r"^Metadata:$": "{}\n\tHidden: true",
        r"^\t\t\$ra: ra$": f"{{}}\n\t\t${MOD}: {MOD}",
        # The lobby lists bots in the order of the rules, and shows only the first few.
        r"^Rules:(\n\t.*)+" if headless else r"^Rules:$": f"{{}}\n\t{MOD}|rules.yaml",
        r"^FluentMessages:(\n\t.*)+": f"{{}}\n\t{MOD}|messages.ftl",
        r"^Assemblies: .*": f"{{}}, {_escaped(assembly)}",
        r"^SpriteFormats: ": "{}Blank, ",
    }
    if not art:
        edits[r"^SpriteSequenceFormat: .*"] = "SpriteSequenceFormat: BlankSequence"
    for pattern, text in edits.items():
        kept = r"\g<0>" if text.startswith("{}") else ""
        manifest = re.sub(pattern, kept + text.removeprefix("{}").replace("\\", r"\\"), manifest, flags=re.M)
    rules = _BOT_RULES + (_HEADLESS_RULES if headless else "")
    write_together({folder / "mod.yaml": manifest, folder / "messages.ftl": _MESSAGES, folder / "rules.yaml": rules})


def _escaped(value: str) -> str:
    """In the game's YAML, `#` starts a comment."""
    return value.replace("#", r"\#")
