"""Random jobs from saves, and trips to every map, on the real game.

    python benchmarks/jobs.py random A.sav B.sav C.sav [--each 20] [--seed 0]
    python benchmarks/jobs.py maps FINISHED.sav [--walk 518]

Each result is judged from the game's memory, apart from the job's own word for it, and so is the
care of the save. Refusals are printed with their reasons. It exits with 1 after any fault or stall.
"""

import random
import time
from collections import Counter
from collections.abc import Callable

import click

import pokeai
from pokeai.emerald.cartridge.places import Place, name_of
from pokeai.emerald.cartridge.tables import FIRST_HM, FIRST_TM, N_TRAINERS
from pokeai.emerald.jobs.names import spelt
from pokeai.emerald.jobs.orders import FORMS
from pokeai.emerald.state.bag import Item
from pokeai.emerald.state.pokemon import Pokemon, read_boxes

Draw = tuple[str, Callable[[], bool]]  # a job, and whether the game shows it done
DRAWS_FOR_A_DOABLE_JOB = 12


def everyone(game: pokeai.Game) -> list[Pokemon]:
    return [*game.party, *read_boxes(game.memory, game.tables).values()]


def draw(verb: str, game: pokeai.Game, dice: random.Random) -> Draw:
    tables = game.tables
    own = dice.choice(everyone(game) if verb == "withdraw" else game.party)
    name = spelt(tables.species(own.species).name)

    def in_party(test: Callable[[Pokemon], bool] = bool) -> Callable[[], bool]:
        return lambda: any(p.species == own.species and test(p) for p in game.party)

    match verb:
        case "go":
            place = dice.choice(list(Place))
            return f"go {name_of(place)}", lambda: game.map == place
        case "catch":
            species = dice.choice(sorted({slot.species for slot in tables.encounters}))
            job = f"catch {spelt(tables.species(species).name)}"
            return job, lambda: any(p.species == species for p in everyone(game))
        case "train":
            level = own.level + dice.randint(1, 2 if own.level < 30 else 1)
            return f"train {name} {level}", in_party(lambda p: p.level >= level)
        case "beat":
            called = tables.trainer(dice.randrange(1, N_TRAINERS)).name
            numbers = [n for n in range(N_TRAINERS) if tables.trainer(n).name == called]
            return f"beat {spelt(called)}", lambda: any(map(game.has_beaten, numbers))
        case "buy":
            item, count = dice.choice(list(Item)), dice.randint(1, 5)
            job, money = f"buy {count} {spelt(tables.item(item).name)}", game.money
            return job, lambda: game.bag[item] >= count and game.money != money
        case "teach":
            machines = [item for item in game.bag if item in tables.machines] or [FIRST_TM]
            move = tables.machines[dice.choice(machines)]
            over = f" over {spelt(tables.move(dice.choice(own.moves)).name)}"
            job = f"teach {name} {spelt(tables.move(move).name)}{over * (len(own.moves) == 4)}"
            return job, in_party(lambda p: move in p.moves)
        case "deposit":
            return f"deposit {name}", lambda: not in_party()()
        case "withdraw":
            return f"withdraw {name}", in_party()
    return "heal", lambda: all(p.hp == p.max_hp and not p.status for p in game.party)


def is_doable(player: pokeai.Player, job: str) -> bool:
    try:
        player.check(job)
    except pokeai.Refused:
        return False
    return True


def attempt(player: pokeai.Player, job: str, is_shown: Callable[[], bool]) -> str:
    """Prints what happened, and returns it in a word."""
    game, started, cpu = player.game, player.emulator.frame, time.process_time()
    before, bag, options = everyone(game), game.bag, game.options
    try:
        outcome = player.do(job)
        status, text = outcome.status, outcome.text
        if stalls := [text for kind, text in outcome.events if kind == "stall"]:
            status, text = "STALLED", f"{text}, after {stalls}"
        if not is_shown():
            status = "NOT DONE"
    except pokeai.Refused as refusal:
        status = "refused" if player.emulator.frame == started else "refused in play"
        text = str(refusal)
    except pokeai.Stuck as stuck:
        status, text = "STUCK", str(stuck)
    after = {p.personality: p for p in everyone(game)}
    is_teaching = job.startswith("teach")
    treasures = (Item.MASTER_BALL, Item.RARE_CANDY, *range(FIRST_TM, FIRST_HM))
    if (
        game.options != options
        or any(game.bag[item] < bag[item] and not is_teaching for item in treasures)
        or any(after[p.personality].species != p.species for p in before)
        or any(set(p.moves) - set(after[p.personality].moves) and not is_teaching for p in before)
    ):
        status = "HARMED"
    frames, seconds = player.emulator.frame - started, time.process_time() - cpu
    print(f"{status:13} {frames:7} frames {seconds:5.1f} s  {job}: {text}", flush=True)
    return status


def conclude(tally: Counter[str]) -> None:
    print(dict(tally), f"in {time.process_time():.0f} CPU seconds")
    raise SystemExit(any(status.isupper() for status in tally))


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command("random")
@click.argument("saves", nargs=-1, required=True)
@click.option("--each", default=20, help="Jobs for each save, one after another in its game.")
@click.option("--seed", default=0)
def random_jobs(saves: tuple[str, ...], each: int, seed: int) -> None:
    """The kinds take turns. In every other round, a refused job is drawn again."""
    tally, dice = Counter[str](), random.Random(seed)
    for save in saves:
        print(save)
        with pokeai.Player.open(save, seed=seed) as player:
            for number in range(each):
                lap, turn = divmod(number, len(FORMS))
                for _ in range(1 if lap % 2 else DRAWS_FOR_A_DOABLE_JOB):
                    job, is_shown = draw(list(FORMS)[turn], player.game, dice)
                    if is_doable(player, job):
                        break
                tally[attempt(player, job, is_shown)] += 1
    conclude(tally)


@main.command()
@click.argument("save")
@click.option("--walk", default=len(Place), help="How many of the maps with a route to walk to.")
@click.option("--seed", default=0)
def maps(save: str, walk: int, seed: int) -> None:
    """Asks for a route to every map, then walks to a sample of them in one tour."""
    tally, routed = Counter[str](), []
    with pokeai.Player.open(save, seed=seed) as player:
        for place in Place:
            try:
                player.check(f"go {name_of(place)}")
                routed.append(place)
            except pokeai.Refused as refusal:
                print(f"no route: {refusal}")
        print(f"{len(routed)} of {len(Place)} maps have a route", flush=True)
        for place in sorted(random.Random(seed).sample(routed, min(walk, len(routed)))):
            job = f"go {name_of(place)}"
            tally[attempt(player, job, lambda place=place: player.game.map == place)] += 1
    conclude(tally)


if __name__ == "__main__":
    main()
