"""Driving the game by jobs: the public class, and the loop that sees one job through."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pokeai.console import saves
from pokeai.console.emulator import EWRAM, EWRAM_SIZE, Emulator
from pokeai.emerald.agent import Agent
from pokeai.emerald.cartridge.places import Place, name_of
from pokeai.emerald.cartridge.rom import read_rom
from pokeai.emerald.game import Game
from pokeai.emerald.input.controls import Overdue, Stalled
from pokeai.emerald.input.fighting import Policy
from pokeai.emerald.input.saving import check_battery, save_game
from pokeai.emerald.input.scenes import BlackedOut
from pokeai.emerald.jobs.job import Job, Refused
from pokeai.emerald.jobs.names import Names
from pokeai.emerald.jobs.orders import read_order
from pokeai.emerald.jobs.reach import is_in_safari
from pokeai.emerald.jobs.worksite import Worksite
from pokeai.emerald.peeking import read_loaded
from pokeai.emerald.strategy.keepsakes import Keepsakes, Outset, look_over
from pokeai.emerald.stuck import Stuck
from pokeai.emerald.travel.routes import NoRoute
from pokeai.errors import JobError
from pokeai.files import StrPath, refuse_to_replace, replace_file

_MOST_MISHAPS = {"stall": 10, "blackout": 5}  # in one job
_MOST_STRETCHES = 1000  # a level or a bagful of balls each


@dataclass(frozen=True)
class Outcome:
    """What came of a job. `status` is "done" or "already done", and `text` says how things stand.

    `events` are the (kind, text) of each "battle", "errand", "blackout" and "stall" on the way.
    """

    job: str
    status: str
    text: str
    frames: int = 0
    events: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    def __str__(self) -> str:
        return f"{self.job}: {self.status}; {self.text}"


class Player:
    """Does jobs in the game that `emulator` is running, from whatever is on its screen.

    Each job returns an `Outcome`, or raises: `JobError` for a name that the game lacks, `Refused`
    with the reason if it cannot be done, and `Stuck` if the agent gives up. All that the game
    holds as a job begins is the player's, and is cared for unless `free_hand` is given. Between
    jobs the emulator is yours to step or to load states into.
    """

    def __init__(
        self,
        emulator: Emulator,
        rom: bytes,
        *,
        free_hand: bool = False,
        seed: int = 0,
        policy: Policy | None = None,
        on_event: Callable[[str, str], object] = lambda kind, text: None,
    ) -> None:
        self.emulator, self.game = emulator, Game(emulator, rom)
        self._rom, self._names = rom, Names(self.game.tables)
        self._free_hand, self._seed, self._policy = free_hand, seed, policy
        self._on_event = on_event
        self._events: list[tuple[str, str]] = []
        self._last: tuple[tuple[Keepsakes, int, bytes], Worksite] | None = None

    @classmethod
    @contextlib.contextmanager
    def open(
        cls,
        save: StrPath | None = None,
        *,
        state: StrPath | None = None,
        rom: StrPath | None = None,
        free_hand: bool = False,
        seed: int = 0,
        policy: Policy | None = None,
    ) -> Iterator[Self]:
        """For a `with` block: a player on a console of its own. The files are only read."""
        if not (save or state):
            raise JobError("jobs need a game to work on: give a save or a state")
        cartridge, battery = read_rom(rom), saves.read_battery(save) if save else None
        if battery:
            check_battery(cartridge, battery)
        with Emulator(
            cartridge,
            battery or (saves.read_embedded_battery(state) if state else None),
            state=saves.read_state(state) if state else None,
        ) as emulator:
            player = cls(emulator, cartridge, free_hand=free_hand, seed=seed, policy=policy)
            player.check()
            yield player

    def go(self, place: str) -> Outcome:
        """Goes to a map, or to the nearest of those that the name fits."""
        return self.do(f"go {place}")

    def heal(self) -> Outcome:
        """Has the party healed at the nearest Pokémon Center."""
        return self.do("heal")

    def catch(self, species: str) -> Outcome:
        """Catches one, unless the party or the PC has one. Balls and rods are fetched as needed."""
        return self.do(f"catch {species}")

    def train(self, species: str, level: int) -> Outcome:
        """Raises the first of that species to the level."""
        return self.do(f"train {species} {level}")

    def beat(self, trainer: str) -> Outcome:
        """Beats a trainer or a leader, after training if the odds are poor."""
        return self.do(f"beat {trainer}")

    def buy(self, item: str, count: int = 1) -> Outcome:
        """Buys that many more, at the nearest shop that has them."""
        return self.do(f"buy {count} {item}")

    def teach(self, species: str, move: str, over: str | None = None) -> Outcome:
        """Uses a TM or an HM from the bag. `over` is the move to forget, if four are known."""
        return self.do(f"teach {species} {move}" + (f" over {over}" if over else ""))

    def deposit(self, species: str) -> Outcome:
        """Leaves the party's first of that species in the PC."""
        return self.do(f"deposit {species}")

    def withdraw(self, species: str) -> Outcome:
        """Takes the first of that species from the PC, unless the party has one."""
        return self.do(f"withdraw {species}")

    def do(self, job: str, _outset: Outset | None = None) -> Outcome:
        """Does a job written as the command takes it, such as "train Ralts 20"."""
        task, outset = read_order(job, self._names), _outset or Outset()
        job, started = " ".join(job.split()), self.emulator.frame
        self._events.clear()
        with self._at_work(outset) as site:
            self._tell("goal", job)
            is_under_way = bool(outset.notes.get("begun"))
            was_done = not is_under_way and task.is_done(site)
            if not (was_done or is_under_way):
                task.check(site)
            if not was_done:
                outset.notes["begun"] = 1
                self._see_through(job, task, site)
            status, text = "already done" if was_done else "done", task.result(site)
        return Outcome(job, status, text, self.emulator.frame - started, tuple(self._events))

    def check(self, *jobs: str, _notes: dict[str, int] | None = None) -> None:
        """Raises as `do` would before playing, for all that can be known of these jobs in turn.

        It plays only to get the player free to walk, from the title screen or out of a battle.
        """
        tasks = [read_order(job, self._names) for job in jobs]
        with self._at_work(Outset()) as site:
            for index, task in enumerate(tasks):
                site.begin(_notes or {} if index == 0 else {})
                try:
                    if not task.is_done(site):
                        task.check(site)
                except Refused as refusal:
                    if all(other.deeds.isdisjoint(refusal.remedies) for other in tasks[:index]):
                        raise

    def save(self, path: StrPath | None = None) -> None:
        """Saves in the game, and writes the battery save to `path`, which must not exist yet.

        The Safari Zone allows no saving, so the player first walks out of it.
        """
        if file := Path(path).expanduser() if path else None:
            refuse_to_replace(file)
        self.check()
        if is_in_safari(self.game.map):
            self.go(name_of(Place.ROUTE121_SAFARI_ZONE_ENTRANCE))
        save_game(self.emulator)
        if file:
            replace_file(file, self.emulator.battery())

    def _tell(self, kind: str, text: str) -> None:
        if kind in ("battle", "errand", "blackout", "stall"):
            self._events.append((kind, text))
        self._on_event(kind, text)

    @contextlib.contextmanager
    def _at_work(self, outset: Outset) -> Iterator[Worksite]:
        if outset.keepsakes is None:
            outset.keepsakes = read_loaded(self.game, look_over)
        if not outset.keepsakes.has_team:
            raise Refused("jobs need a Pokémon: play as far as the starter first")
        # Even with a free hand, the options are put back.
        kept = Keepsakes(options=outset.keepsakes.options) if self._free_hand else outset.keepsakes
        site = self._worksite(kept)
        site.begin(outset.notes)
        site.allow_an_hour()
        try:
            with contextlib.suppress(BlackedOut):
                site.walker.settle()
            yield site
        except (Stalled, Overdue) as error:
            raise Stuck(f"stuck in {self.game.place}: {error}") from error
        finally:
            self._last = self._fingerprint(kept), site

    def _fingerprint(self, keepsakes: Keepsakes) -> tuple[Keepsakes, int, bytes]:
        return keepsakes, self.emulator.frame, self.emulator.read(EWRAM, EWRAM_SIZE)

    def _worksite(self, keepsakes: Keepsakes) -> Worksite:
        """The last one's routes hold if nothing has happened since, not even a loaded state."""
        if self._last and self._last[0] == self._fingerprint(keepsakes):
            return self._last[1]
        agent = Agent(
            self.emulator,
            self._rom,
            seed=self._seed,
            policy=self._policy,
            on_event=self._tell,
            keepsakes=keepsakes,
        )
        return Worksite(agent, self._tell)

    def _see_through(self, job: str, task: Job, site: Worksite) -> None:
        site.team.crew.goal = job
        try:
            self._persist(job, task, site)
        except (Refused, Stuck):
            if site.field.is_free:  # else it has stopped in a rare Pokémon's battle
                site.allow_an_hour()
                site.team.tidy_up()
            raise
        site.team.tidy_up()

    def _persist(self, job: str, task: Job, site: Worksite) -> None:
        mishaps, reason = Counter[str](), "it came no nearer to being done"
        for _ in range(_MOST_STRETCHES):
            site.allow_an_hour()
            try:
                site.walker.settle()
                if task.is_done(site):
                    return
                site.agent.scenes.speed_up()
                self._tell("free", "")
                task.advance(site)
                continue
            except BlackedOut:
                kind, text = "blackout", name_of(site.field.map)
            except (Stalled, NoRoute) as error:
                kind, text = "stall", str(error)
            self._tell(kind, text)
            mishaps[kind] += 1
            if mishaps[kind] == _MOST_MISHAPS[kind]:
                reason = text if kind == "stall" else f"blacked out {mishaps[kind]} times"
                break
            if kind == "stall":
                site.agent.back_out(mishaps[kind])
        raise Stuck(f"stuck on “{job}” in {self.game.place} {site.field.position}: {reason}")
