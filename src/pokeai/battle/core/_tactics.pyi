# For other cores only: see ext/pokeai/battle/core/_tactics.pxd.
