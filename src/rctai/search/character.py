"""What sets a coaster type apart, worked out from its rules: its drive, its size and its tricks."""

import math
from collections.abc import Collection
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from rctai.pieces import BOOSTER, CABLE_LIFT, LOOPS, PIECES, REVERSERS, piece
from rctai.rides import DEFAULT_TYPE, LAUNCH_MODES, RideType, Rules, rules_of
from rctai.search.styles import Scoring, Style, Trick


def _ids(names: str) -> frozenset[int]:
    return frozenset(piece(name).id for name in names.split())


HOLDING_BRAKE = piece("brake_for_drop").id
VERTICAL_LOOPS = _ids("left_vertical_loop right_vertical_loop")
HAIRPINS = _ids("left_quarter_turn1_tile right_quarter_turn1_tile")
CORKSCREWS = _ids("left_corkscrew_up right_corkscrew_up")
HALF_LOOPS = _ids("half_loop_up")
TIGHT_LIFTS = _ids("up60 left_curved_lift_hill")
TWISTS = frozenset(
    p.id for p in PIECES if p.turn and p.start.pitch.endswith("90") and p.end == p.start
)
LEVEL_TURNS = frozenset(p.id for p in PIECES if p.turn % 2 and p.start.pitch == "level")
DIVES = _ids("down60_to_down90")
TOP_HATS = _ids("air_thrust_top_cap")
COVERED = frozenset(p.id for p in PIECES if p.plain != p.id)
PAID_INVERSIONS, PAID_DROPS = 6, 9  # more add only intensity
SQUARED_SPEED_PER_STEP = 17.8
FEWER_PIECES = 0.5  # for a type that does not roam, which must think of home early
MOST_GROWTH = 1.65
CABLE_TILES, STEEP_CLIMB = 13, 8  # a cable lift's foot and top, and the steps in each tile between
BOOSTED_TILES, SHUTTLE_TILES = 14, 44

# Styles are drawn up for the default type. Another's heights follow its height limit to this power:
# a tall type uses its room, and a low one must use nearly all that it has.
TALLER, LOWER = 0.85, 0.4
TIGHT_TURNS = 0.76  # a plot's sides, for a type that turns in one tile
LOW, LATER_LIFTS = 0.75, 5  # a type whose lift is this much lower may have more of them
# The model has seen far fewer rides of any other type, so its opinion counts for less, and the
# search gets further by trying more pieces.
TRUST, MORE_PIECES, STAMINA = 0.6, 1.15, 1.35
# A usual ride's measures, in the order of the modifiers that weigh them: top and average speed,
# and the scores for G forces, turns and drops.
WEIGHED = "bonus_max_speed", "bonus_average_speed", "bonus_gforces", "bonus_turns", "bonus_drops"
USUAL_FOR = {"intensity": (19, 8, 540, 60, 120), "nausea": (19, 8, 160, 110, 75)}


class Drive(IntEnum):
    """How a train gets its speed."""

    CHAIN = 0
    CABLE = 1
    BOOSTERS = 2
    LAUNCH = 3
    MOTOR = 4


class Character(NamedTuple):
    drive: Drive
    tricks: tuple[Trick, ...]
    climbs_tightly: bool  # on a steep or a curved chain
    lift_holds: bool  # a train at its top, as block brakes do
    station_may_rise: bool  # since a train can coast up to it
    makes_circuits: bool
    roams: bool  # it climbs and turns freely, so its rides can follow a sketch and differ widely
    inverts: bool  # as a rule, and not just as a showpiece
    stature: float  # its heights, against the default type's
    spread: float  # and its plots' sides


@cache
def character_of(ride_type: RideType) -> Character:
    rules = rules_of(ride_type)
    drive = _drive(rules)
    pieces = rules.pieces
    inversions = pieces & LOOPS
    inverts = bool(inversions and (rules.inversions_waive or inversions - VERTICAL_LOOPS))
    ratio = rules.max_height / rules_of(DEFAULT_TYPE).max_height
    stature = min(ratio, 2.2) ** (TALLER if ratio > 1 else LOWER)
    spread = stature**0.5 * (TIGHT_TURNS if pieces & HAIRPINS else 1)
    return Character(
        drive,
        _tricks(rules, inverts=inverts),
        climbs_tightly=bool(rules.chained & TIGHT_LIFTS),
        lift_holds=piece("up25_to_flat").id in rules.chained,
        station_may_rise=piece("up25").id in pieces - rules.always_chained,
        makes_circuits=any(PIECES[number].turn for number in pieces),
        roams=_ids("up25") <= pieces and bool(pieces & LEVEL_TURNS),
        inverts=inverts,
        stature=stature,
        spread=spread,
    )


def _drive(rules: Rules) -> Drive:
    if CABLE_LIFT in rules.pieces:
        return Drive.CABLE
    if rules.chained:
        return Drive.CHAIN
    if BOOSTER in rules.menu:
        return Drive.BOOSTERS
    return Drive.MOTOR if rules.trains[0].motor else Drive.LAUNCH


def _tricks(rules: Rules, *, inverts: bool) -> tuple[Trick, ...]:
    inversions = rules.pieces & LOOPS
    turns = {number for number in rules.pieces if PIECES[number].turn}
    has_little_else = inversions <= CORKSCREWS | VERTICAL_LOOPS | HALF_LOOPS
    tricks = [
        Trick("inversions", inversions, 2 * inverts, rules.needed("inversions")),
        Trick("corkscrews", CORKSCREWS, int(has_little_else and not rules.needed("inversions"))),
        Trick("hairpins", HAIRPINS, 4),
        Trick("reversers", REVERSERS, 2, needed=1),
        Trick("a water channel", COVERED, 2, needed=1),
        Trick("a vertical drop", DIVES, int(HOLDING_BRAKE in rules.pieces)),
        Trick("vertical twists", TWISTS, 4 * (turns <= TWISTS), needed=4),
        Trick("a top hat", TOP_HATS, 1, needed=1),
    ]
    offered = (trick._replace(pieces=trick.pieces & rules.pieces) for trick in tricks)
    return tuple(trick for trick in offered if trick.pieces and trick.at_least)


def fitted(style: Style, ride_type: RideType, rules: Rules) -> Style:
    """The style, scaled to a type that may use the pieces of these `rules`."""
    character = character_of(ride_type)
    tricks = [t for t in character.tricks if style.max_loops or not t.pieces & LOOPS]
    tricks += [
        t._replace(at_least=t.needed) for t in character.tricks if t.needed and t not in tricks
    ]
    if newer := rules.pieces - rules_of(ride_type).pieces:
        tricks += [Trick("newer pieces", newer, 2)]
    if ride_type.is_default:
        return style._replace(tricks=tuple(tricks))
    is_low = character.stature < LOW
    if style.is_extreme:
        style = _at_full_stretch(style, character.stature)

    spread, (low, high) = character.spread, style.lift_tops

    def scaled(scoring: Scoring, trust: float) -> Scoring:
        return scoring._replace(
            likelihood=scoring.likelihood * trust,
            worst_surprise=scoring.worst_surprise + 1,
            big_drop=scoring.big_drop * max(character.stature, 1) ** 2,
            lone_loop=scoring.lone_loop * (not character.inverts),
            intensity=1.5 * scoring.intensity * style.is_extreme,
            reserve=scoring.reserve * (1.5 if style.is_extreme else 1),
            head=scoring.head * (1.5 if is_low else 1),
        )

    return style._replace(
        plots=tuple((round(a * spread), round(b * spread)) for a, b in style.plots),
        lift_tops=(round(low * character.stature), round(high * character.stature)),
        later_lifts=max(style.later_lifts, LATER_LIFTS * is_low),
        max_pieces=round(style.max_pieces * (MORE_PIECES if character.roams else FEWER_PIECES)),
        scoring=scaled(style.scoring, TRUST),
        wide_beam_scoring=scaled(style.wide_beam_scoring, TRUST),
        annealing_scoring=scaled(style.annealing_scoring, TRUST * TRUST),
        sketching=style.sketching * TRUST**0.5 * character.roams,
        stamina=STAMINA,
        max_helices=max(style.max_helices, 6),
        max_steep_climbs=max(style.max_steep_climbs, PAID_DROPS),
        showpiece_odds=1 if character.inverts else style.showpiece_odds,
        max_loops=max(style.max_loops, PAID_INVERSIONS * character.inverts * bool(style.max_loops)),
        figures=tuple(figure for figure in style.figures if _ids(figure) <= rules.pieces),
        tricks=tuple(tricks),
        run_out=_run_out(character, high * character.stature),
    )


def _at_full_stretch(style: Style, stature: float) -> Style:
    """A tall type's rating goes on growing with length and speed, which take height and room."""
    growth = min(max(stature, 1) ** 1.5, MOST_GROWTH)
    low, high = (round(top * growth / max(stature / MOST_GROWTH, 1)) for top in style.lift_tops)
    return style._replace(
        plots=tuple((round(a * growth**0.7), round(b * growth**0.7)) for a, b in style.plots),
        lift_tops=(low, high),
        max_pieces=round(style.max_pieces * growth**1.3),
        max_lifts=2,
        later_lifts=style.max_lifts - 2,
        trains=1,
    )


def _run_out(character: Character, height: float) -> int:
    if not character.makes_circuits:
        return SHUTTLE_TILES
    if character.drive is Drive.CABLE:
        return CABLE_TILES + int(height) // STEEP_CLIMB
    return BOOSTED_TILES * (character.drive is Drive.BOOSTERS)


def drive_of(ride_type: RideType, mode: int, pieces: Collection[int]) -> Drive:
    """How a ride that somebody has begun gets its speed."""
    usual = character_of(ride_type).drive
    if CABLE_LIFT in pieces:
        return Drive.CABLE
    if mode in LAUNCH_MODES and usual is not Drive.BOOSTERS:
        return Drive.LAUNCH
    return Drive.CHAIN if usual is Drive.CABLE else usual


def speed_after(steps: float) -> int:
    """A train's speed at the foot of such a drop, in units of 2.25 mph."""
    return round(math.sqrt(SQUARED_SPEED_PER_STEP * max(steps, 0)))


def as_default_type(rules: Rules, rating: str, cap: float) -> float:
    """The cap on intensity or nausea that would hold the default type's track to the same pace."""

    def parts(rules: Rules) -> tuple[float, float]:
        column = 1 + (rating == "nausea")
        weights = [rules.rating_modifiers.get(name, [0] * 4)[1 + column] for name in WEIGHED]
        earned = sum(w * value for w, value in zip(weights, USUAL_FOR[rating], strict=True))
        return rules.rating_base[column] / 100, max(earned, 1)

    (base, earned), (usual_base, usual) = parts(rules), parts(rules_of(DEFAULT_TYPE))
    return usual_base + (cap - base) * usual / earned
