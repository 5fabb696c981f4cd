"""The last word on a searched coaster: it is kept only if the full simulation agrees."""

from dataclasses import replace

from rctai.brief import Brief
from rctai.design import BLOCK_SECTIONED, CONTINUOUS_CIRCUIT, Design
from rctai.simulation import METRES_PER_STEP, prove, with_true_stats
from rctai.stations import setup_of
from rctai.track import Track

LENGTH_SPREAD = 0.005  # the game measures a ride a little differently as it faces other ways
WAITING_LENGTH = 20  # metres that it may add while a train is held on the lift, behind two others


def sign_off(
    design: Design, brief: Brief, *, fewest_trains: int, is_capped: bool = True
) -> Design | None:
    """The design with its mode and true statistics, or None if it is unsafe or breaks a limit.

    It keeps as many of its trains as are safe. Unless `is_capped`, only the caps on ratings that
    the brief states apply, and not its style's.
    """
    track = Track.from_design(design)
    proof = prove(track, *setup_of(design, track), fewest_trains)
    if not (proof and proof.highest):
        return None
    trains = min(design.trains, proof.max_trains)
    mode = BLOCK_SECTIONED if trains > 1 else CONTINUOUS_CIRCUIT
    design = with_true_stats(replace(design, mode=mode, trains=trains), track)
    stats = design.stats
    sides = sorted((stats.tiles_x, stats.tiles_y))
    within = [
        (proof.highest.intensity, brief.intensity_cap if is_capped else brief.max_intensity),
        (proof.highest.nausea, brief.nausea_cap if is_capped else brief.max_nausea),
        (track.height * METRES_PER_STEP, brief.max_height),
        (track.cost, brief.max_cost),
        (stats.length * (1 + LENGTH_SPREAD) + WAITING_LENGTH * (trains > 2), brief.max_length),
        (brief.min_length or 0, stats.length * (1 - LENGTH_SPREAD)),
        *zip(sides, sorted(brief.size or ()), strict=False),
    ]
    if any(limit is not None and value > limit for value, limit in within):
        return None
    return None if track.problems(block_sections=design.trains > 1) else design
