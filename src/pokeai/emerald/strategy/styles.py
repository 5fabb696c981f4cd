"""How far to set up and how soon to heal. Each style is played out, and the fastest is taken."""

from collections.abc import Sequence
from typing import NamedTuple

from pokeai import battle as engine
from pokeai.emerald.state.pokemon import Pokemon
from pokeai.emerald.strategy import roster

#: Some teams are at their worst when they hit hard, and some when they set up.
MINDS = (engine.Opponent.of("trainer"), engine.Opponent(greedy=0.1, random=0.9))
NODES_A_TURN = 300
_SURE_GAMES, _SURE_NODES = 24, 100
_TURNS_A_LOSS = 70  # the time that a loss takes, with the way back
_FIGHTER = 8  # how many times a fighter's stages and ailments count more than a foe's or a helper's
_AILMENTS = {
    name: getattr(engine.Weights, name)
    for name in ("sleep", "freeze", "paralysis", "burn", "poison", "toxic")
}


class Style(NamedTuple):
    """In the search's points."""

    stage: int = 18  # for each foe still to come
    item: int = 12
    health: int = 70


_PLAIN = Style()
_STYLES = (Style(4, 30), Style(18, 30), _PLAIN, Style(30), Style(30, health=140), Style(45))


def weights_for(
    team: Sequence[Pokemon | None], n_hard_foes: int = 0, style: Style = _PLAIN
) -> engine.Weights:
    """A raised stat pays for each hard foe still to come, beyond the turns that the search sees.

    A foe's lowered stat does not, since it leaves with the foe.
    """
    carrier = roster.carrier_of(team)
    stage = style.stage * n_hard_foes or 8
    per_fighter = {"stage": stage, "damage_taken": style.health, "fainting": 50, **_AILMENTS}
    return engine.Weights(
        importance=[_FIGHTER if p and roster.is_fighter(p, carrier) else 1 for p in team],
        item=style.item if n_hard_foes else 40,
        victory=100 + 8 * stage,  # more than the stages that it ends
        defeat=1000,
        patience=0.92 if n_hard_foes else 0.8,
        **{name: points / _FIGHTER for name, points in per_fighter.items()},
    )


def is_sure(battle: engine.Battle, team: Sequence[Pokemon | None]) -> bool:
    """Whether plain attacking wins every trial."""
    weights = weights_for(team)
    return engine.estimate_odds(battle, _SURE_GAMES, weights=weights, nodes=_SURE_NODES).win == 1


def fastest(battle: engine.Battle, team: Sequence[Pokemon | None], games: int) -> engine.Weights:
    """The style with the fewest turns to expect, the cost of a loss included."""
    n_foes = sum(foe.hp > 0 for foe in battle.theirs.team)
    games //= len(battle.ours.active)

    def turns(weights: engine.Weights) -> float:
        trials = (
            engine.estimate_odds(battle, games, opponent=mind, weights=weights, nodes=NODES_A_TURN)
            for mind in MINDS
        )
        return sum(trial.turns + _TURNS_A_LOSS * (1 - trial.win) for trial in trials)

    return min((weights_for(team, n_foes, style) for style in _STYLES), key=turns)
