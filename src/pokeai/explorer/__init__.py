"""Exploring a world blind: by trying to walk, and seeing where that leaves you.

The explorer goes to the nearest move that it has never tried, or else to the place seen least
recently, where it tries every move again. So nothing within reach stays hidden. All else, here
and in `frontier`, only saves time: docs/blind.md describes it.
"""

from collections.abc import Callable
from dataclasses import dataclass

from pokeai.explorer.body import Aim, Body, Overtaken, Party
from pokeai.explorer.chart import Chart, Move, Spot
from pokeai.explorer.frontier import Frontier
from pokeai.explorer.memory import Loss, Memory, Talker
from pokeai.pathfinding.grid import Side

__all__ = ["Aim", "Body", "Chart", "Explorer", "Memory", "Overtaken", "Party", "Spot"]

_HURT, _FIT = 0.5, 0.9  # the health at which to seek a healer: as a rule, and before a rematch
_LEVELS_PER_LOSS = 2
_LONGEST_TRAINING = 4000  # moves
_WAIT_FOR_HEALER = 100  # moves, when none is within reach


@dataclass
class _Bystanders:
    """The party of a body that never fights."""

    aim: Aim = Aim.EXPLORE
    health: float = 1.0
    level: int = 0
    n_losses: int = 0
    n_wild_battles: int = 0


class Explorer:
    """With a `party` it also heals and trains. With a `memory` it goes on from where that was."""

    def __init__(
        self, body: Body, party: Party | None = None, memory: Memory | None = None
    ) -> None:
        self.body, self.party = body, party or _Bystanders()
        self.memory = memory or Memory()
        self.chart = self.memory.chart
        self._frontier = Frontier(self.memory)
        self._aim = Aim.EXPLORE  # when neither healing nor training
        self._last: Move | None = None
        self._expected: Spot | None = None  # where the last move was to lead
        self._heal_from = 0
        self._idle_words: set[str] = set()  # said to a hurt party, which stayed hurt
        self._n_losses, self._n_wild_battles = self.party.n_losses, self.party.n_wild_battles

    @property
    def n_moves(self) -> int:
        return self.memory.n_moves

    def explore(self, until: Callable[[], bool]) -> None:
        """Asks `until` before every move."""
        self._frontier.arrive(self.body.spot)
        while not until():
            for move in self._plan():
                if not self._try(move) or until():
                    break

    # Deciding

    def _plan(self) -> list[Move]:
        here, last = self.body.spot, self._last
        if last and here == last[0].ahead(last[1]) and self._expected not in (here, last[0]):
            return [(here, last[1])]  # stairs, say, which act only as the next move begins
        for aim, plan in ((Aim.HEAL, self._way_to_healer), (Aim.TRAIN, self._way_to_wilds)):
            if moves := plan(here):
                self.party.aim = aim
                return moves
        surprise = self._last if here != self._expected else None
        while not (moves := self._frontier.plan(here, surprise)):
            self._aim = Aim.RETRACE
            self._frontier.renew(here)
        self.party.aim = self._aim
        return moves

    def _way_to_healer(self, here: Spot) -> list[Move] | None:
        memory, party = self.memory, self.party
        has_trained = party.aim is Aim.TRAIN and not self._must_train
        is_due = party.health < (_FIT if has_trained or party.aim is Aim.HEAL else _HURT)
        if not is_due or memory.n_moves < self._heal_from:
            return None
        healers = memory.healers or self._possible_healers()
        moves = self.chart.moves_to(here, healers.__contains__) if healers else None
        if moves is None:
            self._heal_from = memory.n_moves + _WAIT_FOR_HEALER
            return None
        spot = self.chart.end_of(moves[-1]) if moves else here
        memory.asked.discard(spot.ahead(healers[spot]))
        return [*moves, (spot, healers[spot])]

    def _possible_healers(self) -> dict[Spot, Side]:
        """A healer who was met in full health did nothing to be known by."""
        talkers = self.memory.talkers.values() if len(self.memory.losses) > 1 else ()
        return dict(talker.move for talker in talkers if talker.words not in self._idle_words)

    @property
    def _must_train(self) -> bool:
        memory = self.memory
        return (
            memory.n_moves < memory.train_until
            and self.party.level < memory.losses[-1].level + _LEVELS_PER_LOSS
        )

    def _way_to_wilds(self, here: Spot) -> list[Move] | None:
        """To and fro between the tiles where wild Pokémon have been met."""
        if not self._must_train or self.party.health < _HURT:  # hurt, with no healer to go to
            return None
        wilds = self.chart.wilds
        moves = self.chart.moves_to(here, lambda spot: spot != here and spot in wilds)
        if not moves and here in wilds:  # the only one: off it, and back
            moves = self.chart.moves_to(here, here.__ne__)
        if not moves:
            self.memory.train_until = 0
        return moves

    # Acting, and learning from it

    def _try(self, move: Move) -> bool:
        """Makes one move, and says whether the plan that it is part of still holds."""
        body, (start, side) = self.body, move
        expected, health = self.chart.end_of(move), self.party.health
        self.memory.n_moves += 1
        try:
            said = body.walk(side)
        except Overtaken as overtaken:
            self._amend(start, overtaken.said)
            return False
        self._frontier.tick_off(move)
        if not self._has_lost(move):
            if said or body.spot != start:
                self._note_walk(move, said)
            else:
                self._note_bump(move, expected)
        self._last, self._expected = move, expected
        self._frontier.arrive(body.spot)
        return body.spot == expected and self.party.health == health

    def _amend(self, stepped_on: Spot, said: str) -> None:
        if self._last and not self._has_lost(self._last):
            self._note_walk(self._last, said)
            if self.body.spot != stepped_on:  # what lies beyond must wait until it can stay there
                self.memory.frontier.discard(stepped_on)
        self._frontier.arrive(self.body.spot)

    def _has_lost(self, move: Move) -> bool:
        """A lost fight teaches nothing of the way: the move is for a stronger party to retry."""
        memory, party = self.memory, self.party
        if party.n_losses == self._n_losses:
            return False
        self._n_losses, self._n_wild_battles = party.n_losses, party.n_wild_battles
        memory.losses.append(Loss(move[0].ahead(move[1]), party.level))
        memory.train_until = memory.n_moves + _LONGEST_TRAINING
        self._frontier.add(move)
        return True

    def _note_walk(self, move: Move, said: str) -> None:
        memory, end = self.memory, self.body.spot
        ahead = move[0].ahead(move[1])
        self.chart.learn(move, end)
        for notes in (memory.blocked, memory.n_blocks, memory.gates):
            notes.pop(move, None)
        if self.party.n_wild_battles != self._n_wild_battles:
            self._n_wild_battles = self.party.n_wild_battles
            self.chart.mark_wild(end)
        if end == ahead and (talker := memory.talkers.pop(ahead, None)):
            memory.asked.discard(ahead)
            memory.strolling_words.add(talker.words)
            if move == talker.move == self._last and not talker.n_repeats:
                memory.news_at = memory.n_moves  # spoken to, and gone
        if said:
            if end != ahead:
                memory.gates[move] = memory.n_moves
            self._hear(said, is_scene=True)
        if self._aim is Aim.RETRACE and not self.chart.is_walkable(end):
            self._aim = Aim.EXPLORE

    def _note_bump(self, move: Move, expected: Spot) -> None:
        memory, chart, (start, side) = self.memory, self.chart, move
        ahead, health = start.ahead(side), self.party.health
        is_ride = expected.place != start.place
        is_stranger = expected == ahead and chart.is_walkable(ahead) and not memory.n_blocks[move]
        said = self.body.press_a() if is_ride or is_stranger or ahead not in memory.asked else ""
        if is_stranger and said not in memory.heard:
            self._frontier.note_stranger(start.place)
        if self._has_lost(move):
            return
        end = self.body.spot
        if end.place != start.place:  # a ferry, say. Being led about a room makes no door.
            if end.place not in memory.swept_at:
                self._aim = Aim.STAY
            chart.learn(move, end)
        else:
            chart.learn(move, start)
            if expected != start and chart.is_walkable(expected):
                self._frontier.block(move, expected)
            elif expected != start:  # only the first time, so that a sweep tries every side
                self._frontier.note_obstacle(ahead)
        if said:
            self._note_talk(move, said, has_healed=health < self.party.health == 1)
        elif self.party.aim is Aim.HEAL and ahead not in memory.asked:  # they have gone
            memory.talkers.pop(ahead, None)

    def _note_talk(self, move: Move, said: str, has_healed: bool) -> None:
        memory, ahead = self.memory, move[0].ahead(move[1])
        before = memory.talkers.get(ahead)
        n_repeats = before.n_repeats + 1 if before and before.words == said else 0
        memory.talkers[ahead] = Talker(move, said, n_repeats)
        memory.asked.add(ahead)
        if has_healed:
            memory.healing_words.add(said)
        elif self.party.health < 1:
            memory.healing_words.discard(said)
            self._idle_words.add(said)
        self._hear(said, is_scene=self.body.spot != move[0])
        if self.body.spot == move[0] and not n_repeats:
            self._frontier.add(move)  # they may have left, or been picked up
        if self._frontier.is_in_a_gap(move):
            memory.gates[move] = memory.n_moves
        else:
            memory.gates.pop(move, None)

    def _hear(self, said: str, is_scene: bool) -> None:
        memory = self.memory
        if said not in memory.heard:
            memory.heard.add(said)
            memory.heard_at = memory.n_moves
            if is_scene:
                memory.news_at = memory.n_moves
