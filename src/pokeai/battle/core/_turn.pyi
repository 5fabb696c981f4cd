# For other cores only: see ext/pokeai/battle/core/_turn.pxd.
