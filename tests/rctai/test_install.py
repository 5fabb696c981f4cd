import sys

import pytest
from click.testing import CliRunner

import rctai
from rctai.cli import main
from rctai.design._rle import checksum, encode
from rctai.openrct2 import game_folders
from tests.rctai.small_ride import small_ride


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: tmp_path / "Documents")
    return tmp_path


def install(*arguments):
    return CliRunner().invoke(main, ["install", *map(str, arguments)])


@pytest.mark.parametrize(
    ("system", "parent"),
    [("linux", ".config"), ("darwin", "Library/Application Support"), ("win32", "Documents")],
)
def test_each_system_has_its_folder(home, monkeypatch, system, parent):
    monkeypatch.setattr(sys, "platform", system)
    assert game_folders.openrct2_folder() == home / parent / "OpenRCT2"


def test_a_flatpak_is_found_when_it_is_the_only_one(home):
    flatpak = home / ".var/app/io.openrct2.OpenRCT2/config/OpenRCT2"
    flatpak.mkdir(parents=True)
    assert game_folders.openrct2_folder() == flatpak


def test_the_original_games_designs_are_found_through_openrct2s_settings(home):
    ours, theirs = home / ".config/OpenRCT2/track", home / 'My "Games"/Tracks'
    ours.mkdir(parents=True)
    theirs.mkdir(parents=True)
    (ours.parent / "config.ini").write_text(f'[general]\ngame_path = "{home}/My \\"Games\\""\n')
    assert game_folders.track_folders() == [ours, theirs]


def test_installing_overwrites_nothing_and_makes_no_duplicates(home):
    track = home / ".config/OpenRCT2/track"
    track.mkdir(parents=True)
    (track / "Wood 7_2.td6").write_bytes(b"the player's own")
    small_ride().save(home / "Wood 7.2.TD6")
    for _ in range(2):
        result = install(home / "Wood 7.2.TD6")
        assert result.exit_code == 0
        assert 'listed as "Wood 7_2 2"' in result.stdout
        assert "Roller Coasters > Wooden Roller Coaster" in result.stdout
    assert len(list(track.iterdir())) == 2
    assert (track / "Wood 7_2.td6").read_bytes() == b"the player's own"
    assert rctai.load(track / "Wood 7_2 2.td6") == small_ride()


def test_a_bad_file_is_reported_and_the_rest_go_in(home):
    (home / "bad.td6").write_text("junk")
    small_ride().save(home / "good.td6")
    result = install(home / "bad.td6", home / "good.td6", "--user-folder", home / "portable")
    assert (result.exit_code, "bad.td6" in result.stderr) == (1, True)
    assert [path.name for path in (home / "portable/track").iterdir()] == ["good.td6"]


def test_the_plugin_goes_in_once_and_an_edited_copy_is_kept(home):
    plugin = home / ".config/OpenRCT2/plugin/rctai.js"
    assert [install("--plugin").exit_code for _ in range(2)] == [0, 0]
    assert "registerPlugin" in plugin.read_text("utf-8")
    plugin.write_text("// mine")
    assert "delete it" in install("--plugin").stderr
    assert plugin.read_text() == "// mine"


@pytest.mark.parametrize(
    "folder",
    ["Assets", "RCT Classic.app/Contents/Resources", "RCT Classic+.app/Contents/Resources"],
)
def test_rct_classics_designs_are_found(home, folder):
    designs = home / ".steam/steam/steamapps/common/RollerCoaster Tycoon Classic" / folder
    designs.mkdir(parents=True)
    assert game_folders.track_folders() == [designs]


def test_an_rct1_design_goes_in_under_the_suffix_that_the_game_reads_it_by(home):
    packed = encode(bytes(7) + b"\x04" + bytes(200))
    data = packed + checksum(packed).to_bytes(4, "little")
    (home / "oval.td6").write_bytes(data)
    assert install(home / "oval.td6").exit_code == 0
    assert (home / ".config/OpenRCT2/track/oval.td4").read_bytes() == data
