# For other cores only: see ext/pokeai/_battle_upkeep.pxd.
