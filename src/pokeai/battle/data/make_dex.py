"""Tabulates Generation 3 from npm's @pkmn/dex, which is Pokémon Showdown's data (MIT).

python -m pokeai.battle.data.make_dex FOLDER_WHERE_NPM_INSTALLED_IT
"""

import sys
from typing import Any

from pokeai.battle.data import ask_node, write_tables

DUMP = """
const dex = require("@pkmn/dex").Dex.forGen(3);
const real = table => table.all().filter(x => x.num > 0 && x.gen <= 3 && !x.isNonstandard);
console.log(JSON.stringify({species: real(dex.species), moves: real(dex.moves),
  abilities: real(dex.abilities), natures: dex.natures.all(), types: dex.types.all()}));
"""


def names(text: str) -> list[str]:
    return [" ".join(name.split()) for name in text.split(",")]


# In the cartridge's order, which numbers them.
TYPES = names("""Normal, Fighting, Flying, Poison, Ground, Rock, Bug, Ghost, Steel, ???, Fire,
    Water, Grass, Electric, Psychic, Ice, Dragon, Dark""")
STATS = names("hp, atk, def, spa, spd, spe")
STAGES = [*STATS[1:], "accuracy", "evasion"]
NATURE_STATS = names("atk, def, spe, spa, spd")
NEUTRAL_NATURES = names("Hardy, Docile, Serious, Bashful, Quirky")
AILMENTS = {"slp": "sleep", "psn": "poison", "brn": "burn", "frz": "freeze", "par": "paralysis"}
AILMENTS |= {"tox": "toxic", "confusion": "confusion", "flinch": "flinch"}
TARGETS = {"normal": "chosen", "any": "chosen", "scripted": "chosen", "randomNormal": "random"}
TARGETS |= {"allAdjacentFoes": "foes", "allAdjacent": "others"}

# Moves that share a rule. Any other is a plain hit, boost or affliction, or has its own rule.
FAMILIES = {
    "drain": "absorb, megadrain, leechlife, gigadrain",
    "recoil": "takedown, submission",
    "double_edge": "doubleedge, volttackle",
    "two_turn": "razorwind, skyattack",
    "fly": "fly, bounce",
    "wrap": "bind, wrap, firespin, clamp, whirlpool, sandtomb",
    "stomp": "stomp, needlearm, astonish, extrasensory",
    "jump_kick": "jumpkick, highjumpkick",
    "rampage": "thrash, petaldance, outrage",
    "rollout": "rollout, iceball",
    "recharge": "hyperbeam, blastburn, hydrocannon, frenzyplant",
    "explosion": "selfdestruct, explosion",
    "one_hit_ko": "guillotine, horndrill, fissure, sheercold",
    "level_damage": "seismictoss, nightshade",
    "flail": "flail, reversal",
    "eruption": "eruption, waterspout",
    "thief": "thief, covet",
    "future_sight": "futuresight, doomdesire",
    "roar": "roar, whirlwind",
    "recover": "recover, slackoff, softboiled, milkdrink",
    "synthesis": "synthesis, morningsun, moonlight",
    "mean_look": "meanlook, spiderweb, block",
    "lock_on": "lockon, mindreader",
    "protect": "protect, detect",
    "foresight": "foresight, odorsleuth",
    "heal_bell": "healbell, aromatherapy",
    "mimic": "mimic, sketch",
}
OWN_RULE = names("""triplekick, beatup, skullbash, solarbeam, dig, dive, struggle, uproar, bide,
    furycutter, dreameater, sonicboom, dragonrage, psywave, superfang, endeavor, counter, lowkick,
    mirrorcoat, return, frustration, present, magnitude, hiddenpower, weatherball, facade, revenge,
    smellingsalts, pursuit, spitup, falseswipe, knockoff, rapidspin, brickbreak, fakeout, snore,
    focuspunch, rage, triattack, thunder, minimize, defensecurl, memento, thunderwave, charge""")
FAMILY_OF = {move: family for family, moves in FAMILIES.items() for move in names(moves)}
FAMILY_OF["glare"] = "thunder_wave"  # both heed the type chart
TRAITS = {
    "hits_airborne": "gust, twister, thunder, skyuppercut",
    "hits_buried": "earthquake, magnitude",
    "hits_submerged": "surf, whirlpool",
    "punishes_hiding": "gust, twister, earthquake, magnitude, surf, whirlpool",
}
FLAGS = {"contact": "contact", "protect": "blockable", "sound": "sound", "defrost": "thaws"}
FLAGS |= {"reflectable": "reflectable", "snatch": "snatchable", "metronome": "callable"}
FLAGS |= {"bypasssub": "passes_substitute"}
# Where Showdown's tables and the cartridge's part ways.
CORRECTIONS: dict[str, dict[str, Any]] = {
    "rapidspin": {"secondary": None},
    "volttackle": {"secondary": None},
    "waterfall": {"secondary": None},
    "struggle": {"type": "Normal", "target": "normal"},
    "charge": {"boosts": None},
    "endure": {"priority": 3},
    "razorwind": {"critRatio": 1},
    "spitup": {"basePower": 100},
    "kinesis": {"flags": {"protect": 1, "metronome": 1}},
    "counter": {"flags": {"contact": 1}},
    "mirrorcoat": {"flags": {}},
    "conversion2": {"target": "self"},
}

# Items by the cartridge's number for the first of each run: "name[: use [amount [detail]]]".
ITEMS = {
    1: """Master Ball: master_ball, Ultra Ball: ball 20, Great Ball: ball 15, Poke Ball: ball 10,
        Safari Ball: ball 15, Net Ball: net_ball, Dive Ball: dive_ball, Nest Ball: nest_ball,
        Repeat Ball: repeat_ball, Timer Ball: timer_ball, Luxury Ball: ball 10,
        Premier Ball: ball 10, Potion: medicine 20, Antidote: medicine 0 poison,
        Burn Heal: medicine 0 burn, Ice Heal: medicine 0 freeze, Awakening: medicine 0 sleep,
        Parlyz Heal: medicine 0 paralysis, Full Restore: medicine 999 all,
        Max Potion: medicine 999, Hyper Potion: medicine 200, Super Potion: medicine 50,
        Full Heal: medicine 0 all, Revive: revive 50, Max Revive: revive 100,
        Fresh Water: medicine 50, Soda Pop: medicine 60, Lemonade: medicine 80,
        Moomoo Milk: medicine 100, Energy Powder: medicine 50, Energy Root: medicine 200,
        Heal Powder: medicine 0 all, Revival Herb: revive 100""",
    38: "Lava Cookie: medicine 0 all",
    44: "Berry Juice: berry 20",
    73: """Guard Spec.: guard_spec, Dire Hit: dire_hit, X Attack: x_item 1 attack,
        X Defend: x_item 1 defense, X Speed: x_item 1 speed, X Accuracy: x_item 1 accuracy,
        X Special: x_item 1 sp_attack, Poke Doll: doll, Fluffy Tail: doll""",
    93: "Sun Stone, Moon Stone, Fire Stone, Thunder Stone, Water Stone, Leaf Stone",
    133: """Cheri Berry: berry 0 paralysis, Chesto Berry: berry 0 sleep,
        Pecha Berry: berry 0 poison, Rawst Berry: berry 0 burn, Aspear Berry: berry 0 freeze,
        Leppa Berry: leppa_berry 10, Oran Berry: berry 10, Persim Berry: berry 0 confusion,
        Lum Berry: berry 0 all, Sitrus Berry: berry 30, Figy Berry: flavour_berry 8 attack,
        Wiki Berry: flavour_berry 8 sp_attack, Mago Berry: flavour_berry 8 speed,
        Aguav Berry: flavour_berry 8 sp_defense, Iapapa Berry: flavour_berry 8 defense,
        Razz Berry, Bluk Berry, Nanab Berry, Wepear Berry, Pinap Berry, Pomeg Berry, Kelpsy Berry,
        Qualot Berry, Hondew Berry, Grepa Berry, Tamato Berry, Cornn Berry, Magost Berry,
        Rabuta Berry, Nomel Berry, Spelon Berry, Pamtre Berry, Watmel Berry, Durin Berry,
        Belue Berry, Liechi Berry: pinch_berry 4 attack, Ganlon Berry: pinch_berry 4 defense,
        Salac Berry: pinch_berry 4 speed, Petaya Berry: pinch_berry 4 sp_attack,
        Apicot Berry: pinch_berry 4 sp_defense, Lansat Berry: lansat_berry 4,
        Starf Berry: starf_berry 4""",
    179: """Bright Powder: bright_powder 10, White Herb: white_herb, Macho Brace: macho_brace,
        Exp. Share, Quick Claw: quick_claw 20, Soothe Bell, Mental Herb: mental_herb,
        Choice Band: choice_band, King's Rock: kings_rock 10, Silver Powder: booster 10 Bug,
        Amulet Coin, Cleanse Tag, Soul Dew: soul_dew, Deep Sea Tooth: deep_sea_tooth,
        Deep Sea Scale: deep_sea_scale, Smoke Ball: smoke_ball, Everstone,
        Focus Band: focus_band 10, Lucky Egg, Scope Lens: scope_lens, Metal Coat: booster 10 Steel,
        Leftovers: leftovers, Dragon Scale, Light Ball: light_ball, Soft Sand: booster 10 Ground,
        Hard Stone: booster 10 Rock, Miracle Seed: booster 10 Grass, Black Glasses: booster 10 Dark,
        Black Belt: booster 10 Fighting, Magnet: booster 10 Electric,
        Mystic Water: booster 10 Water, Sharp Beak: booster 10 Flying,
        Poison Barb: booster 10 Poison, Never-Melt Ice: booster 10 Ice,
        Spell Tag: booster 10 Ghost, Twisted Spoon: booster 10 Psychic, Charcoal: booster 10 Fire,
        Dragon Fang: booster 10 Dragon, Silk Scarf: booster 10 Normal, Up-Grade,
        Shell Bell: shell_bell 8, Sea Incense: booster 5 Water, Lax Incense: bright_powder 5,
        Lucky Punch: lucky_punch, Metal Powder: metal_powder, Thick Club: thick_club,
        Stick: stick""",
}


def species_row(fact: dict[str, Any], of_its_day: set[str]) -> list[Any]:
    listed = (fact["abilities"].get(slot) for slot in "01")
    abilities = [ability for ability in listed if ability in of_its_day]
    stats = [fact["baseStats"][stat] for stat in STATS]
    name = fact["name"].replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return [
        fact["num"],
        name,
        fact["types"],
        stats,
        abilities,
        fact["weighthg"],
        fact.get("gender", ""),
    ]


def effect_of(move: dict[str, Any], is_plain: bool) -> str:
    if move["id"] in FAMILY_OF:
        return FAMILY_OF[move["id"]]
    if move["id"] not in OWN_RULE:
        if move["category"] != "Status":
            hits = move.get("multihit")
            return "double_hit" if hits == 2 else "multi_hit" if hits else "hit"
        if is_plain:
            return "boost" if move["target"] == "self" else "afflict"
    return str(move["name"]).lower().replace(" ", "_").replace("-", "_")


def move_row(fact: dict[str, Any]) -> list[Any]:
    move = fact | CORRECTIONS.get(fact["id"], {})
    rider = move.get("secondary") or move
    own_stages = (rider.get("self") or {}).get("boosts")
    stages = own_stages or rider.get("boosts") or {}
    ailment = AILMENTS.get(rider.get("status") or rider.get("volatileStatus", ""))
    traits = [trait for flag, trait in FLAGS.items() if move["flags"].get(flag)]
    traits += [trait for trait, moves in TRAITS.items() if move["id"] in names(moves)]
    traits += ["high_critical"] * (move["critRatio"] > 1) + ["stages_user"] * bool(own_stages)
    traits += ["stages_target"] * (bool(stages) and not own_stages and move["target"] != "self")
    return [
        move["num"],
        move["name"],
        move["type"],
        move["basePower"],
        0 if move["accuracy"] is True else move["accuracy"],
        move["pp"],
        move["priority"],
        TARGETS.get(move["target"], "user"),
        effect_of(move, bool(stages or ailment)),
        rider.get("chance", 100 if stages or ailment else 0),
        ailment,
        [stages.get(stage, 0) for stage in STAGES] if stages else [],
        traits,
    ]


def item_rows() -> list[list[Any]]:
    rows = []
    for first, run in ITEMS.items():
        for number, entry in enumerate(names(run), first):
            name, _, rule = entry.partition(": ")
            words = rule.split()
            use, amount, detail = words + ["inert", "0", ""][len(words) :]
            rows.append([number, name, use, int(amount), detail])
    return rows


def nature_row(fact: dict[str, Any]) -> list[Any]:
    if "plus" not in fact:
        return [6 * NEUTRAL_NATURES.index(fact["name"]), fact["name"], None, None]
    up, down = fact["plus"], fact["minus"]
    number = 5 * NATURE_STATS.index(up) + NATURE_STATS.index(down)
    return [number, fact["name"], STATS.index(up), STATS.index(down)]


def type_rows(facts: list[dict[str, Any]]) -> list[list[Any]]:
    taken = {fact["name"]: fact["damageTaken"] for fact in facts}
    factors = [1, 2, 0.5, 0]
    return [
        [number, name, [factors[taken.get(target, {}).get(name, 0)] for target in TYPES]]
        for number, name in enumerate(TYPES)
    ]


def main(folder: str) -> None:
    dump = ask_node(DUMP, folder)
    species = [s for s in dump["species"] if not s["forme"] or s["baseSpecies"] == "Deoxys"]
    moves = [m for m in dump["moves"] if not m["name"].startswith("Hidden Power ")]
    # The cartridge keeps 76 for an ability that nothing has.
    abilities = [[a["num"] + (a["name"] == "Air Lock"), a["name"]] for a in dump["abilities"]]
    tables = {
        "types": type_rows(dump["types"]),
        "species": sorted(species_row(s, {name for _, name in abilities}) for s in species),
        "moves": sorted(map(move_row, moves)),
        "abilities": sorted(abilities),
        "natures": sorted(map(nature_row, dump["natures"])),
        "items": item_rows(),
    }
    write_tables("dex", "@pkmn/dex 0.10.11, from Pokemon Showdown (MIT licence)", tables)


if __name__ == "__main__":
    main(sys.argv[1])
