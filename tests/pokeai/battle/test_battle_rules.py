"""Rules that the simulator lacks or has otherwise. The figures are worked from the cartridge's."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from pokeai.battle import APPROXIMATIONS, Action, Active, Battle, Pokemon, Side, Volatile, dex


def mew(*moves, speed=100, **facts):
    return Pokemon("Mew", moves or ["Splash"], 50, stats=[200, *[100] * 4, speed], **facts)


def odds(battle, ours, theirs, fact):
    found = Counter()
    for chance, after in battle.outcomes(ours, theirs):
        found[fact(after)] += chance
    return pytest.approx(dict(found))


def kinds(battle, side=0):
    return {action.kind for action in battle.actions(side)}


@pytest.mark.parametrize(
    ("ball", "facts", "threshold"),
    [
        # With odds = rate * ball * (600 - 2 * hp) / 600, each of four shakes passes below
        # 1048560 / sqrt(sqrt(16711680 / odds)) in 65536, every step rounded down.
        ("Poke Ball", {}, 32767),  # odds 15
        ("Great Ball", {}, 36157),  # 22
        ("Ultra Ball", {}, 38835),  # 30
        ("Poke Ball", {"hp": 1}, 43690),  # 44
        ("Poke Ball", {"status": "paralysis"}, 36157),  # 22
        ("Ultra Ball", {"hp": 1, "status": "sleep"}, 61680),  # 178
        ("Master Ball", {}, 65536),
    ],
)
def test_the_catch_formula(ball, facts, threshold):
    battle = Battle(Side([mew()], bag={ball: 2}), Side([mew(**facts)]), wild=True, catch_rate=45)
    chance = (threshold / 65536) ** 4
    assert battle.catch_chance(ball) == pytest.approx(chance)
    outcomes = battle.outcomes(ball, "Splash")
    assert sum(p for p, after in outcomes if after.result == "caught") == pytest.approx(chance)
    assert all(list(after.ours.bag.values()) == [1] for _, after in outcomes)


@pytest.mark.parametrize(
    ("ball", "species", "level", "conditions", "factor"),
    [
        ("Net Ball", "Wurmple", 50, {}, 3),
        ("Net Ball", "Mew", 50, {}, 1),
        ("Dive Ball", "Mew", 50, {"terrain": "underwater"}, 3.5),
        ("Dive Ball", "Mew", 50, {"terrain": "water"}, 1),
        ("Nest Ball", "Mew", 15, {}, 2.5),
        ("Nest Ball", "Mew", 35, {}, 1),
        ("Repeat Ball", "Mew", 50, {"caught_before": True}, 3),
        ("Timer Ball", "Mew", 50, {"turn": 10}, 2),
        ("Timer Ball", "Mew", 50, {"turn": 99}, 4),
    ],
)
def test_special_balls(ball, species, level, conditions, factor):
    wild = Side([Pokemon(species, ["Splash"], level)])
    battle = Battle(Side([mew()]), wild, wild=True, catch_rate=40, **conditions)
    assert battle.catch_chance(ball) == replace(battle, catch_rate=int(40 * factor)).catch_chance()


def test_a_trainer_can_be_neither_fled_nor_robbed():
    battle = Battle(Side([mew()], bag={"Master Ball": 1, "Poke Doll": 1}), Side([mew()]))
    assert kinds(battle) == {"move"}
    assert battle.catch_chance("Master Ball") == 0


@pytest.mark.parametrize(
    ("speed", "attempts", "in_256"),
    [(100, 0, 256), (50, 0, 64), (50, 2, 124), (99, 5, 20)],  # the last wraps around a byte
)
def test_running(speed, attempts, in_256):
    battle = Battle(Side([mew(speed=speed)]), Side([mew()]), wild=True, run_attempts=attempts)
    expected = {("escaped", attempts): in_256 / 256, (None, attempts + 1): 1 - in_256 / 256}
    found = odds(battle, "Run", "Splash", lambda after: (after.result, after.run_attempts))
    assert found == {key: chance for key, chance in expected.items() if chance}


@pytest.mark.parametrize("help_", [{"item": "Smoke Ball"}, {"ability": "Run Away"}])
def test_what_gets_away_from_a_trap(help_):
    trap = Side([mew(ability="Arena Trap")])
    assert kinds(Battle(Side([mew(), mew()]), trap, wild=True)) == {"move"}
    battle = Battle(Side([mew(speed=1, **help_)]), trap, wild=True)
    assert odds(battle, "Run", "Splash", lambda after: after.result) == {"escaped": 1}


@pytest.mark.parametrize(
    ("item", "hp", "status"),
    [
        ("Potion", 30, "paralysis"),
        ("Super Potion", 60, "paralysis"),
        ("Hyper Potion", 200, "paralysis"),
        ("Full Restore", 200, None),
        ("Parlyz Heal", 10, None),
        ("Oran Berry", 20, "paralysis"),
    ],
)
def test_medicine(item, hp, status):
    battle = Battle(Side([mew(hp=10, status="paralysis")], bag={item: 120}), Side([mew()]))
    ours = battle.play(item, "Splash").ours
    assert (ours.team[0].hp, ours.team[0].status, *ours.bag.values()) == (hp, status, 119)


def test_an_item_goes_before_any_move_and_only_where_it_helps():
    bag = {"Potion": 1, "Antidote": 1, "Revive": 1, "Max Potion": 0}
    battle = Battle(Side([mew(hp=45)], bag=bag), Side([mew("Seismic Toss", speed=999)]))
    assert list(map(str, battle.actions())) == ["Splash", "Use Potion"]
    assert battle.play("Potion", "Seismic Toss").ours.team[0].hp == 15


def test_medicine_reaches_the_bench_but_not_the_fainted():
    team = [mew(hp=0), Pokemon("Muk", ["Splash"], 50, hp=9, status="sleep"), mew(hp=50)]
    bag = {"Potion": 1, "Awakening": 1, "X Speed": 1}
    battle = Battle(Side(team, [Active(2)], bag=bag), Side([mew()]))
    items = {str(action) for action in battle.actions() if action.kind == "item"}
    assert items == {"Use Potion", "Use Potion on Muk", "Use Awakening on Muk", "Use X Speed"}
    for name, hp in (("Potion", [0, 9, 70]), ("Use Potion on Muk", [0, 29, 50])):
        assert [member.hp for member in battle.play(name, "Splash").ours.team] == hp
    woken = battle.play("Awakening", "Splash").ours.team[1]
    assert (woken.status, woken.sleep) == (None, 0)


def test_in_doubles_medicine_mends_an_ally_before_any_move():
    ally = Active(1, confusion=3, toxic=4)
    ours = Side([mew(), mew(hp=10, status="toxic")], [Active(0), ally], bag={"Full Restore": 1})
    theirs = Side([mew("Seismic Toss", speed=999), mew()], [Active(0), Active(1)])
    toss = Action("move", 0, 1, Action("move"))
    after = Battle(ours, theirs).play("Use Full Restore on Mew + Splash", toss).ours
    assert (after.team[1].hp, after.team[1].status) == (150, None)
    assert (after.active[1].confusion, after.active[1].toxic) == (0, 0)


def test_a_full_bag_for_a_whole_team_fits_in_the_list_of_plans():
    potions = [item for item in dex.ITEMS if item.use in ("medicine", "berry") and item.amount]
    bag = dict.fromkeys(potions[:16], 1)
    out, team = [Active(0), Active(1)], [mew("Pound", "Cut", "Slam", "Bite", hp=1)] * 6
    n_items, n_others = 6 * len(bag), 8 + 4
    n_plans = n_others * (n_others + 2 * n_items) - 4  # both cannot switch to the same one
    assert len(Battle(Side(team, out, bag=bag), Side(team, out)).actions()) == n_plans > 2000


def test_a_revived_pokemon_can_be_sent_out():
    battle = Battle(Side([mew(), mew(hp=0)], bag={"Revive": 1}), Side([mew()]))
    after = battle.play("Revive", "Splash")
    assert after.ours.team[1].hp == 100
    assert kinds(after) == {"move", "switch"}


def test_battle_items():
    bag = dict.fromkeys(["X Speed", "Dire Hit", "Guard Spec."], 1)
    battle = Battle(Side([mew()], bag=bag), Side([mew("Splash", "Growl")]))
    battle = battle.play("X Speed", "Splash").play("Dire Hit", "Splash").play("Guard Spec", "Growl")
    active = battle.ours.active[0]
    assert (active.stages.speed, active.stages.attack, active.volatiles) == (1, 0, Volatile.FOCUSED)


@pytest.mark.parametrize(
    ("badge", "move", "side", "top_roll"),
    [
        # 22 * 80 * attack // defense // 50 + 2, where a badge makes 100 into 110.
        (2, "Strength", 0, 37),
        (1, "Strength", 0, 40),
        (1, "Strength", 1, 37),
        (5, "Strength", 1, 34),
        (1, "Waterfall", 0, 37),
        (7, "Waterfall", 0, 40),
        (7, "Waterfall", 1, 34),
    ],
)
def test_badges_raise_stats_by_a_tenth(badge, move, side, top_roll):
    battle = Battle(Side([mew()], badges=[badge]), Side([mew()]))
    assert battle.damage(move, side)[-1] == top_roll


@pytest.mark.parametrize(("speed", "wins"), [(109, 1), (110, 0.5), (111, 0)])
def test_the_third_badge_raises_speed(speed, wins):
    battle = Battle(Side([mew("Swift", hp=1)], badges=[3]), Side([mew("Swift", hp=1, speed=speed)]))
    assert sum(p for p, after in battle.outcomes("Swift", "Swift") if after.result == "won") == wins


def pair(*team, **facts):
    return Side(team, [Active(0), Active(1)], **facts)


@pytest.mark.parametrize(
    ("move", "screen", "partner_hp", "top_roll"),
    [
        # Before the last 2 is added, Surf does 41 and Earthquake 44.
        ("Surf", 0, 200, 22),
        ("Surf", 0, 0, 43),
        ("Earthquake", 0, 200, 46),
        ("Earthquake", 5, 200, 30),
        ("Earthquake", 5, 0, 24),
    ],
)
def test_damage_in_doubles(move, screen, partner_hp, top_roll):
    battle = Battle(pair(mew(), mew()), pair(mew(), mew(hp=partner_hp), reflect=screen))
    assert battle.damage(move)[-1] == top_roll


def test_a_spread_move_stays_halved_after_it_fells_its_first_target():
    battle = Battle(pair(mew("Surf"), mew()), pair(mew(hp=1), mew()))
    _, after = battle.outcomes("Surf", "Splash", "average")[0]
    assert [member.hp for member in after.theirs.team] == [0, 200 - 20]


def test_two_trainers_keep_to_their_own_teams():
    theirs = Side([mew(hp=0), mew(), mew(), mew()], [Active(0), Active(2)], split=2)
    battle = Battle(pair(mew(), mew()), theirs)
    assert battle.actions(1) == [Action("switch", 1, partner=Action("pass"))]


def test_pressure_charges_for_each_pokemon_that_a_move_is_aimed_at():
    presser = mew(ability="Pressure")
    battle = Battle(pair(mew("Earthquake", "Rain Dance"), presser), pair(presser, presser))
    after = battle.play("Earthquake", "Splash").play("Rain Dance", "Splash")
    assert after.ours.team[0].pp == (10 - 4, 5 - 1)


@pytest.mark.parametrize(("move", "pp"), [("Struggle", 0), ("Assist", 1)])
def test_struggle_and_called_moves_pick_either_foe(move, pp):
    battle = Battle(pair(mew("Assist", pp=[pp]), mew("Pound")), pair(mew(), mew()))
    ours = battle.actions()[0]  # the partner aims at the first foe
    assert ours.name == move
    hurt = odds(battle, ours, "Splash", lambda after: after.theirs.team[1].hp < 200)
    assert hurt == {True: 0.5, False: 0.5}


def test_fury_cutter_outlasts_other_moves_but_not_an_item():
    battle = Battle(Side([mew()], [Active(streak=2)], bag={"X Speed": 1}), Side([mew()]))
    assert battle.play("Splash", "Splash").ours.active[0].streak == 2
    assert battle.play("X Speed", "Splash").ours.active[0].streak == 0


def test_mirror_move_copies_only_what_landed_from_the_foe_still_there():
    battle = Battle.start([mew("Mirror Move")], [mew("Sonic Boom", speed=200), mew()])
    hp = odds(battle, "Mirror Move", "Sonic Boom", lambda after: after.theirs.team[0].hp)
    assert hp == {180: 0.81, 200: 0.19}
    hit = battle.outcomes("Mirror Move", "Sonic Boom")[0].battle
    assert odds(hit, "Mirror Move", "Mew", lambda after: after.theirs.team[1].hp) == {200: 1}


def test_sleep_lasts_from_one_to_four_turns_evenly():
    battle = Battle.start([mew("Splash", speed=200)], [mew("Spore", "Splash")])
    battle, asleep, woke = battle.play("Splash", "Spore"), 1, []
    while asleep:
        outcomes = battle.outcomes("Splash", "Splash")
        sleeping = [each for each in outcomes if each.battle.ours.team[0].status]
        stays, battle = sleeping[0] if sleeping else (0, None)
        woke.append(asleep * (1 - stays))
        asleep *= stays
    assert woke == pytest.approx([0, 0.25, 0.25, 0.25, 0.25])


@pytest.mark.parametrize(("clause", "status"), [(False, "sleep"), (True, None)])
def test_the_sleep_clause(clause, status):
    battle = Battle.start([mew("Spore")], [mew(), mew(status="sleep")], sleep_clause=clause)
    assert battle.play("Spore", "Splash").theirs.team[0].status == status


@pytest.mark.parametrize(("clause", "chance"), [(False, 0.1), (True, 0)])
def test_the_freeze_clause(clause, chance):
    slow = mew("Ice Beam", speed=1)  # so that its target has no turn in which to thaw
    battle = Battle.start([slow], [mew(), mew(status="freeze")], freeze_clause=clause)
    outcomes = battle.outcomes("Ice Beam", "Splash")
    frozen = sum(p for p, after in outcomes if after.theirs.team[0].status)
    assert frozen == pytest.approx(chance)


def test_no_move_but_splash_always_does_nothing():
    """Each move has a rule: in one of a few positions, it leaves more behind than Splash does."""
    foe = mew("Ember", "Tail Glow", "Growl", "Splash", item="Leftovers", gender="M", hp=150)
    foe = replace(foe, ability="Blaze")

    def positions(move):
        own = mew(move, "Swift", speed=101, gender="F", hp=120, used_item="Leftovers")
        known = Active(stockpile=1, last_received="Ember", stages=dex.Stages(1))
        ours = Side([own, mew("Pound", "Growl")], [known])
        seen = Active(last_move="Growl", volatiles=Volatile.NEW)
        for reply in ("Ember", "Tail Glow", "Growl"):
            yield Battle(ours, Side([foe, foe], [seen])), reply
        yield Battle(ours, Side([mew("Swift")]), wild=True), "Swift"
        yield Battle(ours, Side([replace(foe, status="sleep")])), "Splash"
        for status in ("sleep", "burn"):
            yield Battle.start([replace(own, status=status)], [foe]), "Splash"
        yield Battle(pair(own, mew("Swift")), pair(mew("Pound"), foe)), "Pound on Mew + Splash"
        yield Battle(pair(mew("Swift"), own), pair(mew("Pound"), foe)), "Pound on Mew + Splash"

    def traces(move):
        for battle, reply in positions(move):
            found = []
            for _, after in battle.outcomes(battle.actions()[0], reply, "average", 0.02):
                found.append((after.result, after.weather, *map(without_moves, after.sides)))
            yield found

    def without_moves(side):
        team = [(each.hp, each.status, each.item) for each in side.team]
        active = [replace(each, last_move=None, last_received=None) for each in side.active]
        return vars(side) | {"team": team, "active": active}

    idle = list(traces("Splash"))
    inert = [m.name for m in dex.MOVES if all(map(list.__eq__, traces(m), idle))]
    assert inert == ["Splash"]


def test_approximations_are_in_the_manual_and_named_as_the_dex_spells_them():
    page = Path(__file__).parents[3].joinpath("docs/battle-engine.md").read_text(encoding="utf-8")
    assert "".join(f"| {name} | {text} |\n" for name, text in APPROXIMATIONS.items()) in page
    for name in filter(lambda name: name[0].isupper(), APPROXIMATIONS):
        assert str(dex.MOVES.get(name) or dex.ITEMS[name]) == name
