# For other cores only: see ext/pokeai/battle/core/_moves.pxd.
