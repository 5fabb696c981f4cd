"""Makes one coaster to a brief: plans a site, searches it, and proves the result."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from rctai import _beam, livery
from rctai._plan import Plan
from rctai.brief import LIMITS, Brief
from rctai.design import Design, GameObject
from rctai.errors import BriefError
from rctai.model import Model
from rctai.pieces import Element
from rctai.plans import LIFT_SPEED, RULES, Limits, estimator, limits_of, quotas_of, tastes_of
from rctai.signoff import sign_off
from rctai.styles import STYLES
from rctai.survey import TURNING_ROOM, Survey, site_of, survey

N_SITES = 12  # a batch shares this many layouts for each step of the ladder
N_ATTEMPTS = 48
DROP_THAT_COUNTS = 12  # steps; with less, the game halves all three ratings


class Attempt(NamedTuple):
    layout: Survey
    limits: Limits
    n_trains: int
    width: int
    seed: int


def design_coaster(brief: Brief, model: Model, seed: int, number: int) -> Design:
    """Coaster `number` of a batch. It depends on nothing but the arguments."""
    design = _first_success(brief, model, seed, number, N_ATTEMPTS)
    if design is None:
        raise BriefError(_explain_failure(brief, model))
    return replace(design, name=livery.name_of(seed, number))


def _first_success(
    brief: Brief, model: Model, seed: int, number: int, n_attempts: int
) -> Design | None:
    rng = Random(f"coaster {seed} {number}")
    for attempt in _attempts(brief, seed, rng, n_attempts):
        blank = _blank_design(brief, attempt, rng)
        _, endings = _beam.search(_plan(brief, model, attempt), attempt.width, attempt.seed)
        for pieces, _ in endings:
            body = map(Element._make, pieces)
            elements = [*attempt.layout.station(), *body, *attempt.layout.brake_run()]
            if design := sign_off(replace(blank, elements=elements), brief):
                return design
    return None


def _attempts(brief: Brief, seed: int, rng: Random, n_attempts: int) -> Iterator[Attempt]:
    """A ladder from the style's ambitions down to the humblest ride that could meet the brief."""
    for rung in range(n_attempts):
        retreat = rung / n_attempts
        thrift = min(int(retreat * 4), 2) if not brief.min_length else 0
        n_trains = brief.trains or (1 if retreat > 0.5 or "block_brakes" in brief.forbid else 2)
        site_rng = Random(f"site {seed} {rng.randrange(N_SITES)}")
        layout = survey(brief, site_rng, has_block=n_trains > 1, thrift=thrift)
        if layout is None:
            continue
        lift, n_halvings = _lift_height(brief, layout, rng, retreat)
        limits = limits_of(brief, layout.ground + lift)._replace(n_halvings=n_halvings)
        if n_halvings > 1:  # too short to count as well
            limits = limits._replace(max_tiles=min(limits.max_tiles, 84))
        width = min(brief.beam_width * (1 + min(rung, 6) // 3), _beam.WIDTH_LIMIT)
        yield Attempt(layout, limits, n_trains, width, rng.getrandbits(64))


def _lift_height(brief: Brief, layout: Survey, rng: Random, retreat: float) -> tuple[int, int]:
    """Steps above the ground, and how often the game will halve the ratings of such a ride."""
    style = STYLES[brief.style]
    # Measured: how high a lift can be for the search to stay under each cap with some ease.
    gentle = min(13 + 5.5 * (brief.intensity_cap - 5.8), 13 + 11 * (brief.nausea_cap - 3.5))
    straight = 2 * (layout.longest_side - 2 * TURNING_ROOM - 1) * style.max_lifts - layout.ground
    height = min(
        rng.uniform(*style.lift_tops),
        max(gentle, DROP_THAT_COUNTS),
        layout.ceiling - layout.ground - 1,
        straight - 2 * rng.randrange(3),
        (brief.max_cost or 1e9) / 330,
        (brief.max_length or 1e9) / 22,
    )
    if not brief.min_length or style.max_lifts > 1:
        height *= 1 - 0.8 * retreat * rng.random()
    n_halvings = 0
    if gentle < 9 or (gentle < 16 and retreat > 0.4):
        n_halvings = 1 if brief.intensity_cap > 2.8 and brief.nausea_cap > 1.8 else 2
        height = min(height, DROP_THAT_COUNTS - 2)
    height = max(int(height) // 2 * 2, 2 - layout.ground)
    return height, max(n_halvings, height < DROP_THAT_COUNTS)


def _blank_design(brief: Brief, attempt: Attempt, rng: Random) -> Design:
    train = brief.train_model
    track_colours, train_colours = livery.colours(rng)
    return Design(
        doors=attempt.layout.doors(),
        vehicle=GameObject.of(train),
        trains=attempt.n_trains,
        cars=RULES.cars_that_fit(train, attempt.layout.platform),
        lift_speed=LIFT_SPEED,
        track_colours=[track_colours],
        train_colours=[train_colours],
    )


def _plan(brief: Brief, model: Model, attempt: Attempt) -> Plan:
    layout, train = attempt.layout, brief.train_model
    # The station and the top of the lift are blocks too, and there is one train fewer than blocks.
    n_block_brakes = attempt.n_trains - 1
    standing = [element.id for element in layout.brake_run() + layout.station()]
    return Plan(
        site_of(layout, tuple(brief.forbid)),
        estimator(train, RULES.cars_that_fit(train, layout.platform)),
        model.network,
        attempt.limits,
        tastes_of(brief),
        quotas_of(brief, n_block_brakes, standing),
    )


def _explain_failure(brief: Brief, model: Model) -> str:
    """Names the limits that bind, by doing without each in turn."""
    loose = Brief(brief.style)
    asked = [name for name in LIMITS if getattr(brief, name) != getattr(loose, name)]
    quick = replace(brief, effort=0, beam_width=loose.beam_width, temperature=loose.temperature)

    def is_met_without(*names: str) -> bool:
        relaxed = replace(quick, **{name: getattr(loose, name) for name in names})
        return _first_success(relaxed, model, 0, 0, N_ATTEMPTS // 6) is not None

    def describe(names: list[str]) -> str:
        return " or ".join(f"{name} ({_shown(getattr(brief, name))})" for name in names)

    if binding := [name for name in asked if is_met_without(name)]:
        return f"no coaster meets this brief: relax {describe(binding)}"
    for count in range(2, len(asked) + 1):
        if is_met_without(*asked[:count]):
            names = [n for n in asked[:count] if not is_met_without(*set(asked[:count]) - {n})]
            together = describe(names or asked[:count]).replace(" or ", " and ")
            return f"no coaster meets this brief: relax {together}"
    return "the search found no coaster: try a wider beam, or the default model"


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return ("x" if isinstance(value[0], int) else ", ").join(map(str, value))
    return f"{value:g}" if isinstance(value, float) else str(value)
