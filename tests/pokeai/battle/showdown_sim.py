"""Plays turns on @pkmn/sim and looks for each outcome among ours.

npm install --prefix FOLDER @pkmn/sim@0.10.11 @pkmn/randoms@0.10.6
NODE_PATH=FOLDER/node_modules python -m tests.pokeai.battle.showdown_sim random 10000
NODE_PATH=FOLDER/node_modules python -m tests.pokeai.battle.showdown_sim random 100 --replays 200
"""

import json
import math
import random
import subprocess
from collections import Counter
from functools import cache
from pathlib import Path

import click

from pokeai.battle import Active, Battle, Pokemon, Side, Stages, Volatile, dex
from pokeai.battle.core._position import unpack
from pokeai.battle.position import MAX_PATHS, ROLLS
from pokeai.showdown.positions import SCREENS, VOLATILES, WEATHERS
from pokeai.showdown.view import STAGES, STATUSES
from tests.pokeai.battle.battles import STATS

SURPRISING = 3.3  # standard deviations: by chance, one position in 2,000
ALL_ROLLS = ROLLS.index("all")
ALL_VOLATILES = VOLATILES | {
    "minimize": Volatile.MINIMIZED,
    "defensecurl": Volatile.CURLED,
    "fly": Volatile.AIRBORNE,
    "bounce": Volatile.AIRBORNE,
    "dig": Volatile.BURIED,
    "dive": Volatile.SUBMERGED,
    "mudsport": Volatile.MUDDY,
    "watersport": Volatile.SOAKED,
    "rage": Volatile.RAGING,
    "grudge": Volatile.GRUDGING,
    "imprison": Volatile.IMPRISONING,
    "mustrecharge": Volatile.RECHARGING,
}
COMPARED = sum(set(ALL_VOLATILES.values()))
COUNTERS = {
    "confusion": ("confusion", "time"),
    "substitute": ("substitute", "hp"),
    "wrap": ("partiallytrapped", "duration"),
    "encore": ("encore", "duration"),
    "disable": ("disable", "duration"),
    "taunt": ("taunt", "duration"),
    "yawn": ("yawn", "duration"),
    "perish": ("perishsong", "duration"),
    "stockpile": ("stockpile", "layers"),
    "charge": ("charge", "duration"),
    "bide": ("bide", "totalDamage"),
}


def is_installed():
    script = "require.resolve('@pkmn/sim'); require.resolve('@pkmn/randoms')"
    try:
        return subprocess.run(["node", "-e", script], capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


def simulate(kind, n_turns, replays=0):
    command = ["node", Path(__file__).with_suffix(".js"), kind, str(n_turns), str(replays)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as node:
        yield from map(json.loads, node.stdout)
    assert node.returncode == 0


def read_pokemon(facts):
    return Pokemon(
        facts["species"],
        [move for move, _ in facts["moves"]],
        facts["level"],
        ability=facts["ability"],
        item=facts["item"],
        used_item=facts["used_item"],
        stats=[facts["stats"][stat] for stat in STATS],
        hp=facts["hp"],
        pp=[pp for _, pp in facts["moves"]],
        status=STATUSES.get(facts["status"]),
        sleep=facts["counters"].get("time", 0),
        gender=facts["gender"] or None,
        hidden_power=facts["hidden_power"],
    )


def read_lock(states):
    if "twoturnmove" in states and states["twoturnmove"]["move"] in states:
        return states["twoturnmove"]["move"], 0
    if "lockedmove" in states:
        return states["lockedmove"]["move"], states["lockedmove"]["trueDuration"]
    for move in ("rollout", "iceball"):
        if move in states and states[move]["hitCount"] < 5:
            return move, 5 - states[move]["hitCount"]
    for move in ("uproar", "bide"):
        if move in states:
            return move, states[move]["duration"]
    return None, 0


def read_active(facts, side, picture):
    states, moves = facts["volatiles"], [move for move, _ in facts["moves"]]
    foes = picture["sides"][1 - side]["active"]
    own = picture["sides"][side]["team"][facts["index"]]
    flags = {flag: states[name] for name, flag in ALL_VOLATILES.items() if name in states}
    forms = {
        member["species"]: (i, index)
        for i in (side, 1 - side)
        for index, member in enumerate(picture["sides"][i]["team"])
    }
    locked_move, lock = read_lock(states)
    disabled = states.get("disable", {}).get("move")
    return Active(
        facts["index"],
        stages=Stages(*(facts["boosts"][stat] for stat in STAGES)),
        volatiles=sum(flags)
        + Volatile.LOAFING * (facts["loafing"] and facts["ability"] == "truant")
        + Volatile.PASSING * facts["passing"]
        + Volatile.NEW * (facts["age"] == 1),
        by_second=sum(
            flag
            for flag, state in flags.items()
            if flag < 32 and state.get("sourceSlot", "a")[-1] == "b"
        ),
        types=facts["types"],
        ability=facts["ability"],
        moves=moves,
        form=forms.get(facts["form"]),
        borrowed_pp=[pp for _, pp in facts["moves"]],
        toxic=own["counters"].get("stage", 0),
        disabled_slot=moves.index(disabled) if disabled in moves else 0,
        protects=int(math.log2(states.get("stall", {}).get("counter", 1))),
        streak=states.get("furycutter", {}).get("multiplier", 0).bit_length(),
        lock_on=max(foe["volatiles"].get("lockon", {}).get("duration", 0) for foe in foes),
        last_move=states.get("encore", {}).get("move") or facts.get("last_move"),
        last_received=facts.get("last_received"),
        choice_move=states.get("choicelock", {}).get("move")
        if own["item"] == "choiceband"
        else None,
        locked_move=locked_move,
        lock=lock,
        **{name: states.get(state, {}).get(key, 0) for name, (state, key) in COUNTERS.items()},
    )


def read_battle(picture):
    sides = []
    for side, facts in enumerate(picture["sides"]):
        conditions, slots = facts["conditions"], [*facts["slots"], {}][:2]
        futures = [slot.get("futuremove", {}) for slot in slots]
        sides.append(
            Side(
                [read_pokemon(member) for member in facts["team"]],
                [read_active(active, side, picture) for active in facts["active"]],
                spikes=conditions.get("spikes", {}).get("layers", 0),
                wish=[slot.get("wish", {}).get("duration", 0) for slot in slots],
                future_sight=[f["endingTurn"] + 2 - picture["turn"] if f else 0 for f in futures],
                future_damage=[future.get("damage", 0) for future in futures],
                **{
                    ours: conditions.get(name, {}).get("duration", 0)
                    for name, ours in SCREENS.items()
                },
            )
        )
    return Battle(
        *sides, weather=WEATHERS.get(picture["weather"]), weather_turns=picture["weather_turns"]
    )


def summary(battle):
    """What the two engines must agree on. Hidden durations count only as running or not."""
    facts = {"weather": battle.weather, "result": battle.result}
    for s, side in enumerate(battle.sides):
        for i, member in enumerate(side.team):
            facts[s, i, "hp"] = member.hp
            if member.hp and not battle.result:
                facts |= {(s, i, name): getattr(member, name) for name in ("status", "item", "pp")}
        if battle.result:
            continue
        facts |= {(s, name): getattr(side, name) for name in (*SCREENS.values(), "spikes")}
        for p, (active, member) in enumerate(zip(side.active, side.out, strict=True)):
            if member.hp:
                facts[s, p, "volatiles"] = Volatile(active.volatiles & COMPARED)
                facts[s, p, "ability"] = dex.ABILITIES[active.ability or member.ability]
                facts[s, p, "types"] = {dex.TYPES[t] for t in active.types or member.species.types}
                for name in ("index", "stages", "substitute", "stockpile", "perish", "yawn"):
                    facts[s, p, name] = getattr(active, name)
                for name in ("confusion", "wrap", "encore", "disable", "taunt", "locked_move"):
                    facts[s, p, name] = bool(getattr(active, name))
                if battle.replacing:  # the simulator is slow to free a fainted Pokémon's captives
                    facts[s, p, "volatiles"] &= ~Volatile.INFATUATED
                    del facts[s, p, "wrap"]
    return facts


def plan_of(battle, side, chosen):
    """The simulator's choice as a plan, or None if we hold it illegal."""
    best = None
    for plan, action in battle._actions[side].items():
        pairs = list(zip((action, action.partner), chosen, strict=False))
        if all(a.kind == kind and (a.index == index or index < 0) for a, (kind, index, _) in pairs):
            if all(a.target == target for a, (_, _, target) in pairs):
                return plan
            best = plan if best is None else best
    return best


def hp_of(battle):
    return [member.hp for side in battle.sides for member in side.team]


def hp_in(key):
    """A key starts with the twelve members' Health, ten bytes each."""
    return memoryview(key).cast("H")[:60:5]


def draw(battle, plans, wanted):
    """Among too many outcomes to list, a likely one comes up by itself."""
    hp, facts = list(hp_of(wanted)), summary(wanted)
    for seed in range(20_000):
        state = battle._core.play(*plans, seed)
        if [health["hp"] for health in state["health"]] == hp:
            after = battle._with(state)
            if summary(after) == facts:
                return after
    return None


def hunt(battle, plans, wanted):
    """Finds an unlikely one by annealing the throws of the dice."""
    rng, hp, facts = random.Random(0), hp_of(wanted), summary(wanted)

    @cache
    def distance(key):
        if gap := sum(math.log1p(abs(a - b)) for a, b in zip(hp, hp_in(key), strict=True)):
            return 1 + gap
        ours = summary(battle._with(unpack(key)))
        return min(0.9, sum(facts.get(name) != fact for name, fact in ours.items()) / 4)

    throws, least = b"", math.inf
    for step in range(100_000):
        tried = throws
        for _ in range(rng.randint(1, 3)):  # a roll is a run of throws, so edits insert and delete
            at = rng.randint(0, len(tried))
            new = bytes(rng.choices((0, 1), k=rng.randint(0, 2)))
            tried = tried[:at] + new + tried[at + rng.randint(0, 2) :]
        key, n_thrown = battle._core.follow(*plans, tried)
        if not distance(key):
            return battle._with(unpack(key))
        if distance(key) <= least + rng.expovariate(1) * 2 * (1 - step % 1000 / 1000) ** 2:
            throws, least = tried.ljust(n_thrown, b"\0")[:n_thrown], distance(key)
    return None


def nearest(battle, actions, wanted):
    """Of our outcomes, those whose HP is nearest the wanted, and how far off that is."""
    plans = [plan_of(battle, side, chosen) for side, chosen in enumerate(actions)]
    if None in plans:
        return math.inf, []
    hp = hp_of(wanted)

    def gap(others):
        return max(abs(a - b) for a, b in zip(hp, others, strict=True))

    found = battle._core.outcomes(*plans, ALL_ROLLS, 0, MAX_PATHS)
    if found is None:
        after = draw(battle, plans, wanted) or hunt(battle, plans, wanted)
        return (0, [after]) if after else (math.nan, [])
    gaps = {key: gap(hp_in(key)) for key in found}
    least = min(gaps.values())
    return least, [battle._with(unpack(key)) for key in found if gaps[key] == least == 0]


def disagreement(turn):
    """None if the simulator's turn is one of ours, or else what differed."""
    battles = [read_battle(turn["before"])]
    for step in turn["steps"]:
        wanted = read_battle(step["after"])
        facts = summary(wanted)
        tries = [nearest(battle, step["actions"], wanted) for battle in battles]
        near = [(after, summary(after)) for _, afters in tries for after in afters]
        battles = [after for after, ours in near if ours == facts]
        if not near:
            gap = min(gap for gap, _ in tries)
            return (
                "not found" if math.isnan(gap) else "illegal" if gap > 999 else f"HP off by {gap}"
            )
        if not battles:
            gaps = [
                {key: (own, facts.get(key)) for key, own in ours.items() if facts.get(key) != own}
                for _, ours in near
            ]
            return min(gaps, key=len)
    return None


def _moves_used(turn):
    lines = (line.split("|") for step in turn["steps"] for line in step["log"])
    return {dex.plain(words[3]) for words in lines if words[1] == "move"}


def _met(turn):
    """Everyone who was out during a turn."""
    pictures = [turn["before"], *(step["after"] for step in turn["steps"])]
    sides = (side for picture in pictures for side in picture["sides"])
    return [active for side in sides for active in side["active"]]


def _differs_only_in(fault, fact):
    return isinstance(fault, dict) and all(key[-1] == fact for key in fault)


def two_types_rounded_in_turn(turn, fault):
    """The cartridge halves and rounds before it doubles; the simulator multiplies by 1."""
    return fault == "HP off by 1" and any(
        {dex.effectiveness(dex.MOVES[move].type, [kind]) for kind in active["types"]} == {0.5, 2}
        for move in _moves_used(turn)
        for active in _met(turn)
    )


def pressure_on_moves_at_the_field(turn, fault):
    """The simulator charges for all of these but Imprison; the cartridge, for Imprison alone."""
    moves = {"raindance", "sunnyday", "sandstorm", "hail", "haze", "mudsport", "watersport"}
    return (
        _differs_only_in(fault, "pp")
        and all(abs(sum(ours) - sum(theirs)) <= 2 for ours, theirs in fault.values())
        and bool(_moves_used(turn) & {*moves, "imprison"})
        and any(active["ability"] == "pressure" for active in _met(turn))
    )


def pressure_of_an_ally(turn, fault):
    """The simulator charges for a move on the user's whole team; the cartridge does not."""
    return (
        _differs_only_in(fault, "pp")
        and all(sum(ours) - sum(theirs) == 1 for ours, theirs in fault.values())
        and bool(_moves_used(turn) & {"aromatherapy", "healbell"})
        and any(active["ability"] == "pressure" for active in _met(turn))
    )


def pp_of_a_copied_move(turn, fault):
    """See Mimic and Sketch in APPROXIMATIONS."""
    return _differs_only_in(fault, "pp") and all(
        own == other or move in ("mimic", "sketch")
        for (side, member, _), pair in fault.items()
        for (move, _), own, other in zip(
            turn["before"]["sides"][side]["team"][member]["moves"], *pair, strict=True
        )
    )


def order_of_switches(turn, fault):
    """The cartridge goes by position and the simulator by speed, which settles whom Trace meets."""
    log = turn["steps"][0]["log"]
    return (
        _differs_only_in(fault, "ability")
        and sum(line.startswith("|switch|") for line in log) > 1
        and any("ability: Trace" in line for line in log)
    )


def too_many_outcomes(turn, fault):
    """Undecided: they cannot be listed, and the simulator's was not found among them."""
    return fault == "not found"


KNOWN_KINDS = (
    two_types_rounded_in_turn,
    pressure_on_moves_at_the_field,
    pressure_of_an_ally,
    pp_of_a_copied_move,
    order_of_switches,
    too_many_outcomes,
)


def kind_of(turn, fault):
    """The name of a known disagreement, or else the whole story of a new one."""
    log = dict.fromkeys(line for step in turn["steps"] for line in step["log"])
    story = " ".join([str(fault), *log])
    return next((kind.__name__ for kind in KNOWN_KINDS if kind(turn, fault)), story)


def surprise(turn):
    """How many standard deviations the replays' chi-squared lies above what our odds predict."""
    battle, actions = read_battle(turn["before"]), turn["steps"][0]["actions"]
    plans = [plan_of(battle, side, chosen) for side, chosen in enumerate(actions)]
    ours = Counter()
    for key, chance in battle._core.outcomes(*plans, ALL_ROLLS, 1e-7, 10**7).items():
        ours[str(summary(battle._with(unpack(key))))] += chance * len(turn["replays"])
    theirs = Counter(str(summary(read_battle(picture))) for picture in turn["replays"])
    if not theirs.keys() <= ours.keys():
        return math.inf
    bins = [[0, 0]]  # expected and seen, pooled until each expects ten
    for outcome, expected in ours.most_common():
        if bins[-1][0] >= 10:
            bins.append([0, 0])
        bins[-1][0] += expected
        bins[-1][1] += theirs[outcome]
    if len(bins) > 1 and bins[-1][0] < 5:
        bins[-2:] = [[a + b for a, b in zip(*bins[-2:], strict=True)]]
    if not (freedom := len(bins) - 1):
        return 0
    chi2 = sum((seen - expected) ** 2 / expected for expected, seen in bins)
    spread = 2 / (9 * freedom)  # Wilson and Hilferty's approximation
    return ((chi2 / freedom) ** (1 / 3) - 1 + spread) / math.sqrt(spread)


@click.command()
@click.argument("kind", type=click.Choice(["random", "any", "doubles"]))
@click.argument("turns", type=int)
@click.option("--replays", default=0, help="Compare frequencies over this many replays of each.")
def main(kind, turns, replays):
    n_agreed = 0
    for turn in simulate(kind, turns, replays):
        fault = (
            disagreement(turn) if not replays else z if (z := surprise(turn)) > SURPRISING else None
        )
        n_agreed += fault is None
        if fault is not None:
            print(kind_of(turn, fault))
    print(json.dumps({"turns": turns, "agreed": n_agreed}))


if __name__ == "__main__":
    main()
