"""Who does what. One Pokémon, the carrier, fights; helpers carry the HMs and revive it."""

from collections.abc import Sequence

from pokeai.emerald.cartridge.tables import HM_MOVES, FieldMove, Tables
from pokeai.emerald.state.pokemon import Pokemon
from pokeai.emerald.strategy.keepsakes import FREE_HAND, Keepsakes

#: The field moves that the story comes to need.
STORY_MOVES = frozenset(FieldMove) - {FieldMove.CUT, FieldMove.FLASH}
#: An HM's move cannot be forgotten, so the carrier learns only those that it can fight with.
FIGHTING_HMS = frozenset({FieldMove.SURF, FieldMove.STRENGTH})
_EASY_CATCH_RATE = 120
MAIL = range(121, 133)  # the PC takes no Pokémon that holds any


def might(pokemon: Pokemon) -> int:
    return 0 if pokemon.is_egg else pokemon.level * sum(pokemon.stats)


def carrier_slot(party: Sequence[Pokemon]) -> int:
    return party.index(carrier_of(party))


def carrier_of(party: Sequence[Pokemon | None]) -> Pokemon:
    return max(filter(None, party), key=might)


def is_fighter(pokemon: Pokemon, carrier: Pokemon) -> bool:
    """Whether it is strong enough to be sent out for its own sake."""
    return 2 * might(pokemon) >= might(carrier)


def has_room_for(pokemon: Pokemon, move: int, tables: Tables, keepsakes: Keepsakes) -> bool:
    """A player's Pokémon gives only an empty slot, and not for Fly, which is just a shortcut."""
    if keepsakes.owns(pokemon) and (len(pokemon.moves) == 4 or move == FieldMove.FLY):
        return False
    return (
        not pokemon.is_egg
        and move in tables.species(pokemon.species).machine_moves
        and len(HM_MOVES.intersection(pokemon.moves)) < 4
    )


def pupil_for(
    move: int, party: Sequence[Pokemon], tables: Tables, keepsakes: Keepsakes = FREE_HAND
) -> int | None:
    """The slot of the Pokémon that should learn an HM's move."""
    carrier = carrier_slot(party)
    able = [i for i, pokemon in enumerate(party) if has_room_for(pokemon, move, tables, keepsakes)]
    if helpers := [i for i in able if i != carrier]:
        return min(helpers, key=lambda i: (keepsakes.owns(party[i]), might(party[i])))
    return carrier if able and move in FIGHTING_HMS else None


def uncovered(party: Sequence[Pokemon], tables: Tables) -> set[int]:
    """The story's field moves that nobody knows or is there to learn."""
    known = {move for pokemon in party for move in pokemon.moves}
    return {move for move in STORY_MOVES - known if pupil_for(move, party, tables) is None}


def would_help(species: int, moves: set[int], tables: Tables) -> bool:
    """Whether a wild one is easily caught and can learn one of `moves`."""
    facts = tables.species(species)
    return facts.catch_rate >= _EASY_CATCH_RATE and not facts.machine_moves.isdisjoint(moves)


def most_spare(party: Sequence[Pokemon], keepsakes: Keepsakes = FREE_HAND) -> int:
    """The slot of the Pokémon that would be missed least."""
    carrier = carrier_slot(party)

    def worth(slot: int) -> tuple[int, ...]:
        others = {move for i, other in enumerate(party) if i != slot for move in other.moves}
        pokemon = party[slot]
        only_moves = STORY_MOVES.intersection(pokemon.moves) - others
        return pokemon.item in MAIL, len(only_moves), keepsakes.owns(pokemon), might(pokemon)

    return min((i for i in range(len(party)) if i != carrier), key=worth)
