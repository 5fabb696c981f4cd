# For other cores only: see ext/pokeai/_battle_field.pxd.
