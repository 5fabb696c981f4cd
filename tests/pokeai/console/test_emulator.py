import contextlib
import gzip
import hashlib
import struct
import sys
import time
import zipfile
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pokeai
from pokeai import Button, Emulator, PokeaiError, RamSearch, RomError, SaveError
from pokeai.console import saves
from pokeai.console.emulator import ROM, retro_action
from pokeai.emerald import integration
from pokeai.emerald.cartridge import addresses, text
from tests.pokeai.cartridge import BUTTONS, DIGEST, FRAMES, cartridge

CLOCK_ERRORS = 0x03000DB8  # sErrorStatus, in rtc.c

retro = pytest.importorskip("stable_retro")


@pytest.fixture
def emulator():
    with Emulator(cartridge(), draw_every=1) as emulator:
        emulator.step(frames=2)
        yield emulator


def as_png(state, battery=None):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    png = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", bytes(13)) + chunk(b"gbAs", zlib.compress(state))
    for tag, extra in [(1, b"picture"), (2, battery)] if battery else []:
        png += chunk(b"gbAx", struct.pack("<II", tag, len(extra)) + zlib.compress(extra))
    return png


def with_extras(state, battery):
    start = len(state) + 48
    table = struct.pack("<IIQIIQ16x", 1, 7, start, 2, len(battery), start + 7)
    return state + table + b"picture" + battery


def as_newer(state):
    """As mGBA 0.10 lays it out: a count of the sound hardware is where the video timer was."""
    newer = bytearray(b"\7\0\0\1BIOS" + state[8:])
    newer[0x1E0:0x1E4], newer[0x1F4:0x1F8] = b"\0\0\0\x70", state[0x1E0:0x1E4]
    return bytes(newer)


def as_retroarch(state):
    blocks = [b"RPLY\3\0\0\0abc\0\0\0\0\0", b"MEM ", struct.pack("<I", len(state)), state]
    return b"".join([b"RASTATE\1", *blocks, b"END \0\0\0\0"])


def as_rzip(data, size=0x18000):
    parts = [zlib.compress(data[at : at + size]) for at in range(0, len(data), size)]
    head = b"#RZIPv\1#" + struct.pack("<IQ", size, len(data))
    return head + b"".join(struct.pack("<I", len(part)) + part for part in parts)


def test_each_button_reaches_the_cartridge_and_the_log(emulator):
    presses = [*Button, Button.A | Button.UP, Button.NONE]
    for buttons in presses:
        emulator.step(buttons)
        assert emulator.u16(BUTTONS) == buttons
    assert list(emulator.log[2:]) == presses and emulator.frame == 2 + len(presses)


def test_reads_are_little_endian_and_bounded(emulator):
    assert emulator.u32(ROM) == 0xEA00002E and emulator.u16(ROM + 2) == 0xEA00
    assert (emulator.u8(ROM + 3), emulator.s8(ROM + 3)) == (0xEA, -0x16)
    assert emulator.s16(ROM + 2) == -0x1600
    assert emulator.read(ROM + 0xA0, 6) == b"POKEAI"
    for address, size in [(0x0203FFFF, 2), (0x01000000, 0), (-1, 1), (1 << 40, 1), (ROM, -1)]:
        with pytest.raises(IndexError):
            emulator.read(address, size)


def test_a_closed_emulator_refuses_and_frees_the_slot(emulator):
    with pytest.raises(PokeaiError, match="one emulator"):
        Emulator(cartridge())
    emulator.close()
    for call in (emulator.step, emulator.screen, emulator.get_state):
        with pytest.raises(PokeaiError, match="closed"):
            call()
    with pytest.raises(IndexError):
        emulator.u8(BUTTONS)
    Emulator(cartridge()).close()


def test_the_screen_is_rgb(emulator):
    emulator.step(Button.RIGHT, 3)  # as a colour: half red
    assert emulator.screen().shape == (160, 240, 3)
    assert emulator.screen()[80, 120].tolist() == [128, 0, 0]


def test_hooks_run_on_multiples_of_their_period(emulator):
    calls = []
    emulator.every(3, lambda: calls.append((3, emulator.frame)))
    emulator.every(4, lambda: calls.append((4, emulator.frame)))
    emulator.step(frames=7)
    assert calls == [(3, 3), (4, 4), (3, 6), (4, 8), (3, 9)]


@pytest.mark.parametrize(
    "pack",
    [bytes, gzip.compress, as_png, as_newer, as_retroarch, lambda s: as_rzip(as_retroarch(s))],
    ids=["raw", "gzip", "png", "newer", "retroarch", "rzip"],
)
def test_states_load_in_every_wrapping(emulator, pack):
    emulator.step(Button.A, 3)
    state = emulator.get_state()
    emulator.step(Button.B, 3)
    digest = emulator.u32(DIGEST)
    emulator.set_state(pack(state))
    emulator.step(Button.B, 3)
    assert emulator.u32(DIGEST) == digest


def test_a_bad_state_is_an_error_and_changes_nothing(emulator):
    state = emulator.get_state()
    emulator.step(Button.A)
    before = emulator.get_state()
    for bad, message in [
        (b"", "not an mGBA"),
        (bytes(len(state)), "not an mGBA"),
        (gzip.compress(state)[:-9], "cut short"),
        (gzip.compress(bytes(8 << 20)), "too large"),
        (as_png(state)[:30], "no save state"),
        (state[:0x1C] + b"AXVE" + state[0x20:], "another game"),
        (state[:0x08] + b"hack" + state[0x0C:], "a hack"),
        (state[:0x68] + b"\xff" * 4 + state[0x6C:], "refused"),  # negative cycles
        (state[:0x406] + b"\xff\x7f" + state[0x408:], "damaged"),  # a scanline off the screen
    ]:
        with pytest.raises(SaveError, match=message):
            emulator.set_state(bad)
    assert emulator.get_state() == before


STATE = b"\2\0\0\1".ljust(saves.STATE_SIZE, b"\0")


@given(
    st.sampled_from([gzip.compress(STATE), as_png(STATE), as_rzip(as_retroarch(STATE))]), st.data()
)
def test_a_damaged_file_is_refused_or_unharmed(file, data):
    at = data.draw(st.integers(0, len(file)))
    damaged = (
        file[:at] + data.draw(st.binary(max_size=4)) + file[at + data.draw(st.integers(0, 4)) :]
    )
    with contextlib.suppress(SaveError):
        assert saves.unpack_state(damaged) == STATE


def test_a_battery_save_goes_in_and_comes_out():
    battery = bytes(range(256)) * 512
    with pytest.raises(SaveError, match="128 KB"):
        Emulator(cartridge(), battery[:1000])
    with Emulator(cartridge(), battery + b"clock of newer mGBA") as emulator:
        emulator.step(frames=2)
        assert emulator.battery() == battery


FLASH = hashlib.shake_128(b"flash").digest(saves.BATTERY_SIZE)


@pytest.mark.parametrize(
    ("file", "flash"),
    [
        (FLASH + bytes(512), FLASH),
        (FLASH.ljust(1 << 20, b"\xff"), FLASH),
        (as_rzip(FLASH), FLASH),
        (FLASH[:0x1C000], FLASH[:0x1C000] + b"\xff" * 0x4000),
        (FLASH[:0x10000], 2 * FLASH[:0x10000]),
        (FLASH[:0x10000] + bytes(16), 2 * FLASH[:0x10000]),
    ],
    ids=["mister", "padded", "rzip", "short", "64 KB", "64 KB and clock"],
)
def test_battery_saves_load_in_every_size(file, flash):
    assert saves.checked_battery(file) == flash


def test_a_state_is_not_taken_for_a_padded_battery_save():
    for file in (STATE, gzip.compress(STATE), as_png(STATE)):
        with pytest.raises(SaveError, match="it is a save state"):
            saves.checked_battery(file)


@pytest.mark.parametrize(
    "pack", [as_png, with_extras, lambda *parts: as_rzip(as_retroarch(with_extras(*parts)))]
)
def test_the_battery_save_inside_a_state_is_kept_unless_another_is_given(emulator, pack):
    state = emulator.get_state()
    emulator.close()
    for given_battery, expected in [(None, FLASH), (FLASH[::-1], FLASH[::-1])]:
        with Emulator(cartridge(), given_battery, state=pack(state, FLASH)) as loaded:
            assert loaded.battery() == expected
    assert saves.embedded_battery(pack(state, b"\xff" * saves.BATTERY_SIZE)) is None


def test_a_newer_state_is_converted_once_and_not_where_a_run_played_it_as_it_was(
    emulator, tmp_path
):
    state, file = emulator.get_state(), tmp_path / "start.state"
    file.write_bytes(gzip.compress(as_newer(state)))
    converted = saves.read_state(file)
    assert converted[:4] == state[:4] and converted[8:0x1F4] == state[8:0x1F4]
    assert saves.unpack_state(converted) == converted
    assert saves.unpack_state(saves.read_recorded_state(file))[1:] == as_newer(state)[1:]


def test_a_slow_computer_does_not_call_a_sound_state_damaged(emulator):
    class Slow:
        set_state = emulator._retro.set_state

        def step(self):
            done = time.process_time() + 0.02
            while time.process_time() < done:
                pass

    state = emulator.get_state()
    emulator._retro = Slow()
    emulator.set_state(state)
    assert emulator.get_state() == state


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "stable_retro", None)
    with pytest.raises(PokeaiError, match=r"\[emerald\]"):
        Emulator(cartridge())


def test_ram_search_narrows_to_the_value(emulator):
    counter, buttons = RamSearch(emulator, size=4), RamSearch(emulator)
    emulator.step(Button.UP, 5)
    assert counter.increased().addresses == [BUTTONS, FRAMES, DIGEST]
    assert buttons.equal(Button.UP).unchanged().addresses == [BUTTONS]
    emulator.step(Button.A, 7)
    assert counter.changed(by=7).addresses == [FRAMES]
    assert len(buttons.decreased()) == 1 and len(buttons.changed()) == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no ROM file"),
        (b"hello", "not a Game Boy Advance ROM"),
        (cartridge(b"BPEE"), "hack"),
        (cartridge(b"BPEF"), "French"),
        (cartridge(b"AXVE"), "another game"),
    ],
    ids=range(5),
)
def test_a_wrong_rom_is_named(tmp_path, content, message):
    if content:
        (tmp_path / "game.gba").write_bytes(content)
    with pytest.raises(RomError, match=message):
        pokeai.read_rom(tmp_path / "game.gba")


def test_a_zipped_rom_is_found_by_the_environment(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "é.zip", "w") as archive:
        archive.writestr("Game (USA).GBA", cartridge())
        archive.writestr("__MACOSX/._Game (USA).gba", "")
    monkeypatch.setenv("POKEAI_ROM", str(tmp_path / "é.zip"))
    monkeypatch.setattr("pokeai.emerald.cartridge.rom.SHA1", hashlib.sha1(cartridge()).hexdigest())
    assert pokeai.read_rom() == cartridge()


def make_env(folder):
    pokeai.write_integration(folder)
    retro.data.Integrations.add_custom_path(str(folder))
    inttype = retro.data.Integrations.CUSTOM_ONLY
    env = retro.make(integration.GAME, inttype=inttype, render_mode=None)
    retro.data.Integrations.clear_custom_paths()
    env.reset()
    return contextlib.closing(env)


def test_the_integration_passes_start_and_names_values(tmp_path, monkeypatch):
    monkeypatch.setattr(integration, "read_rom", lambda _: cartridge())
    with make_env(tmp_path) as env:
        env.data.memory.assign(addresses.PLAYER_PARTY + 0x54, "|u1", 5)
        _, reward, _, _, info = env.step(retro_action(Button.START))
        assert env.data.memory.extract(BUTTONS, "<u2") == Button.START
        assert info["party1_level"] == reward == 5
    with pytest.raises(FileExistsError):
        pokeai.write_integration(tmp_path)


def test_the_real_game_plays_alike_in_gym_retro_and_has_no_clock(rom, tmp_path):
    presses = [Button.A * (frame % 4 == 1) for frame in range(1200)]
    with Emulator(rom) as emulator:
        for buttons in presses:
            emulator.step(buttons)
        memory = saves.memory_sha1(emulator.get_state())
        assert emulator.u16(CLOCK_ERRORS) & 0x0FF0  # so the game uses a fixed date
    with make_env(tmp_path) as env:
        for buttons in presses[1:]:  # reset has played one frame
            env.step(retro_action(buttons))
        assert saves.memory_sha1(env.em.get_state()) == memory


def test_text_is_decoded_without_its_control_codes(rom):
    names = addresses.SPECIES_NAMES - ROM
    assert [text.decode(rom[names + 11 * n :][:11]) for n in (29, 283)] == ["NIDORAN♀", "MUDKIP"]
    pause = b"\xfc\x08\xff"
    assert (
        text.decode(text.encode("Hi,") + pause + b"\xfe" + text.encode("é!") + b"\xffA") == "Hi, é!"
    )
