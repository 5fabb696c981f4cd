"""Damage against @smogon/calc's rolls, or the cartridge's where the two differ."""

import json
from pathlib import Path

from pokeai.battle import Active, Battle, Pokemon, Side, Stages, Volatile
from pokeai.showdown.view import STATUSES
from tests.pokeai.battle.battles import STATS

WEATHERS = {None: None, "Rain": "rain", "Sun": "sun", "Sand": "sand", "Hail": "hail"}


def side(facts, move, **screens):
    pokemon = Pokemon(
        facts["species"],
        [move],
        facts["level"],
        ability=facts["ability"],
        item=facts["item"],
        stats=[facts["stats"][stat] for stat in STATS],
        hp=facts["current_hp"],
        status=STATUSES.get(facts["status"]),
    )
    active = Active(
        stages=Stages(*(facts["boosts"][stat] for stat in STATS[1:5])),
        volatiles=Volatile.FIRED_UP if facts["flash_fire_active"] else Volatile.NONE,
    )
    return Side([pokemon], [active], **screens)


def mismatches(path):
    cases = [json.loads(line) for line in path.read_text().splitlines()]
    assert len(cases) >= 100
    for case in cases:
        move = case["move"]["number"]
        screens = {screen: 5 * case[screen] for screen in ("reflect", "light_screen")}
        battle = Battle(
            side(case["attacker"], move),
            side(case["defender"], move, **screens),
            weather=WEATHERS[case["weather"]],
        )
        ours = list(battle.damage(move, critical=case["crit_requested"]))
        theirs = (case["cartridge_differs"] or case)["rolls_per_hit"]
        if ours != theirs:
            yield case["id"], case["move"]["name"], ours, theirs


def test_every_reference_case(reference_data):
    assert not list(mismatches(reference_data / "emerald" / "damage-vectors.jsonl"))


def test_a_sample_of_each_group():
    assert not list(mismatches(Path(__file__).with_name("damage_sample.jsonl")))
