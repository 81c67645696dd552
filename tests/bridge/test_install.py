"""Finding an OpenRA and its toolchain, on stand-ins laid out as OpenRA's packaging does it."""

import platform
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from bridge.openra import doctor, install, launch, toolchain
from bridge.openra.build import ASSEMBLY, build
from bridge.openra.host import OpenRA
from bridge.openra.install import Install, usual_places
from groundwork.problems import InputError
from tests.bridge.test_host import opening
from tests.support import Script, duel, play

MANIFEST = """Metadata:
\tTitle: t
FileSystem: ContentInstallerFileSystem
\tSystemPackages:
\t\t$ra: ra
\t\t~^SupportDir|Content/ra/v2/: content
\tContentPackages:
\t\tcontent|art.mix
\t\t~content|optional.mix
Rules:
\tra|rules.yaml
FluentMessages:
\tra|rules.ftl
MapFolders:
\t~^SupportDir|maps/ra/release-20250330: User
Assemblies: OpenRA.Mods.Common.dll, OpenRA.Mods.Cnc.dll
"""
NET6 = b"BSJB .NETCoreApp,Version=v6.0 \0Helper\0"
LAYOUTS = {
    "source": ("", "bin", "bin/OpenRA.dll"),
    "appimage": ("usr/lib/openra", "usr/lib/openra", "usr/lib/openra/OpenRA"),
    "beside an appimage": ("squashfs-root/usr/lib/openra",) * 2 + ("squashfs-root/usr/lib/openra/OpenRA",),
    "flatpak": ("current/active/files/lib/openra",) * 2 + ("current/active/files/lib/openra/OpenRA",),
    "snap": ("current/usr/lib/openra",) * 2 + ("current/usr/lib/openra/OpenRA",),
    "windows": ("", "", "RedAlert.exe"),
    "macos": ("Contents/Resources", "Contents/MacOS/arm64", "Contents/MacOS/apphost-arm64"),
}


def put(path, data=b""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


def program(path, code):
    put(path, f"#!{sys.executable}\nimport os, sys, pathlib\n{code}\n").chmod(0o755)
    return path


def stand_in(top, layout="source", version="release-20250330", game=NET6):
    root, assemblies, _ = (top / part for part in LAYOUTS[layout])
    put(root / "mods/ra/mod.yaml", MANIFEST.replace("\n", "\r\n") if layout == "windows" else MANIFEST)
    put(root / "mods/ra/maps/.DS_Store")
    put(root / "VERSION", f"{version}\n")
    for name in ("OpenRA.Game", "OpenRA.Mods.Common", "OpenRA.Mods.Cnc", "Helper", "Unused"):
        put(assemblies / f"{name}.dll", game)
    if layout != "source":
        put(assemblies / "System.Private.CoreLib.dll", b"BSJB")
        put(assemblies / "System.IO.Compression.Native.dll", b"native")
    return top


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A machine with nothing installed."""
    for name in ("OPENRA_DIR", "OPENRA_ART", "STAVKA_CSC", "DOTNET_ROOT", "NUGET_PACKAGES"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "PATH"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))
    monkeypatch.setattr(platform, "machine", lambda: "arm64")
    monkeypatch.setattr(install, "usual_places", lambda: [tmp_path / "usual"])
    return tmp_path


@pytest.fixture
def sdk(home):
    """A `dotnet` with SDK 8, whose compiler notes each call."""
    root = home / "dot net"
    put(root / "sdk/8.0.100/Roslyn/bincore/csc.dll")
    put(root / "shared/Microsoft.NETCore.App/8.0.1/System.Runtime.dll", b"BSJB")
    code = f"""
root = {str(root)!r}
if sys.argv[1] == "--list-sdks":
    print(f"3.1.426 [{{root}}/sdk]\\n8.0.100 [{{root}}/sdk]")
elif sys.argv[1] == "--list-runtimes":
    print(f"Microsoft.NETCore.App 8.0.1 [{{root}}/shared/Microsoft.NETCore.App]")
elif sys.argv[1].endswith("csc.dll"):
    open(root + "/calls", "a").write("x")
    pathlib.Path("Stavka.dll").touch()
else:
    print(*sys.argv, os.environ["STAVKA_SOCKET"], sep="\\n")
"""
    program(home / "path" / "dotnet", code)
    return root


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_found(home, layout):
    top = stand_in(home / "Open RA #1, new", layout)
    found = Install.find(top)
    assert (found.root, found.assemblies) == (top / LAYOUTS[layout][0], top / LAYOUTS[layout][1])
    assert (found.version, found.dotnet, found.maps) == ("release-20250330", 6, {})


def test_the_option_comes_before_the_variable_and_that_before_the_usual_places(home, monkeypatch):
    with pytest.raises(InputError, match="No OpenRA was found"):
        Install.find()
    assert stand_in(home / "usual") == Install.find().root
    monkeypatch.setenv("OPENRA_DIR", str(stand_in(home / "variable")))
    assert Install.find().root == home / "variable"
    assert Install.find(stand_in(home / "option") / "bin").root == home / "option"


@pytest.mark.parametrize(
    ("layout", "place", "support"),
    [
        ("flatpak", "xdg_data_home/flatpak/app/net.openra.OpenRA", ".var/app/net.openra.OpenRA/.openra"),
        ("snap", "snap/openra", "snap/openra/current/.config/openra"),
    ],
)
def test_a_sandboxed_install_has_its_art_in_its_sandbox(home, layout, place, support):
    put(home / "xdg_config_home/openra/Content/ra/v2/art.mix")
    put(home / "home" / support / "Content/ra/v2/art.mix")
    assert Install.find(stand_in(home / place, layout)).art == home / "home" / support
    assert {home / place, Path("/", place)} & set(usual_places())


def test_the_art_is_where_the_option_or_the_variable_says(home, monkeypatch):
    game = stand_in(home / "game")
    art = put(home / "elsewhere/Content/ra/v2/art.mix").parent
    assert Install.find(game).art is None
    assert Install.find(game, art).art == Install.find(game, home / "elsewhere").art == home / "elsewhere"
    monkeypatch.setenv("OPENRA_ART", str(art.parent))
    assert Install.find(game).art == home / "elsewhere"
    with pytest.raises(InputError, match=r"art is not in .*nowhere"):
        Install.find(game, home / "nowhere")


def test_a_map_is_the_games_or_the_players_or_at_a_path(home, monkeypatch):
    def map_at(folder, title=""):
        return put(folder / "map.yaml", f"Title: {title}\n" + "A: mpspawn\nPlayable: True\n" * 2).parent

    monkeypatch.chdir(home)
    stock = map_at(stand_in(home / "game") / "mods/ra/maps/duel")
    own = map_at(home / "xdg_config_home/openra/maps/ra/release-20250330/4f2a", "Two Towns")
    here, game = map_at(home / "duel"), Install.find(home / "game")
    found = [game.map_file(name).path for name in ("Duel", "duel.oramap", "./duel", "4f2a", "two-towns")]
    assert found == [stock, stock, here, own, own]
    put(home / "torn.oramap", "PK")
    for name, words in (("two town", "Did you mean Two Towns"), ("a/b", "no map at a/b"), ("torn.oramap", "not a map")):
        with pytest.raises(InputError, match=words):
            game.map_file(name)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"version": "release-20231010"}, "is release-20231010"),
        ({"version": "{DEV_VERSION}", "game": b".NETCoreApp,Version=v5.0"}, "a source build, built for .NET 5"),
    ],
)
def test_an_unsupported_version_is_named_with_what_to_do(home, options, words):
    with pytest.raises(InputError, match=f"{words}.*Install release-20250330"):
        Install.find(stand_in(home / "game", **options))


@pytest.mark.parametrize(
    ("file", "given", "words"),
    [("a/OpenRA.sln", "a", "Run `make`"), ("RA.AppImage", "RA.AppImage", "appimage-extract"), ("a", "b", "no such")],
)
def test_a_wrong_folder_is_explained(home, file, given, words):
    put(home / file)
    with pytest.raises(InputError, match=words):
        Install.find(home / given)


@pytest.mark.parametrize(("game", "words"), [(NET6, "`dotnet` is not on the PATH"), (b"BSJB", "`mono` is not on")])
def test_the_doctor_names_what_is_missing(home, game, words):
    found = {check.name: check for check in doctor.checks(stand_in(home / "game", game=game))}
    assert [name for name, check in found.items() if not check.ok] == ["Runtime", "C# compiler"]
    assert words in found["Runtime"].detail and "STAVKA_CSC" in found["C# compiler"].mend
    assert [(check.name, check.ok) for check in doctor.checks(home)] == [("OpenRA", False)]


def test_the_compiler_is_the_one_named_or_else_the_newest_sdks(home, sdk, monkeypatch):
    assert toolchain.compiler()[1] == str(sdk / "sdk/8.0.100/Roslyn/bincore/csc.dll")
    own = program(home / "my tools" / "csc", "print('error CS0: no'); sys.exit(1)")
    for given, words in ((str(own), [str(own)]), (f'"{own}" -fast', [str(own), "-fast"])):
        monkeypatch.setenv("STAVKA_CSC", given)
        assert toolchain.compiler() == words
    with pytest.raises(InputError, match=r"(?s)did not compile.*release-20250330.*error CS0"):
        build(Install.find(stand_in(home / "game")))
    monkeypatch.setenv("STAVKA_CSC", "no-such-csc")
    with pytest.raises(InputError, match="STAVKA_CSC names no-such-csc"):
        toolchain.compiler()


def test_the_class_libraries_are_those_of_the_games_own_dotnet_if_any_are_there(home, sdk):
    def names(layout):
        found = toolchain.references(Install.find(stand_in(home / layout, layout)))
        assert {"Helper", "OpenRA.Game", "OpenRA.Mods.Common"} == {p.stem for p in found if "System" not in p.stem}
        return [str(path.relative_to(home)) for path in found if "System" in path.stem]

    assert names("source") == ["dot net/shared/Microsoft.NETCore.App/8.0.1/System.Runtime.dll"]
    assert names("windows") == ["windows/System.Private.CoreLib.dll"]
    pack = put(sdk / "packs/Microsoft.NETCore.App.Ref/6.0.36/ref/net6.0/System.Runtime.dll", b"BSJB")
    assert names("source") == names("windows") == [str(pack.relative_to(home))]


def test_a_newer_build_is_tried_on_its_own_dotnet(home, sdk):
    def newer(major):
        return Install.find(
            stand_in(home / major, version="playtest-20261011", game=NET6.replace(b"6", major.encode()))
        )

    put(sdk / "packs/Microsoft.NETCore.App.Ref/6.0.36/ref/net6.0/System.Runtime.dll", b"BSJB")
    pack = put(sdk / "packs/Microsoft.NETCore.App.Ref/8.0.1/ref/net8.0/System.Runtime.dll", b"BSJB")
    assert pack in toolchain.references(newer("8"))
    assert '"version": "8.0.0"' in (build(newer("8")) / "Stavka.runtimeconfig.json").read_text()
    with pytest.raises(InputError, match="no runtime of version 10 or later"):
        build(newer("10"))


def test_workers_that_start_together_compile_once(home, sdk):
    game = Install.find(stand_in(home / "game"))
    with ThreadPoolExecutor(4) as pool:
        (folder,) = set(pool.map(build, [game] * 4))
    assert (sdk / "calls").read_text() == "x"
    assert (folder / ASSEMBLY).is_file() and (folder / "Stavka.runtimeconfig.json").is_file()


def snapshot(folder):
    return {path: path.lstat().st_mtime_ns for path in (folder, *folder.rglob("*"))}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_launch_uses_the_games_own_launcher_and_leaves_the_players_files_alone(home, sdk, layout):
    top = stand_in(home / "game #2", layout)
    launcher = program(top / LAYOUTS[layout][2], "print(*sys.argv, os.environ['STAVKA_SOCKET'], sep='\\n')")
    with pytest.raises(InputError, match=r"art is not installed"):
        launch.launch(top, home / "s")
    portable = top / LAYOUTS[layout][0] / "Support"
    put(portable / "Content/ra/v2/art.mix")
    put(portable / "settings.yaml", "Player:")
    before = snapshot(top)
    assert launch.launch(top, home / "s").wait() == 0
    support = launch.support_folder()
    said = (support / "game.log").read_text().splitlines()
    assert str(launcher) in said[:2] and f"Engine.SupportDir={support}" in said and said[-1] == str(home / "s")
    mod = Path(next(word for word in said if word.startswith("Game.Mod=")).partition("=")[2])
    manifest = (mod / "mod.yaml").read_text()
    assert f"PlayerFolder: {portable}\n".replace("#", "\\#") in manifest and f", {mod / ASSEMBLY}\n" in manifest
    assert "Type: stavka" in (mod / "rules.yaml").read_text() and "Rules:\n\tstavka|rules.yaml\n" in manifest
    assert "bot-stavka-easy =\n    .name = Stavka Easy\n" in (mod / "messages.ftl").read_text()
    assert "\tra|rules.ftl\n\tstavka|messages.ftl\n" in manifest
    assert (support / "settings.yaml").read_text() == "Player:"
    assert snapshot(top) == before


def test_a_live_game_is_served_until_it_ends_and_a_crash_is_named(home, sdk):
    top = stand_in(home / "game", "appimage")
    put(home / "xdg_config_home/openra/Content/ra/v2/art.mix")
    program(top / LAYOUTS["appimage"][2], "sys.exit(3 if os.path.exists(os.environ['STAVKA_SOCKET']) else 0)")
    with pytest.raises(InputError, match="status 3"):
        launch.play_live(top, Script)


@pytest.mark.openra
def test_nothing_is_written_in_an_oddly_named_portable_install_and_its_art_is_used(openra, tmp_path):
    """The stand-in art is empty packages. Blanks fill in for all but a few of their pictures."""
    top = tmp_path / "Open RA #1, é"
    shutil.copytree(openra.install.assemblies, top, ignore=shutil.ignore_patterns("mods", "Support"))
    for part in ("mods/ra", "mods/common", "glsl"):
        shutil.copytree(openra.install.root / part, top / part, dirs_exist_ok=True)
    (top / "Support").mkdir()
    before = snapshot(top)
    with closing(OpenRA(top)) as blank:
        play(blank, opening, ticks=1500, replay=tmp_path / "a.orarep")
        assert not blank.play_back(tmp_path / "a.orarep").error
    assert snapshot(top) == before

    for line in openra.install.manifest.splitlines():
        if line.startswith("\t\tcontent|") and ".mix" in line:
            (top / "Support/Content/ra/v2" / line.split("|")[1].split(":")[0]).mkdir(parents=True)
    longest = max((top / "mods/ra/bits").glob("*.shp"), key=lambda file: file.stat().st_size)
    for name in re.findall(r"(?<=lores\|)\S+|\w+\.icn", (top / "mods/ra/sequences/misc.yaml").read_text()):
        shutil.copy(longest, top / "Support/Content/ra/v2/lores.mix" / name)
    before = snapshot(top)
    script = Script(opening)
    with closing(OpenRA(top)) as drawn:
        assert drawn.art == top / "Support"
        assert not drawn.play(duel(ticks=300), {0: script}).error
    assert script.own("fact")
    assert snapshot(top) == before

    next((top / "Support").rglob("*.icn")).write_bytes(b"spoilt")
    with closing(OpenRA(top)) as spoilt:
        assert "EndOfStreamException" in spoilt.play(duel(ticks=300), {}).error
