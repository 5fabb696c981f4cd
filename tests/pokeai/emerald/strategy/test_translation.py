from dataclasses import replace

import pytest

from pokeai.battle import Action, Volatile, dex
from pokeai.emerald.situation import Kind, Run, Use
from pokeai.emerald.state.bag import Item
from pokeai.emerald.strategy.translation import Translation, translate_pokemon
from tests.pokeai.battle.dex_tables import TABLES, DexTables, moves, pokemon, situation

MEW, MUK = pokemon("Mew", 50, "Pound, Thrash"), pokemon("Muk", 50)
PLAIN, THRASH = situation([MEW], [MUK]), dex.MOVES["Thrash"]


def active(**changes):
    battlers = (replace(PLAIN.active, **changes), PLAIN.battlers[1])
    return Translation(replace(PLAIN, battlers=battlers), TABLES).battle.ours.active[0]


def counters(changes):
    return bytes(changes.get(offset, 0) for offset in range(28))


def test_the_games_bits_become_volatiles():
    assert active().volatiles == Volatile.NONE
    found = active(volatile=1 << 20 | 1 << 28, lingering=1 << 2, counters=counters({0x18: 1}))
    assert found.volatiles == (
        Volatile.FOCUSED | Volatile.CURSED | Volatile.SEEDED | Volatile.LOAFING
    )


def test_a_counter_counts_only_while_its_bit_is_set():
    stale = counters({0xA: 25, 0xF: 2})
    without = active(counters=stale)
    found = active(counters=stale, volatile=1 << 24, lingering=1 << 5)
    assert (without.substitute, without.perish, found.substitute, found.perish) == (0, 0, 25, 3)


def test_locked_and_disabled_moves():
    locked = active(volatile=1 << 12 | 2 << 10, locked_move=THRASH.number)
    assert (dex.MOVES[locked.locked_move], locked.lock) == (THRASH, 2)
    assert active(locked_move=THRASH.number).locked_move is None
    disabled = active(counters=counters({4: THRASH.number, 0xB: 3}))
    assert (disabled.disabled_slot, disabled.disable) == (1, 3)


@pytest.mark.parametrize(
    ("bits", "weather", "turns"), [(1, "rain", 3), (4, "rain", 0), (0x20, "sun", 3)]
)
def test_weather_from_an_ability_has_no_end(bits, weather, turns):
    battle = Translation(replace(PLAIN, weather=bits, weather_turns=3), TABLES).battle
    assert (battle.weather, battle.weather_turns) == (weather, turns)


def test_numbers_from_an_edited_save_are_brought_within_the_engines_limits():
    edited = replace(MEW, level=255, hp=5000, stats=(5000, 0, 1, 1, 1, 1), pp=(99, 1))
    found = translate_pokemon(edited, TABLES)
    assert (found.level, found.hp, found.stats.attack, found.pp) == (100, 999, 1, (64, 1))


def test_an_item_goes_to_the_games_slot():
    now = situation([MUK, MUK, MEW, replace(MUK, hp=1)], [MUK], Kind(0), out=[2])
    translation = Translation(now, TABLES, [3], {Item.POTION: 1})
    (potion,) = (action for action in translation.battle.actions() if action.kind == "item")
    assert translation.choice(potion) == Use(Item.POTION, 3)
    assert translation.choice(Action("run")) == Run()


def test_an_empty_position_gets_a_fainted_stand_in():
    full = situation([MEW, MUK], [MUK, MUK], Kind.TRAINER | Kind.DOUBLE, out=[0, 1])
    translation = Translation(replace(full, battlers=(None, *full.battlers[1:])), TABLES)
    assert [member.hp for member in translation.battle.ours.out] == [0, MUK.hp]
    assert translation.team == [None, MUK]


def test_the_engine_takes_types_and_powers_from_the_cartridge():
    class Randomised(DexTables):
        def _move(self, move):
            return replace(super()._move(move), type=dex.TYPES["Electric"].number, power=120)

        def _species(self, species):
            return replace(super()._species(species), types=(dex.TYPES["Water"].number,) * 2)

    ours, foe = pokemon("Swampert", 30, "Tackle"), pokemon("Marill", 30)
    changed = Translation(situation([ours], [foe]), Randomised()).battle
    usual = Translation(situation([replace(ours, moves=moves("Thunder"))], [foe]), TABLES).battle
    assert changed.damage("Tackle") == usual.damage("Thunder")
    assert translate_pokemon(MUK, Randomised()).species.types == ("Water",)
