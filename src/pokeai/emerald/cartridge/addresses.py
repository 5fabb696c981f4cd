"""Every address in the English Emerald that the project reads. No other module holds one.

The comment on a line is the symbol's name in the pret/pokeemerald decompilation.
"""

# The cartridge: what must be as we know it, and what a randomiser patches within that

FIXED_PARTS = {
    "code": ((0x08000000, 0x081DB67C), (0x082DED70, 0x082E9530)),
    "maps": ((0x083DFE14, 0x08486EF8),),  # tiles, headers and connections
    "type chart": ((0x0831ACE8, 0x0831AE38),),
}
RANDOMISERS_PATCHES = (
    (0x08030B0C, 0x08030B0E),  # in Task_NewGameBirchSpeechSub_InitPokeBall: a species
    (0x08031924, 0x08031926),  # in NewGameBirchSpeech_CreateLotadSprite: the same
    (0x08032704, 0x08032714),  # in SetUpBattleVarsAndBirchZigzagoon
    (0x08045C44, 0x08045CBC),  # HasObedientBitSet
    (0x080B117A, 0x080B117E),  # in CB2_GiveStarter: the held item
    (0x08161B94, 0x08161CBC),  # CreateInitialRoamerMon
)

# The console: frames, input and saves

MAIN = 0x030022C0  # gMain
MAIN_CALLBACK = MAIN + 4
INTERRUPTS_SEEN = MAIN + 0x1C  # the game clears bit 0 to wait for the next frame
AFTER_BATTLE_CALLBACK = MAIN + 8
FRAME_COUNTER = MAIN + 0x20
HELD_KEYS = MAIN + 0x28
TASKS = 0x03005E00  # gTasks
RNG = 0x03005D80  # gRngValue
SAVE_BLOCK_1_POINTER = 0x03005D8C  # gSaveBlock1Ptr
SAVE_BLOCK_2_POINTER = 0x03005D90  # gSaveBlock2Ptr
SAVE_FILE_STATUS = 0x03006210  # gSaveFileStatus
LAYOUT_ID = 0x02037318 + 0x12  # gMapHeader

# The world: maps, people, scripts and flags

IN_BATTLE = MAIN + 0x439
CONTROLS_LOCKED = 0x03000F2C  # sLockFieldControls
SCRIPT_CONTEXT = 0x03000E40  # sGlobalScriptContext
TEXT_PRINTERS = 0x020201B0  # sTextPrinters
DIALOGUE = 0x02021FC4  # gStringVar4
BATTLE_TEXT = 0x02022E2C  # gDisplayedStringBattle
MESSAGE_BOX_MODE = 0x020375BC  # sFieldMessageBoxMode
MENU_CURSOR = 0x0203CD92  # sMenu.cursorPos, in menu.c
MENU_LAST_CHOICE = MENU_CURSOR + 2
YES_NO_WINDOW = 0x0203CD9F  # sYesNoWindowId
WINDOWS = 0x02020004  # gWindows
START_MENU_CALLBACK = 0x03005DF4  # gMenuCallback
START_MENU_CURSOR = 0x0203760E  # sStartMenuCursorPos
START_MENU_SIZE = 0x0203760F  # sNumStartMenuActions
START_MENU_ENTRIES = 0x02037610  # sCurrentStartMenuActions
OBJECT_EVENTS = 0x02037350  # gObjectEvents
PLAYER_AVATAR = 0x02037590  # gPlayerAvatar
LIVE_LAYOUT = 0x03005DC0  # gBackupMapLayout
NAME_ENTRY = 0x02039F94  # sNamingScreen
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
FISHING_TASK = 0x0808C8C0  # Task_Fishing
START_MENU_TASK = 0x0809FA34  # Task_ShowStartMenu
START_MENU_INPUT = 0x0809FAC4  # HandleStartMenuInput
WAIT_FOR_BUTTON = 0x0809AC98  # WaitForAorBPress

# The party: Pokémon, bag, menus and battles

SPECIES_INFO = 0x083203CC  # gSpeciesInfo
SPECIES_NAMES = 0x083185C8  # gSpeciesNames
NATIONAL_NUMBERS = 0x0831DC82  # sSpeciesToNationalPokedexNum
LEARNSETS = 0x0832937C  # gLevelUpLearnsets
EVOLUTIONS = 0x0832531C  # gEvolutionTable
STARTERS = 0x085B1DF8  # sStarterMon
MACHINE_LEARNSETS = 0x0831E898  # gTMHMLearnsets
MACHINE_MOVES = 0x08616040  # sTMHMMoves
EXPERIENCE_TABLES = 0x0831F72C  # gExperienceTables
MOVES = 0x0831C898  # gBattleMoves
MOVE_NAMES = 0x0831977C  # gMoveNames
TYPE_CHART = 0x0831ACE8  # gTypeEffectiveness
ITEMS = 0x085839A0  # gItems
TRAINERS = 0x08310030  # gTrainers
REGION_MAP_ENTRIES = 0x085A147C  # gRegionMapEntries

PLAYER_PARTY = 0x020244EC  # gPlayerParty
PLAYER_PARTY_COUNT = 0x020244E9  # gPlayerPartyCount
ENEMY_PARTY = 0x02024744  # gEnemyParty
STORAGE_POINTER = 0x03005D94  # gPokemonStoragePtr
MONEY_OFFSET = 0x490  # in save block 1, like the pockets' (offset, slots)
POCKETS = ((0x560, 30), (0x650, 16), (0x690, 64), (0x790, 46), (0x5D8, 30))
SAVED_PARTY_OFFSET = 0x238  # in save block 1
TREND_SEED_OFFSET = 0x2E6A  # in save block 1
ENCRYPTION_KEY_OFFSET = 0xAC  # in save block 2

CONFIRM_TASK = 0x08121FDC  # Task_CallYesOrNoCallback
BAG_TASK = 0x081ABD28  # Task_BagMenu_HandleInput
BAG_SHORT_MENU_TASK = 0x081ACC04  # Task_ItemContext_SingleRow
BAG_LONG_MENU_TASK = 0x081ACC78  # Task_ItemContext_MultipleRows
BAG_POCKET = 0x0203CE58 + 5  # gBagPosition
BAG_ROWS = BAG_POCKET + 3
BAG_SCROLLS = BAG_ROWS + 10
PARTY_SCREEN = 0x081B01B0  # CB2_UpdatePartyMenu
PARTY_TASK = 0x081B1370  # Task_HandleChooseMonInput
PARTY_ACTIONS_TASK = 0x081B3730  # Task_HandleSelectionMenuInput
PARTY_WHICH_MOVE_TASK = 0x081B6AB4  # Task_HandleWhichMoveInput
PARTY_LEARN_TASK = 0x081B7028  # Task_HandleReplaceMoveYesNoInput
PARTY_STOP_LEARNING_TASK = 0x081B72C8  # Task_HandleStopLearningMoveYesNoInput
PARTY_MENU_KIND = 0x0203CEC8 + 8  # gPartyMenu
PARTY_CURSOR = PARTY_MENU_KIND + 1
PARTY_SECOND_CURSOR = PARTY_MENU_KIND + 2
PARTY_PURPOSE = PARTY_MENU_KIND + 3
PARTY_MOVE_TO_LEARN = PARTY_MENU_KIND + 6
PARTY_MENU_POINTER = 0x0203CEC4  # sPartyMenuInternal
PARTY_ENTRANTS = 0x0203CEF8  # gSelectedOrderFromParty
PARTY_BATTLE_ORDER = 0x0203CF00  # gBattlePartyCurrentOrder
SUMMARY_POINTER = 0x0203CF1C  # sMonSummaryScreen
FORGET_MOVE_TASK = 0x081C174C  # Task_HandleReplaceMoveInput
EVOLUTION_TASK = 0x0813E570  # Task_EvolutionScene
MOVE_TO_LEARN = 0x020244E2  # gMoveToLearn
FLY_SCREEN = 0x081248D4  # CB2_FlyMap
FLY_MAP_POINTER = 0x0203A148  # sFlyMap
SHOP_MENU_TASK = 0x080DFB88  # Task_ShopMenu
SHOP_LIST_TASK = 0x080E0AC8  # Task_BuyMenu
SHOP_HOW_MANY_TASK = 0x080E0D88  # Task_BuyHowManyDialogueHandleInput
SHOP_STOCK = 0x02039F60 + 8  # sMartInfo
SHOP_POINTER = 0x02039F70  # sShopData
PC_MENU_TASK = 0x080C7268  # Task_PCMainMenu
PC_TASK = 0x080C82AC  # Task_PokeStorageMain
PC_CURSOR_AREA = 0x02039D78  # sCursorArea
PC_CURSOR = 0x02039D79  # sCursorPosition

BATTLE_SCREEN = 0x08038420  # BattleMainCB2
END_SCRIPTED_WILD_BATTLE = 0x080B0B6C  # CB2_EndScriptedWildBattle
BATTLE_KIND = 0x02022FEC  # gBattleTypeFlags
BATTLE_OUTCOME = 0x0202433A  # gBattleOutcome
BATTLE_TURN = 0x03005D10 + 0x13  # gBattleResults
BATTLE_WEATHER = 0x020243CC  # gBattleWeather
BATTLE_WEATHER_TURNS = 0x020243D0 + 0x28  # gWishFutureKnock
BATTLE_OPPONENT = 0x02038BCA  # gTrainerBattleOpponent_A
BATTLE_STRUCT_POINTER = 0x0202449C  # gBattleStruct
BATTLE_SCRIPT = 0x02024214  # gBattlescriptCurrInstr
BATTLE_LEARN_STEP = 0x02024474 + 0x1F  # gBattleScripting
BATTLERS = 0x02024084  # gBattleMons
BATTLER_COUNT = 0x0202406C  # gBattlersCount
BATTLER_SLOTS = 0x0202406E  # gBattlerPartyIndexes
BATTLERS_ABSENT = 0x02024210  # gAbsentBattlerFlags
BATTLER_IN_MENU = 0x020244B8  # gBattlerInMenuId
BATTLER_STATUSES = 0x020242AC  # gStatuses3
BATTLER_COUNTERS = 0x020242BC  # gDisableStructs
BATTLER_PROTECTIONS = 0x0202433C  # gProtectStructs
BATTLER_LAST_MOVES = 0x02024248  # gLastMoves
BATTLER_LOCKED_MOVES = 0x02024268  # gLockedMoves
BATTLER_CONTROLLERS = 0x03005D60  # gBattlerControllerFuncs
SIDE_TIMERS = 0x02024294  # gSideTimers
CHOOSING_ACTION = 0x08057588  # HandleInputChooseAction
CHOOSING_IN_SAFARI = 0x081593D8  # HandleInputChooseAction, in battle_controller_safari.c
SAFARI_BALLS = 0x0203A04C  # gNumSafariBalls
CHOOSING_MOVE = 0x08057BFC  # HandleInputChooseMove
CHOOSING_TARGET = 0x08057824  # HandleInputChooseTarget
ACTION_CURSORS = 0x020244AC  # gActionSelectionCursor
MOVE_CURSORS = 0x020244B0  # gMoveSelectionCursor
TARGET_CURSOR = 0x03005D74  # gMultiUsePlayerCursor
ATTACKER = 0x0202420B  # gBattlerAttacker
DEFENDER = 0x0202420C  # gBattlerTarget
CURRENT_MOVE = 0x020241EA  # gCurrentMove
MOVE_DAMAGE = 0x020241F0  # gBattleMoveDamage
MOVE_POWER = 0x02024400  # gDynamicBasePower
MOVE_RESULT = 0x0202427C  # gMoveResultFlags
CRITICAL_MULTIPLIER = 0x02024211  # gCritMultiplier
