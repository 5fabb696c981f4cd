"""Every address in the English Emerald that the project reads. No other module holds one.

The comment on a line is the symbol's name in the pret/pokeemerald decompilation.
"""

# The console: frames, input and saves

MAIN = 0x030022C0  # gMain
MAIN_CALLBACK = MAIN + 4
FRAME_COUNTER = MAIN + 0x20
HELD_KEYS = MAIN + 0x28
TASKS = 0x03005E00  # gTasks
RNG = 0x03005D80  # gRngValue
SAVE_BLOCK_1_POINTER = 0x03005D8C  # gSaveBlock1Ptr
SAVE_BLOCK_2_POINTER = 0x03005D90  # gSaveBlock2Ptr
SAVE_FILE_STATUS = 0x03006210  # gSaveFileStatus

# The world: maps, people, scripts and flags

# (end of the world's addresses)

# The party: Pokémon, bag, menus and battles

# (end of the party's addresses)
