# For other cores only: see ext/pokeai/battle/core/_damage.pxd.
