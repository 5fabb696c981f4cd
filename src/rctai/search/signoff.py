"""The last word on a coaster: the one place where its safety and its brief are checked."""

from collections import Counter
from dataclasses import replace
from enum import IntFlag
from typing import Any, NamedTuple

from rctai.design import TD7, Design
from rctai.rides import LAUNCH_MODES, RIDE_TYPES, Mode, rules_of
from rctai.search.brief import Brief
from rctai.simulation import METRES_PER_STEP, prove, simulator, with_true_stats
from rctai.simulation._hazards import findings
from rctai.simulation._ratings import MAX_INTENSITY
from rctai.track._land import Land
from rctai.track.stations import has_block_sections, setup_of, track_problems
from rctai.track.track import Track

LENGTH_SPREAD = 0.005  # the game measures a ride a little differently as it faces other ways
WAITING_LENGTH = 20  # metres that it may add while a train is held on the lift, behind two others


class Hazard(IntFlag):
    """The ways to fail the proof. A near stall is one that only a slightly slower train has."""

    NONE = 0
    STALL = 1
    NEAR_STALL = 2
    BUMP = 4  # into a train on the track nearby
    TOO_FEW_BLOCKS = 8
    OVERRUN = 16  # of a block, by a train too fast to be held there
    STALL_FROM_BLOCK = 32
    NEAR_STALL_FROM_BLOCK = 64


class Review(NamedTuple):
    design: Design  # with its true statistics
    hazards: Hazard
    broken: list[str]  # the limits, each with what the design has instead

    def passes(self, tolerated: Hazard) -> bool:
        return not self.broken and self.hazards in tolerated


def sign_off(
    design: Design, brief: Brief, *, fewest_trains: int, land: Land | None = None
) -> Design | None:
    """A new design with as many trains as are safe; None if it is unsafe or off the brief."""
    track = Track(design.elements, RIDE_TYPES[design.ride_type], land)
    proof = prove(track, n_trains=fewest_trains, **setup_of(design, track)._asdict())
    if not (proof and proof.highest and proof.highest_loaded):
        return None
    # A ride that is opened untested is rated with guests aboard. Effort spends that margin.
    if not brief.effort and proof.highest_loaded.intensity > MAX_INTENSITY:
        return None
    design = with_true_stats(with_trains(design, min(design.trains, proof.max_trains)), track)
    broken = _broken_limits(design, track, brief, proof.highest.intensity, proof.highest.nausea)
    return None if broken else design


def review(
    design: Design, brief: Brief, *, may_be_wild: bool = False, land: Land | None = None
) -> Review:
    """Judges somebody's circuit with its trains and mode as they are.

    If it `may_be_wild`, intensity may pass 10, unless the brief or its style has a cap of its own.
    """
    track = Track(design.elements, RIDE_TYPES[design.ride_type], land)
    found, design = _findings(design, track), with_true_stats(design, track)
    intensity, nausea = (found["highest"][name] / 100 for name in ("intensity", "nausea"))
    if may_be_wild and not brief.caps_intensity:
        intensity = 0
    broken = _broken_limits(design, track, brief, intensity, nausea)
    return Review(design, Hazard(found["hazards"]), broken)


def hazards_of(design: Design) -> Hazard:
    """Those of an open track are the ones that it has so far."""
    return Hazard(_findings(design, Track.from_design(design))["hazards"])


def with_trains(design: Design, n_trains: int) -> Design:
    """A ride that is launched stays so, if its type can launch that many."""
    rules = rules_of(RIDE_TYPES[design.ride_type])
    launch = Mode.LAUNCH_BLOCK_SECTIONS if n_trains > 1 else Mode.LAUNCH
    is_launched = design.mode in LAUNCH_MODES and launch in rules.all_modes
    mode = int(launch) if is_launched else rules.modes.for_trains(n_trains)
    return replace(design, mode=mode, trains=n_trains)


def version_for(design: Design, brief: Brief) -> int:
    """The kind of file that can hold the pieces that the brief may have added."""
    return TD7 if brief.newer_pieces or design.needs_td7 else design.version


def _findings(design: Design, track: Track) -> dict[str, Any]:
    core = simulator(track.rules, *setup_of(design, track))
    return findings(core, track.layout, max(design.trains, 1), has_block_sections(design))


def _broken_limits(
    design: Design, track: Track, brief: Brief, intensity: float, nausea: float
) -> list[str]:
    stats, names = design.stats, Counter(element.name for element in track)
    longest = stats.length * (1 + LENGTH_SPREAD) + WAITING_LENGTH * (design.trains > 2)
    ceilings = {
        "max_intensity": (intensity, brief.intensity_cap),
        "max_nausea": (nausea, brief.nausea_cap),
        "max_height": (track.height * METRES_PER_STEP, brief.max_height),
        "max_cost": (track.cost, brief.max_cost),
        "max_length": (longest, brief.max_length),
    }
    broken = [
        f"{name} is {limit:g}, and it reaches {round(value, 2):g}"
        for name, (value, limit) in ceilings.items()
        if limit is not None and value > limit
    ]
    if stats.excitement < (brief.min_excitement or 0):
        broken += [f"min_excitement is {brief.min_excitement:g}, and it rates {stats.excitement}"]
    if stats.length * (1 - LENGTH_SPREAD) < (brief.min_length or 0):
        broken += [f"min_length is {brief.min_length:g}, and it runs {stats.length}"]
    sides = zip(sorted((stats.tiles_x, stats.tiles_y)), sorted(brief.size or ()), strict=False)
    if any(side > limit for side, limit in sides):
        broken += [f"size is less than its {stats.tiles_x}x{stats.tiles_y}"]
    broken += [f"forbid holds {name}, which it has" for name in brief.forbid if name in names]
    broken += [f"require holds {name}, which it lacks" for name in Counter(brief.require) - names]
    if brief.train not in (None, design.vehicle.name):
        broken += [f"train is {brief.train}, and it has {design.vehicle.name}"]
    if brief.trains not in (None, design.trains):
        broken += [f"trains is {brief.trains}, and it runs {design.trains}"]
    return broken + list(map(str, track_problems(design, track)))
