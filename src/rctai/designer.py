"""Makes one coaster to a brief: plans a site, searches it, and proves the result."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

from rctai import _beam, livery
from rctai._plan import Plan
from rctai.attempts import Attempt, figure_for, plan_attempt
from rctai.brief import Brief
from rctai.design import Design, GameObject
from rctai.errors import BriefError
from rctai.model import Model
from rctai.pieces import Element
from rctai.plans import RULES, estimator, quotas_of, warmed
from rctai.refining import Schedule, refine, schedule_for
from rctai.signoff import sign_off
from rctai.stations import Setup
from rctai.styles import STYLES
from rctai.survey import site_of

N_RUNGS = 48
# Effort is counted in drafts and not by the clock, so that a seed repeats. This many take about a
# second on one core of the machine in docs/benchmarks.md.
DRAFTS_PER_SECOND = 2_600_000
WIDTH_PER_SECOND = 200  # spends any effort on a dozen or so beams
USEFUL_WIDTH = 360  # beyond this, more plots pay better than a wider beam
POOR_GAIN = 0.25


class Found(NamedTuple):
    design: Design
    attempt: Attempt
    body: list[Element]  # from the station to the brake run
    retreat: float

    @property
    def excitement(self) -> float:
        return self.design.stats.excitement


def design_coaster(brief: Brief, model: Model, seed: int, number: int) -> Design:
    """Coaster `number` of a batch. It depends on nothing but the arguments."""
    designer = _Designer(brief, model, seed, number)
    found = designer.first_success(N_RUNGS)
    if found is None:
        raise BriefError(_explain_failure(brief, model))
    if 2 * len(found.body) < found.attempt.limits.max_pieces:  # the beam may have boxed itself in
        second = designer.first_success(1)
        found = second if second and second.excitement > found.excitement else found
    if brief.effort:
        annealing = brief.effort * STYLES[brief.style].annealing
        found = designer.annealed(designer.best_of_many(found, brief.effort - annealing), annealing)
    track_colours, train_colours = livery.colours(designer.rng)
    return replace(
        found.design,
        name=livery.name_of(seed, number),
        track_colours=[track_colours],
        train_colours=[train_colours],
    )


class _Designer:
    def __init__(self, brief: Brief, model: Model, seed: int, number: int) -> None:
        self.brief, self.model, self.seed = brief, model, seed
        self.rng = Random(f"coaster {seed} {number}")
        self.n_drafts = 0

    def first_success(self, n_rungs: int) -> Found | None:
        for rung in range(n_rungs):
            attempt = plan_attempt(self.brief, self.seed, self.rng, rung / n_rungs)
            width = self.brief.beam_width * (1 + min(rung, 6) // 3)
            if attempt and (found := self._search(attempt, width, rung / n_rungs)):
                return found
        return None

    def best_of_many(self, best: Found, seconds: float) -> Found:
        """Wide beams on fresh sites, each as ambitious as the first success or more."""
        width = max(self.brief.beam_width, min(round(seconds * WIDTH_PER_SECOND), USEFUL_WIDTH))
        style = STYLES[self.brief.style]
        style = style._replace(tastes=style.keen_tastes)
        budget = self.n_drafts + seconds * DRAFTS_PER_SECOND
        while self.n_drafts < budget:
            retreat = best.retreat * self.rng.random()
            attempt = plan_attempt(self.brief, self.seed, self.rng, retreat) or best.attempt
            self.n_drafts += 10_000  # for the site and the proof
            attempt = attempt._replace(style=style, figure=figure_for(self.brief, self.rng))
            found = self._search(attempt, width, retreat)
            if found and found.excitement > best.excitement:
                best = found
        return best

    def annealed(self, best: Found, seconds: float) -> Found:
        if not seconds:
            return best
        attempt, style = best.attempt, best.attempt.style
        limits = attempt.limits._replace(tidy=not style.scatter_chain)
        if style.scatter_chain:  # anything goes, even the second train
            limits = limits._replace(max_pieces=min(limits.max_pieces + 100, 1000))
            attempt = attempt._replace(n_trains=self.brief.trains or 1)
        style = style._replace(tastes=style.annealing_tastes)
        attempt = attempt._replace(limits=limits, style=style, figure=())
        schedule = schedule_for(self.brief, seconds, attempt.n_trains)._replace(
            scatter_chain=style.scatter_chain, keep_loops=bool(best.attempt.figure)
        )
        result = self._refined(best, attempt, schedule._replace(hot=style.heat))
        # Great heat now and then melts a track past mending, so a poor gain gets a cooler try.
        if style.heat > schedule.hot and result.excitement < best.excitement + POOR_GAIN:
            return self._refined(result, attempt, schedule._replace(work=schedule.work // 4))
        return result

    def _refined(self, best: Found, attempt: Attempt, schedule: Schedule) -> Found:
        plan, seed = self._plan(attempt), self.rng.getrandbits(64)
        for body in refine(plan, self._setup(attempt), best.body, schedule, seed) or []:
            design = self._signed(attempt, body)
            if design and design.stats.excitement > best.excitement:
                return best._replace(design=design, body=body)
        return best

    def _search(self, attempt: Attempt, width: int, retreat: float) -> Found | None:
        width, seed = min(width, _beam.WIDTH_LIMIT), self.rng.getrandbits(64)
        n_drafts, endings = _beam.search(self._plan(attempt), width, seed)
        self.n_drafts += n_drafts
        for pieces, (estimate, _, _) in endings:
            body = list(map(Element._make, pieces))
            design = self._signed(attempt, body)
            # Far under the estimate, the ride has just missed something that halves its ratings.
            if design and design.stats.excitement > 0.75 * estimate / 100:
                return Found(design, attempt, body, retreat)
        return None

    def _setup(self, attempt: Attempt) -> Setup:
        train = self.brief.train_model
        n_cars = RULES.cars_that_fit(train, attempt.layout.platform)
        return Setup(train, n_cars, attempt.style.lift_speed)

    def _plan(self, attempt: Attempt) -> Plan:
        layout = attempt.layout
        # The station and the lift's top are blocks too, and there is one train fewer than blocks.
        n_block_brakes = attempt.n_trains - 1
        standing = [element.id for element in layout.brake_run() + layout.station()]
        return Plan(
            site_of(layout, tuple(self.brief.forbid)),
            estimator(*self._setup(attempt)),
            self.model.network,
            attempt.limits,
            warmed(attempt.style.tastes, self.brief.temperature),
            quotas_of(self.brief, attempt.style, n_block_brakes, standing),
            attempt.figure,
        )

    def _signed(self, attempt: Attempt, body: list[Element]) -> Design | None:
        layout, (train, n_cars, lift_speed) = attempt.layout, self._setup(attempt)
        design = Design(
            elements=[*layout.station(), *body, *layout.brake_run()],
            doors=layout.doors(),
            vehicle=GameObject.of(train),
            trains=self.brief.trains or 2,
            cars=n_cars,
            lift_speed=lift_speed,
        )
        return sign_off(design, self.brief, fewest_trains=attempt.n_trains)


def _explain_failure(brief: Brief, model: Model) -> str:
    """Names the limits that bind, by doing without each in turn."""
    loose = Brief(brief.style)
    asked = brief.stated_limits()
    quick = replace(brief, effort=0, beam_width=loose.beam_width, temperature=loose.temperature)

    def is_met_without(*names: str) -> bool:
        relaxed = replace(quick, **{name: getattr(loose, name) for name in names})
        return _Designer(relaxed, model, 0, 0).first_success(N_RUNGS // 6) is not None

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
