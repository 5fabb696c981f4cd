"""What the jobs choose in battle, and where they look for wild Pokémon."""

from dataclasses import replace

import pytest

from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.maps import Atlas
from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.jobs.battling import share_battle
from pokeai.emerald.jobs.catching import go_for
from pokeai.emerald.jobs.habitats import Way, habitats
from pokeai.emerald.situation import Fight, Kind, Switch, Use
from pokeai.emerald.state.bag import Item
from pokeai.emerald.strategy.keepsakes import FREE_HAND, Keepsakes
from tests.pokeai.battle.dex_tables import TABLES, pokemon, situation
from tests.pokeai.emerald.stand_in import MUDKIP, Console, pack

WILD, BALLS = Kind(0), {Item.POKE_BALL: 5, Item.GREAT_BALL: 1}
QUARRY = pokemon("Swampert", 30)  # hard to catch
STRONG = pokemon("Golem", 60, "Earthquake", personality=1)


def choice(own, wild=QUARRY, kind=WILD, bag=BALLS, is_one_time=False, keepsakes=FREE_HAND):
    now = situation([own], [wild], kind, bag)
    return go_for(now, TABLES, QUARRY.species, is_one_time, keepsakes)


def test_the_quarry_gets_the_hardest_blow_that_cannot_fell_it():
    own = pokemon("Golem", 45, "Earthquake, Tackle, Strength")
    assert choice(own) == Fight(2)
    assert choice(own, is_one_time=True) == Fight(1)  # even by a critical hit


def test_with_no_such_blow_it_gets_the_best_ball():
    assert choice(STRONG) == Use(Item.GREAT_BALL)


def test_others_are_left_to_the_policy_and_so_is_a_quarry_with_no_ball_to_spare():
    assert choice(STRONG, wild=pokemon("Marill", 5)) is None
    assert choice(STRONG, kind=Kind.TRAINER) is None
    precious = {Item.MASTER_BALL: 1, Item.PREMIER_BALL: 1}
    kept = Keepsakes(party=(1,), items=((Item.PREMIER_BALL, 1),))
    assert choice(STRONG, bag=precious, is_one_time=True, keepsakes=kept) is None


@pytest.mark.parametrize(
    ("level", "known", "expected"),
    [(20, "Growl, Tackle", Fight(1)), (20, "Growl", Switch(1)), (3, "Tackle", Switch(1))],
)
def test_a_pupil_fights_only_what_it_can_beat_alone(level, known, expected):
    pupil = pokemon("Zigzagoon", level, known, personality=7)
    now = situation([pupil, STRONG], [pokemon("Marill", 8)], WILD)
    assert share_battle(now, TABLES, pupil=7) == expected
    assert share_battle(replace(now, refused={expected}), TABLES, pupil=7) is None
    assert share_battle(now, TABLES, pupil=1) is None


def test_habitats_add_up_the_slots_of_each_way_and_skip_a_maps_spare_tables():
    console = Console()
    rom = console.rom

    def table(size, *slots):
        rows = b"".join(pack("BBH", 5, 5, MUDKIP * (i in slots)) for i in range(size))
        return rom.store(pack("BxxxI", 20, rom.store(rows)))

    first = pack("BBxx4I", 0, 16, table(12, 0, 11), 0, table(5, 1), table(10, 1, 9))
    spare = pack("BBxx4I", 0, 16, table(12, 1), table(5, 0), 0, 0)
    rom.put(at.ENCOUNTER_HEADERS, "41s", first + spare + b"\xff")
    shares = {Way.WALKING: 0.21, Way.ROCK_SMASH: 0.3, Way.OLD_ROD: 0.3, Way.SUPER_ROD: 0.01}
    assert habitats(MUDKIP, Atlas(rom), console.tables) == {
        way: {Place.ROUTE101: share} for way, share in shares.items()
    }
