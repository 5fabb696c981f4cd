"""Makes one coaster to a brief: plans a site, searches it, and proves the result."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from random import Random
from typing import NamedTuple

from rctai.design import TD6, TD7, Design, GameObject
from rctai.model.corpus import Example
from rctai.model.model import Model
from rctai.pieces import Element
from rctai.search import livery
from rctai.search.attempts import Attempt, figure_for, plan_attempt
from rctai.search.brief import Brief
from rctai.search.core import _beam
from rctai.search.core._plan import Plan
from rctai.search.core._site import Site
from rctai.search.plans import estimator, quotas_of, warmed
from rctai.search.refining import Schedule, refine, schedule_for
from rctai.search.shuttles import shuttles
from rctai.search.signoff import sign_off
from rctai.search.sketching.sketches import shows
from rctai.search.styles import USUAL_HEAT
from rctai.search.survey import site_of
from rctai.simulation import prove, simulate
from rctai.simulation.earnings import Earnings, earnings_of
from rctai.track.stations import Setup
from rctai.track.track import Track

N_RUNGS = 48
DRAFTS_PER_RUNG = 2400  # for each track of the beam; dearer searches skip rungs, to fail in time
N_TRIES_FOR_WHOLE = 120  # further attempts, when the first success has its ratings halved
N_TAKES = 40  # further tries for a coaster that failed, or that the batch already has
N_PIONEERS = 8
SKETCHED_WIDTH = 0.6  # a sketch leaves less to choose, and a narrower beam does as well
# Effort is counted in drafts and not by the clock, so that a seed repeats. This many take about a
# second on one core of the machine in docs/benchmarks.md.
DRAFTS_PER_SECOND = 2_600_000
DRAFTS_PER_ATTEMPT = 10_000  # for the site and the proof
PROFIT_EFFORT = 0.3  # seconds, on top of the brief's, to compare sizes of ride and train
WIDTH_PER_SECOND = 200  # spends any effort on a dozen or so beams
USEFUL_WIDTH = 360  # beyond this, more plots pay better than a wider beam


class Found(NamedTuple):
    design: Design
    attempt: Attempt
    body: list[Element]  # from the station to the brake run
    retreat: float

    @property
    def excitement(self) -> float:
        return self.design.stats.excitement


def design_coaster(brief: Brief, model: Model, seed: int, number: int) -> Design | None:
    """Coaster `number` of a batch, if the search finds one. It depends only on the arguments."""
    designer = Designer(brief, model, seed, number)
    found = designer.first_success(N_RUNGS)
    return designer.completed(found) if found else None


def further_takes(
    brief: Brief, model: Model, seed: int, number: int, *, has_failed: bool
) -> Iterator[Design]:
    """Other candidates for coaster `number`, from ever noisier searches.

    Where its own search has failed, they start from what has worked for the batch.
    """
    for take in range(1, N_TAKES + 1):
        noisier = replace(brief, temperature=min(brief.temperature + (take - 1) / 4, 10))
        designer = Designer(noisier, model, seed, number, take)
        found = None if has_failed else designer.first_success(N_RUNGS)
        if not found and (pioneer := _pioneer(brief, model, seed)):
            found = designer.following(pioneer)
        if found:
            yield designer.completed(found)


@lru_cache(maxsize=64)  # for each type of a batch
def _pioneer(brief: Brief, model: Model, seed: int) -> Found | None:
    """The batch's first success, found again."""
    searches = (Designer(brief, model, seed, n).first_success(N_RUNGS) for n in range(N_PIONEERS))
    return next(filter(None, searches), None)


class Designer:
    """On flat land. For other land, replace `attempt`, `earnings`, `site` and `signed_off`."""

    def __init__(self, brief: Brief, model: Model, seed: int, number: int, take: int = 0) -> None:
        self.brief, self.model, self.seed, self.number = brief, model, seed, number
        self.rng = Random(f"coaster {seed} {number}" + f" {take}" * bool(take))
        self.n_drafts = 0

    def attempt(self, retreat: float) -> Attempt | None:
        return plan_attempt(self.brief, self.model, self.seed, self.rng, retreat)

    def earnings(self, found: Found) -> Earnings | None:
        return earnings_of(found.design)

    def site(self, attempt: Attempt) -> Site:
        return site_of(attempt.layout, self.brief.rules, tuple(self.brief.forbid))

    def signed_off(self, attempt: Attempt, design: Design) -> Design | None:
        return sign_off(design, self.brief, fewest_trains=attempt.n_trains)

    def first_success(self, n_rungs: int) -> Found | None:
        rung = 0
        while rung < n_rungs:
            attempt = self.attempt(rung / n_rungs)
            width, before = self.brief.beam_width * (1 + min(rung, 6) // 3), self.n_drafts
            if attempt and attempt.sketch:
                width = math.ceil(SKETCHED_WIDTH * width)
            if attempt and (found := self._search(attempt, width, rung / n_rungs)):
                return found
            rung += self._rungs_since(before)
        return None

    def following(self, pioneer: Found) -> Found | None:
        """A new track on the plan of one that succeeded or, failing that, a variation of it."""
        attempt, width = pioneer.attempt, 3 * self.brief.beam_width
        searches = (self._search(attempt, width, pioneer.retreat) for _ in range(4))
        schedule = schedule_for(self.brief, 0.2, attempt.n_trains)
        variations = self._variations(pioneer, attempt, schedule)
        return next(filter(None, searches), None) or next(variations, None)

    def completed(self, found: Found) -> Design:
        return self.painted(self.bettered(found).design)

    def bettered(self, found: Found) -> Found:
        """A first success, improved as far as the brief's effort allows."""
        brief = self.brief
        if brief.seeks_profit:
            return self._quickest_to_pay(self._unhalved(found), PROFIT_EFFORT + brief.effort)
        limits = found.attempt.limits
        if 2 * len(found.body) < min(limits.max_pieces, limits.max_tiles / 2):  # boxed in, perhaps
            second = self.first_success(1)
            found = second if second and second.excitement > found.excitement else found
        found = self._unhalved(found)
        if brief.effort:
            annealing = brief.effort * brief.fitted.annealing
            found = self.annealed(self.best_of_many(found, brief.effort - annealing), annealing)
        return found

    def painted(self, design: Design) -> Design:
        track_colours, train_colours = livery.colours(self.rng)
        return replace(
            design,
            name=livery.name_of(self.seed, self.number),
            track_colours=[track_colours],
            train_colours=[train_colours],
        )

    def _unhalved(self, best: Found) -> Found:
        """Goes back to the attempts that allow no halving of the ratings, if the brief has any."""
        n_tries, is_halved = 0, _is_halved(best.design)
        while is_halved and n_tries < N_TRIES_FOR_WHOLE:
            retreat, before = 0.6 * self.rng.random(), self.n_drafts
            attempt = self.attempt(retreat)
            if attempt and not attempt.limits.max_halvings:
                found = self._search(attempt, 3 * self.brief.beam_width, retreat)
                if found and found.excitement > best.excitement:
                    best, is_halved = found, _is_halved(found.design)
            n_tries += self._rungs_since(before)
        return best

    def _quickest_to_pay(self, first: Found, seconds: float) -> Found:
        """Of many attempts. Whole ratings come first, since guests seek out exciting rides."""

        def rivals() -> Iterator[Found]:
            budget = self.n_drafts + seconds * DRAFTS_PER_SECOND
            while self.n_drafts < budget:
                retreat = first.retreat * self.rng.random()
                attempt = self.attempt(retreat)
                self.n_drafts += DRAFTS_PER_ATTEMPT
                if attempt and (found := self._search(attempt, self.brief.beam_width, retreat)):
                    yield found

        def slowness(found: Found) -> tuple[bool, float]:
            earnings = self.earnings(found)
            return _is_halved(found.design), (earnings and earnings.payback) or math.inf

        return min(chain([first], rivals()), key=slowness)

    def _rungs_since(self, n_drafts: int) -> int:
        return max(1, (self.n_drafts - n_drafts) // (DRAFTS_PER_RUNG * self.brief.beam_width))

    def best_of_many(self, best: Found, seconds: float) -> Found:
        """Wide beams on fresh sites, each as ambitious as the first success or more."""
        width = max(self.brief.beam_width, min(round(seconds * WIDTH_PER_SECOND), USEFUL_WIDTH))
        budget = self.n_drafts + seconds * DRAFTS_PER_SECOND
        while self.n_drafts < budget:
            retreat = best.retreat * self.rng.random()
            attempt = self.attempt(retreat) or best.attempt
            self.n_drafts += DRAFTS_PER_ATTEMPT
            style = attempt.style if attempt.sketch else self.brief.fitted
            style = style._replace(scoring=style.wide_beam_scoring)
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
        style = style._replace(scoring=style.annealing_scoring)
        attempt = attempt._replace(limits=limits, style=style, figure=(), sketch=None)
        # Great heat melts a track to half its length, and only a long cooling builds it up again.
        hot = min(USUAL_HEAT * max(seconds, 1) ** 0.5, style.heat)
        schedule = schedule_for(self.brief, seconds, attempt.n_trains)._replace(
            hot=hot, scatter_chain=style.scatter_chain, keep_loops=bool(best.attempt.figure)
        )
        variations = self._variations(best, attempt, schedule)
        return next((found for found in variations if found.excitement > best.excitement), best)

    def _variations(self, start: Found, attempt: Attempt, schedule: Schedule) -> Iterator[Found]:
        if not self.brief.character.makes_circuits:
            return
        plan, seed = self._plan(attempt), self.rng.getrandbits(64)
        setup, stand_ins = self._setup(attempt), self._stand_ins(attempt)
        for body in (
            refine(plan, self.brief.rules, setup, start.body, schedule, seed, stand_ins) or []
        ):
            if design := self._signed(attempt, body):
                yield start._replace(design=design, body=body)

    def _search(self, attempt: Attempt, width: int, retreat: float) -> Found | None:
        if not self.brief.character.makes_circuits:
            return self._shuttle(attempt, retreat)
        width, seed = min(width, _beam.WIDTH_LIMIT), self.rng.getrandbits(64)
        layout, sketch = attempt.layout, attempt.sketch
        guide = sketch and sketch.guide(layout.bounds, layout.ground, self.rng)
        n_drafts, endings = _beam.search(self._plan(attempt), width, seed, guide)
        self.n_drafts += n_drafts
        for pieces, (estimate, _, _) in endings:
            body = list(map(Element._make, pieces))
            design = self._signed(attempt, body)
            # Far under the estimate, the ride has just missed something that halves its ratings.
            if design and design.stats.excitement > 0.75 * estimate / 100:
                return Found(design, attempt, body, retreat)
        return None

    def _shuttle(self, attempt: Attempt, retreat: float) -> Found | None:
        for body in shuttles(self.brief, attempt.layout, self.rng):
            self.n_drafts += 2000
            if design := self._signed(attempt, body):
                return Found(design, attempt, body, retreat)
        return None

    def _setup(self, attempt: Attempt) -> Setup:
        train = self.brief.train_model
        n_cars = self.brief.rules.cars_that_fit(train, attempt.layout.platform)
        mode = self.brief.rules.modes.for_trains(attempt.n_trains)
        return Setup(train, n_cars, self.brief.lift_speed, mode, attempt.launch_speed)

    def _stand_ins(self, attempt: Attempt) -> list[Setup]:
        """In a park that lacks a design's train, the game puts on another without a word."""
        own, rules, platform = self._setup(attempt), self.brief.rules, attempt.layout.platform
        return [
            own._replace(
                train=train,
                n_cars=min(max(own.n_cars, train.min_cars), rules.cars_that_fit(train, platform)),
            )
            for train in map(rules.train, () if self.brief.train else rules.stand_ins)
        ]

    def _plan(self, attempt: Attempt) -> Plan:
        layout = attempt.layout
        # The station is a block too, as most lifts' tops are, and one block must be free.
        n_block_brakes = attempt.n_trains - 1
        n_block_brakes += n_block_brakes > 0 and not self.brief.character.lift_holds
        masses = [
            sum(car.mass for car in s.train.cars_of(s.n_cars)) for s in self._stand_ins(attempt)
        ]
        standing = [element.id for element in layout.brake_run() + layout.station()]
        return Plan(
            self.site(attempt),
            estimator(self.brief.rules, *self._setup(attempt), least_mass=min(masses, default=0)),
            self.model.for_type(self.brief.coaster_type, self.brief.rules).network,
            attempt.limits,
            warmed(attempt.style.scoring, self.brief.temperature),
            quotas_of(self.brief, attempt.style, n_block_brakes, standing),
            attempt.figure,
        )

    def _signed(self, attempt: Attempt, body: list[Element]) -> Design | None:
        brief, layout, setup = self.brief, attempt.layout, self._setup(attempt)
        design = replace(
            Design.blank(brief.coaster_type),
            elements=Track([*layout.station(), *body, *layout.brake_run()], brief.coaster_type)[:],
            doors=layout.doors(),
            vehicle=GameObject.of(setup.train),
            trains=brief.trains or 1 + brief.may_use("block_brakes"),
            mode=brief.rules.modes.for_trains(attempt.n_trains),
            cars=setup.n_cars,
            lift_speed=setup.lift_speed,
            mode_setting=setup.launch_speed or 0,
            version=TD7 if brief.newer_pieces else TD6,
        )
        if brief.shape and not shows(brief.shape, design.elements):
            return None
        signed = self.signed_off(attempt, design)
        if signed and all(prove(signed, *other[:3], 1) for other in self._stand_ins(attempt)):
            return signed
        return None


def _is_halved(design: Design) -> bool:
    return bool(simulate(design).shortfalls)


def explain_failure(brief: Brief, model: Model) -> str:
    """Names the limits that bind, by doing without each in turn."""
    asked = brief.stated_limits()

    def is_met_without(*names: str) -> bool:
        return _designer_without(brief, model, names).first_success(N_RUNGS // 6) is not None

    if binding := [name for name in asked if is_met_without(name)]:
        return f"no coaster meets this brief: relax {_described(brief, binding)}"
    for count in range(2, len(asked) + 1):
        if is_met_without(*asked[:count]):
            names = [n for n in asked[:count] if not is_met_without(*set(asked[:count]) - {n})]
            together = _described(brief, names or asked[:count]).replace(" or ", " and ")
            return f"no coaster meets this brief: relax {together}"
    return "the search found no coaster: try a wider beam, or the default model"


def limits_that_halve(brief: Brief, model: Model) -> str:
    """Names the limits without which the ratings would be whole, or else all that are set."""

    def is_whole_without(name: str) -> bool:
        found = _designer_without(brief, model, [name]).first_success(N_RUNGS // 6)
        return found is not None and not _is_halved(found.design)

    asked = brief.stated_limits()
    if binding := list(filter(is_whole_without, asked)):
        return _described(brief, binding)
    return _described(brief, asked).replace(" or ", " and ")


def _designer_without(brief: Brief, model: Model, names: Iterable[str]) -> Designer:
    loose = Brief(brief.style)
    names = [*names, "effort", "beam_width", "temperature"]
    return Designer(replace(brief, **{name: getattr(loose, name) for name in names}), model, 0, 0)


def _described(brief: Brief, names: list[str]) -> str:
    return " or ".join(f"{name} ({_shown(getattr(brief, name))})" for name in names)


def _shown(value: object) -> str:
    if isinstance(value, tuple) and isinstance(value[0], Example):
        return f"{len(value)} ride{'s' * (len(value) > 1)}"
    if isinstance(value, tuple):
        return ("x" if isinstance(value[0], int) else ", ").join(map(str, value))
    return f"{value:g}" if isinstance(value, float) else str(value)
