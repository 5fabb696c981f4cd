# For other cores only: see ext/pokeai/battle/mixed/_features.pxd.
