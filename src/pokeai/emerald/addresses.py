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

IN_BATTLE = MAIN + 0x439
PALETTE_FADE = 0x02037FD4  # gPaletteFade
CONTROLS_LOCKED = 0x03000F2C  # sLockFieldControls
SCRIPT_CONTEXT = 0x03000E40  # sGlobalScriptContext
TEXT_PRINTERS = 0x020201B0  # sTextPrinters
DIALOGUE = 0x02021FC4  # gStringVar4
MESSAGE_BOX_MODE = 0x020375BC  # sFieldMessageBoxMode
MENU_CURSOR = 0x0203CD92  # sMenu.cursorPos, in menu.c
MENU_LAST_CHOICE = MENU_CURSOR + 2
START_MENU_CALLBACK = 0x03005DF4  # gMenuCallback
START_MENU_CURSOR = 0x0203760E  # sStartMenuCursorPos
START_MENU_SIZE = 0x0203760F  # sNumStartMenuActions
START_MENU_ENTRIES = 0x02037610  # sCurrentStartMenuActions
OBJECT_EVENTS = 0x02037350  # gObjectEvents
PLAYER_AVATAR = 0x02037590  # gPlayerAvatar
LIVE_LAYOUT = 0x03005DC0  # gBackupMapLayout
POKENAV = 0x0203CF40  # gPokenavResources

MAP_GROUPS = 0x08486578  # gMapGroups
MAP_LAYOUTS = 0x08481DD4  # gMapLayouts
HEAL_LOCATIONS = 0x0859F53C  # sHealLocations
ENCOUNTER_HEADERS = 0x08552D48  # gWildMonHeaders
FORTREE_GATES = 0x0858E8B0  # sRotatingGate_FortreePuzzleConfig
GATE_SHAPES = 0x08592078  # sRotatingGate_ArmLayout

OVERWORLD_SCREEN = 0x08085E5C  # CB2_Overworld
BLACKOUT_SCREEN = 0x08085F58  # CB2_WhiteOut
INTRO_SCREEN = 0x0816CC00  # MainCB2_Intro
TITLE_SCREEN = 0x080AAB2C  # MainCB2, in title_screen.c
MAIN_MENU_SCREEN = 0x0802F6B0  # CB2_MainMenu
NAME_SCREEN = 0x080E4F58  # CB2_NamingScreen
CLOCK_SCREEN = 0x08134C9C  # CB2_WallClock
STARTER_SCREEN = 0x081341E0  # CB2_StarterChoose
POKENAV_SCREEN = 0x081C7400  # CB2_Pokenav
OPTIONS_SCREEN = 0x080BA4B0  # MainCB2, in option_menu.c
HALL_OF_FAME_SCREEN = 0x08173560  # CB2_HallOfFame
YES_NO_TASK = 0x080E215C  # Task_HandleYesNoInput
MULTICHOICE_TASK = 0x080E2058  # Task_HandleMultichoiceInput
PHONE_CALL_TASK = 0x081960E0  # ExecuteMatchCall
CLOCK_CONFIRM_TASK = 0x08134E30  # Task_SetClock_HandleConfirmInput
STARTER_TASK = 0x0813425C  # Task_HandleStarterChooseInput
OPTIONS_TASK = 0x080BA86C  # Task_OptionMenuProcessInput
START_MENU_TASK = 0x0809FA34  # Task_ShowStartMenu
START_MENU_INPUT = 0x0809FAC4  # HandleStartMenuInput
WAIT_FOR_BUTTON = 0x0809AC98  # WaitForAorBPress

# (end of the world's addresses)

# The party: Pokémon, bag, menus and battles

# (end of the party's addresses)
