"""How the game numbers the flags and variables that record the story."""

FIRST_TRAINER_FLAG = 0x500  # plus a trainer's id: set once beaten
FIRST_BADGE_FLAG = 0x867
FIRST_VAR = 0x4000
