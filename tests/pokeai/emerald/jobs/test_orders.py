"""Jobs as people write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokeai import JobError
from pokeai.emerald.cartridge.places import Place, name_of
from pokeai.emerald.jobs import reach
from pokeai.emerald.jobs.battling import Beat, Train
from pokeai.emerald.jobs.catching import Catch
from pokeai.emerald.jobs.names import Index, Names, places, spelt
from pokeai.emerald.jobs.orders import FORMS, read_order
from pokeai.emerald.jobs.party import Deposit, Teach, Withdraw
from pokeai.emerald.jobs.trips import Buy, Go, Heal

NAMES = Names(None)
NAMES.species = Index("Pokémon", [("Ralts", 1), ("Mr. Mime", 2), ("Nidoran♀", 3), ("Porygon2", 4)])
NAMES.moves = Index("move", [("Rock Tomb", 1), ("TM39", 1), ("Mud-Slap", 2), ("Overheat", 3)])
NAMES.items = Index("item", [("Poké Ball", 1), ("X Attack", 2), ("TM05", 3), ("Antidote", 4)])
NAMES.trainers = Index("trainer", [("Tate&Liza", 1), ("Grunt", 2), ("Grunt", 3)])


@pytest.mark.parametrize(
    ("order", "job"),
    [
        ("go Mauville City", Go((Place.MAUVILLE_CITY,))),
        ("  GO to\tmauville\u00a0", Go((Place.MAUVILLE_CITY,))),
        ("go route101", Go((Place.ROUTE101,))),
        ("go Mt. Chimney", Go((Place.MT_CHIMNEY,))),
        ("go Steven\u2019s House", Go((Place.MOSSDEEP_CITY_STEVENS_HOUSE,))),
        ("go Mauville Gym", Go((Place.MAUVILLE_CITY_GYM,))),
        ("Heal", Heal()),
        ("catch a RALTS", Catch(1)),
        ("catch nidoran f", Catch(3)),
        ("train Ralts to level 20", Train(1, 20)),
        ("train porygon2 100", Train(4, 100)),
        ("beat Tate and Liza", Beat((1,))),
        ("beat grunt", Beat((2, 3))),
        ("buy poke ball", Buy(1, 1)),
        ("buy 5 Poke\u0301 Ball", Buy(1, 5)),
        ("buy pokeball x12", Buy(1, 12)),
        ("buy 3 X Attack", Buy(2, 3)),
        ("buy 3x X Attack", Buy(2, 3)),
        ("buy antidote", Buy(4, 1)),
        ("buy tm 5", Buy(3, 1)),
        ("buy TM05 2", Buy(3, 2)),
        ("teach Mr. Mime tm39 over mud slap", Teach(2, 1, 2)),
        ("teach Ralts Overheat", Teach(1, 3)),
        ("deposit mr mime", Deposit(2)),
        ("withdraw Ralts", Withdraw(1)),
    ],
)
def test_a_job_is_read_however_it_is_typed(order, job):
    assert read_order(order, NAMES) == job


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ("", "is not a job"),
        ("Ralts", "in quotes, that begins with go, heal"),
        ("catch", "write it as 'catch POKEMON'"),
        ("heal Ralts", "write it as 'heal'"),
        ("catch Rlats", "no Pokémon called 'Rlats': did you mean Ralts?"),
        ("go Route 10", "no place called 'Route 10'"),
        ("go ???", "no place called"),
        ("train Ralts", "write it as 'train POKEMON LEVEL'"),
        ("train Ralts 101", "a level is from 1 to 100, not 101"),
        ("buy 0 Antidote", "a count is from 1 to 99"),
        ("buy -1 Antidote", "a count is from 1 to 99"),
        ("buy 2 Antidote 3", "two counts"),
        ("go " + "x" * 1000, "at most 200 letters"),
        (["heal"], "a job is a line"),
    ],
)
def test_a_bad_job_says_what_is_wrong(order, message):
    with pytest.raises(JobError) as error:
        read_order(order, NAMES)
    assert message in str(error.value)


@given(st.sampled_from(list(FORMS)), st.text(max_size=30))
def test_any_text_is_a_job_of_its_verb_or_a_job_error(verb, text):
    try:
        assert read_order(f"{verb} {text}", NAMES).verb == verb
    except JobError as error:
        assert "\n" not in str(error)


def test_each_of_the_518_maps_has_a_name_that_finds_it_alone():
    assert len(Place) == 518
    for place in Place:
        assert places(name_of(place).upper()) == [place]


def test_a_name_that_several_maps_begin_with_means_those_and_no_others():
    assert {name_of(place)[:12] for place in places("granite cave")} == {"Granite Cave"}
    assert Place.ROUTE121_SAFARI_ZONE_ENTRANCE not in places("Safari Zone")


def test_each_reason_for_a_map_to_stand_apart_is_some_maps():
    assert {reach.why_apart(place) for place in Place} == {None, *reach._APART.values()}
    assert not any(map(reach.why_apart, range(Place.ROUTE134 + 1)))


def test_the_cartridges_capitals_are_spelt_as_in_a_sentence():
    names = ["POKé BALL", "KING'S ROCK", "TM39", "HP UP", "FARFETCH'D"]
    assert list(map(spelt, names)) == ["Poké Ball", "King's Rock", "TM39", "HP Up", "Farfetch'd"]
