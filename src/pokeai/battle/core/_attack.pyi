# For other cores only: see ext/pokeai/_battle_attack.pxd.
