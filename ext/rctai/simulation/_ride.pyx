"""The game's train physics, in its own integer arithmetic.

The game hops each car from point to point. Here a train has one position on a Course, and a car
is looked at only on the ticks when it passes from one slope to another. On those, the number of
hops on either side is estimated, which is the one way in which a run differs from the game's.
"""

cimport cython
from libc.stdint cimport INT32_MAX, INT64_MAX, INT64_MIN, uint8_t
from libc.stdlib cimport abs, free
from libc.string cimport memset

from rctai.simulation._course cimport (
    BLOCK_END,
    FELT_BY_ANY_CAR,
    HOP,
    MAX_TRAIN_LENGTH,
    NOWHERE,
    ON_BRAKES,
    ON_CHAIN,
    ON_PLATFORM,
    PLATFORM_END,
    Span,
    Stretch,
    hops_into,
    starts_a_piece,
)
from rctai.track._geometry cimport BLOCK_BRAKES, WATER_SPLASH
from rctai.simulation._ratings cimport enter_piece, rate, rating_rules, start_measures
from rctai.simulation._sweeps cimport NO_MEMORY

cdef enum:
    HOLDING_SPEED = 2 << 16  # a closed block stops a train dead from this speed
    STOP_HOP = 18  # of the platform's last piece
    SPAWN_OFFSET = 2189 - 13962  # from the end of the platform to the nose of a new train
    PATIENCE = 9600  # ticks without reaching a new piece

    # A wary run stands for the least lucky that the game might make. Its train is a 32nd lighter,
    # so it has more drag, and brakes bite a 32nd sooner. Whatever slows a train in large bites,
    # one a tick, takes one bite more. It leaves each chain at the lowest speed that it could.
    # And it may not crawl uphill.
    WARY_SHIFT = 5
    WARY_CLIMBING_SPEED = 1 << 15

cdef enum State:
    DEPARTING
    TRAVELLING
    ARRIVING


cdef struct Car:
    int64_t calm_from, calm_until  # the train's positions at which this car stays on its slope
    int32_t span  # the last span of that slope
    int32_t gravity
    uint8_t marks


cdef struct Train:
    const Span* spans
    const Span* front
    const int32_t* behind
    int64_t position  # of the front car
    int64_t calm_from, calm_until  # as for a car, but for all of them
    int32_t velocity, acceleration
    int32_t calm_pull, mass, brake_unit
    int32_t braking_to  # the setting of the brakes that bit last, as a speed
    int n_cars
    uint8_t marks  # of all the cars together
    Car cars[MAX_CARS]


cdef struct Meter:  # what the game keeps between ticks to take its measures
    int64_t speed_sum, length
    int32_t vertical_g, lateral_g, clock
    bint on_lift


cdef inline int32_t distance_in_a_tick(int32_t velocity) noexcept nogil:
    return (velocity >> 10) * STRIDE


cdef inline void seat(Train* train, int number, int at) noexcept nogil:
    """Notes that a car is on span `at`. Brakes are never calm, as their pull depends on speed."""
    cdef Car* car = &train.cars[number]
    cdef const Span* span = &train.spans[at]
    car.span, car.gravity = span.run_last, span.stretch.gravity
    car.marks = span.marks & FELT_BY_ANY_CAR
    car.calm_from = train.spans[span.run_first].start + train.behind[number]
    car.calm_until = car.calm_from if span.marks & ON_BRAKES else (
        train.spans[span.run_last + 1].start + train.behind[number])


cdef void put_down(Train* train, int64_t position) noexcept nogil:
    cdef int number, at = 0
    train.position, train.calm_from, train.calm_until = position, 0, 0
    for number in range(train.n_cars - 1, -1, -1):
        while train.spans[at + 1].start <= position - train.behind[number]:
            at += 1
        seat(train, number, at)
    train.front = &train.spans[at]


cdef inline int32_t pull_after(int32_t pull, Train* train, const Span* span,
                               int n_hops) noexcept nogil:
    """Brakes replace the gravity summed so far instead of adding to it."""
    if (span.marks & ON_BRAKES and n_hops
            and abs(train.velocity) > span.brake_speed * train.brake_unit):
        train.braking_to = span.brake_speed * train.brake_unit
        return -16 * train.velocity
    return pull + n_hops * span.stretch.gravity


cdef inline int32_t cross(Train* train, int number, int64_t old, int64_t new) noexcept nogil:
    """Moves one car and returns its pull: gravity, averaged over the hops that it leaves."""
    cdef const Span* span = &train.spans[train.cars[number].span]
    cdef int32_t pull = 0
    cdef int hop, count, n_hops = 0
    while span.start > old:
        span -= 1
    hop = hops_into(span, old)
    if new >= old:
        while new >= span[1].start:
            count = span.stretch.n_hops - hop
            pull, n_hops = pull_after(pull, train, span, count), n_hops + count
            span, hop = span + 1, 0
    else:
        while new < span.start:
            pull, n_hops = pull_after(pull, train, span, hop + 1), n_hops + hop + 1
            span -= 1
            hop = span.stretch.n_hops - 1
    count = abs(hops_into(span, new) - hop)
    pull, n_hops = pull_after(pull, train, span, count), n_hops + count
    seat(train, number, span - train.spans)
    return pull // n_hops if n_hops else span.stretch.gravity


cdef inline int32_t move_cars(Train* train, int64_t position) noexcept nogil:
    """Returns the acceleration that slopes and brakes give the train."""
    cdef int64_t pull = 0, calm_from = INT64_MIN, calm_until = INT64_MAX
    cdef int32_t gravity = 0
    cdef uint8_t marks = 0
    cdef Car* car
    cdef int number
    if train.calm_from <= position < train.calm_until:
        return train.calm_pull
    for number in range(train.n_cars):
        car = &train.cars[number]
        if car.calm_from <= position < car.calm_until:
            pull += car.gravity
        else:
            pull += cross(train, number, train.position - train.behind[number],
                          position - train.behind[number])
        gravity += car.gravity
        marks |= car.marks
        calm_from, calm_until = max(calm_from, car.calm_from), min(calm_until, car.calm_until)
    train.calm_from, train.calm_until, train.marks = calm_from, calm_until, marks
    train.calm_pull = gravity // train.n_cars * PULL_TIMES // PULL_OVER
    return pull // train.n_cars * PULL_TIMES // PULL_OVER


cdef inline int progress(const Train* train) noexcept nogil:
    """How many hops the front car is into its piece."""
    return train.front.stretch.first_hop + hops_into(train.front, train.position)


cdef inline void roll(Train* train) noexcept nogil:
    """One tick's motion, and the acceleration for the next."""
    cdef int32_t velocity = train.velocity + train.acceleration
    cdef int64_t position = train.position + distance_in_a_tick(velocity)
    cdef int32_t drag = <int64_t>(velocity >> 8) * abs(velocity >> 8) >> AIR_DRAG_SHIFT
    cdef int32_t acceleration
    train.velocity = velocity
    acceleration = move_cars(train, position) - velocity // ROLLING_DRAG - drag // train.mass
    train.position = position
    while position >= train.front[1].start:
        train.front += 1
    while position < train.front.start:
        train.front -= 1
    if 0 <= velocity <= 32768 and -500 <= acceleration <= 0:
        acceleration += 400  # so a train never quite stops on the level
    if train.front.piece == WATER_SPLASH and 48 <= progress(train) <= 128:
        acceleration -= velocity >> SPLASH_SHIFT
    train.acceleration = acceleration


cdef inline void take_the_worst(Train* train, int previous_index) noexcept nogil:
    """Adds the bite that the game would take if its ticks fell a little differently."""
    if train.velocity + train.acceleration < train.braking_to < train.velocity:
        train.acceleration = <int64_t>train.acceleration * train.braking_to // train.velocity
        train.velocity = train.braking_to
    train.braking_to = 0
    if train.front.index != previous_index:
        if train.front.piece == BLOCK_BRAKES:
            train.velocity -= train.velocity >> BLOCK_BRAKE_SHIFT
        elif train.front.piece == WATER_SPLASH:
            train.velocity -= train.velocity >> 5


cdef inline int32_t weakest_push(const Train* train, int32_t chain_speed) noexcept nogil:
    """A chain pushes in jerks, so a train may leave it a tick's drift short of its speed."""
    return min(CHAIN_PUSH, chain_speed + train.acceleration - train.velocity)


cdef inline bint at_the_stop(const Train* train) noexcept nogil:
    return train.front.marks & PLATFORM_END and progress(train) >= STOP_HOP


cdef void draw_up(Train* train) noexcept nogil:
    """Creeps to the end of the platform, for one tick at least, and waits there."""
    train.velocity = 0
    while True:
        if train.velocity <= WALKING_PACE:
            train.acceleration = PLATFORM_PUSH
        else:
            train.velocity, train.acceleration = train.velocity - train.velocity // 16, 0
        roll(train)
        if at_the_stop(train) or not train.front.marks & PLATFORM_END:
            break
    train.velocity = train.acceleration = 0


cdef bint can_be_held(const Train* train) noexcept nogil:
    """Whether a train that has just reached a block would stop on it, had it come a tick later."""
    cdef int32_t velocity = train.velocity + (train.velocity >> 5)
    cdef int32_t distance = distance_in_a_tick(velocity)
    while velocity > HOLDING_SPEED:
        velocity -= velocity >> 3
        distance += distance_in_a_tick(velocity)
    return distance < 31 * HOP


cdef inline void measure(Measures* measures, Meter* meter, const Train* train,
                         bint first_lap) noexcept nogil:
    cdef const Stretch* stretch = train.front.stretch
    cdef int32_t speed = abs(train.velocity)
    cdef int32_t vertical = stretch.resting_g, lateral = 0
    measures.top_speed = max(measures.top_speed, speed)
    meter.clock += 1
    if meter.clock & 31 == 0 and speed:
        meter.speed_sum += speed
        measures.seconds += 1
    if first_lap:
        meter.length += abs(distance_in_a_tick(train.velocity + train.acceleration))
    if stretch.vertical_factor:
        vertical += speed * 98 // stretch.vertical_factor
    if stretch.lateral_factor:
        lateral = speed * 98 // stretch.lateral_factor
    meter.vertical_g = (meter.vertical_g + (vertical * 10 >> 16)) // 2
    meter.lateral_g = (meter.lateral_g + (lateral * 10 >> 16)) // 2
    measures.air_ticks += meter.vertical_g <= 0
    measures.max_vertical_g = max(measures.max_vertical_g, meter.vertical_g)
    measures.min_vertical_g = min(measures.min_vertical_g, meter.vertical_g)
    measures.max_lateral_g = max(measures.max_lateral_g, abs(meter.lateral_g))


cdef inline void widen(Ratings* lowest, Ratings* highest, Ratings ratings) noexcept nogil:
    lowest.excitement = min(lowest.excitement, ratings.excitement)
    lowest.intensity = min(lowest.intensity, ratings.intensity)
    lowest.nausea = min(lowest.nausea, ratings.nausea)
    highest.excitement = max(highest.excitement, ratings.excitement)
    highest.intensity = max(highest.intensity, ratings.intensity)
    highest.nausea = max(highest.nausea, ratings.nausea)


cdef Measures nudged(Measures measures, int sign) noexcept nogil:
    """Measures as much wilder (1) or tamer (-1) as the game's own may turn out to be."""
    measures.top_speed += sign * (measures.top_speed >> 7)
    measures.average_speed += sign * ((measures.average_speed >> 6)
                                      + measures.top_speed // (2 * measures.seconds + 1))
    measures.splash_speed += sign * (measures.splash_speed >> 4)
    measures.first_length += sign * (measures.first_length >> 7)
    measures.max_vertical_g += sign * (2 + (measures.max_vertical_g >> 5))
    measures.min_vertical_g -= sign * (2 + (100 - measures.min_vertical_g >> 5))
    measures.max_lateral_g += sign * (1 + (measures.max_lateral_g >> 6))
    measures.air_ticks = max(measures.air_ticks + 4 * sign, 0)
    return measures


cdef inline void allow_one_train(Proof* proof, Hazard hazard, int index) noexcept nogil:
    if proof.max_trains > 1:
        proof.max_trains, proof.hazard, proof.hazard_index = 1, hazard, index


@cython.final
cdef class Simulator:
    """One train on a ride with one lift speed."""

    def __cinit__(self, Profiles profiles not None, Sweeps sweeps not None, rules, train,
                  int n_cars, int lift_speed, guest_mass):
        cars = train.cars[:max(n_cars, 0)]
        if not 0 < len(cars) == n_cars <= MAX_CARS or not 0 < lift_speed < 32:
            raise ValueError("no such train or lift speed")
        masses, spacings, seats = zip(*cars)
        loaded_mass = sum(masses) + guest_mass * sum(seats)
        if not (0 < sum(masses) <= loaded_mass < 1 << 15 and 0 < min(spacings)
                and sum(spacings) <= MAX_TRAIN_LENGTH):
            raise ValueError("the train is too long or too heavy")
        self.profiles, self.sweeps, self.rating_rules = profiles, sweeps, rating_rules(rules, train)
        self.reach = min((spacings[0] >> 10) + (spacings[n_cars - 1] >> 10), 560) // 2 * 30 >> 8
        self.n_cars, self.chain_speed = n_cars, lift_speed * CHAIN_NOTCH
        self.empty_mass, self.loaded_mass = sum(masses), loaded_mass
        self.nose = spacings[0] // 2
        for number in range(n_cars):
            self.behind[number] = sum(spacings[:number]) + spacings[number] // 2 - self.nose

    cdef Run drive(self, const Course* course, const Trial* trial) noexcept nogil:
        """Everything about a run but its ratings."""
        cdef Run run
        cdef Meter meter
        cdef Train train
        cdef State state = DEPARTING
        cdef const Span* front
        cdef int64_t furthest = 0
        cdef int32_t deadline = PATIENCE
        cdef int seen = NOWHERE, released = NOWHERE, n_stops = 0, n_passes = 0
        cdef bint measuring = not trial.unmeasured & 1, left_platform = False

        memset(&run, 0, sizeof(run))
        memset(&meter, 0, sizeof(meter))
        start_measures(&run.measures)
        run.index = run.overrun = NOWHERE
        train.spans, train.behind, train.n_cars = course.spans, self.behind, self.n_cars
        train.mass = self.loaded_mass if trial.loaded else self.empty_mass
        train.brake_unit, train.braking_to = 1 << 16, 0
        if trial.wary:
            train.mass -= train.mass >> WARY_SHIFT
            train.brake_unit -= train.brake_unit >> WARY_SHIFT
        put_down(&train, course.origin + SPAWN_OFFSET - self.nose)
        draw_up(&train)

        while True:
            # 1. The platform and the blocks take hold of the train.
            front = train.front
            if state != TRAVELLING and train.velocity <= WALKING_PACE:
                train.acceleration = PLATFORM_PUSH
            elif state == ARRIVING and n_passes >= trial.extra_laps:
                train.velocity -= train.velocity // (8 if train.velocity >= 24 << 16 else 16)
                train.acceleration = 0
            if trial.held and front.marks & BLOCK_END and front.index != released:
                train.acceleration = 0
                if train.velocity <= HOLDING_SPEED:
                    train.velocity, released = 0, front.index
                else:
                    train.velocity -= train.velocity >> 3
            elif front.piece == BLOCK_BRAKES and train.velocity >= 0:
                train.acceleration = 0
                train.velocity = (WALKING_PACE if train.velocity <= WALKING_PACE
                                  else train.velocity - (train.velocity >> BLOCK_BRAKE_SHIFT))

            # 2. It moves, and the chain takes over from gravity.
            roll(&train)
            if trial.wary:
                take_the_worst(&train, front.index)
            front = train.front
            if train.marks & ON_CHAIN and state != ARRIVING and train.velocity <= self.chain_speed:
                train.acceleration = (weakest_push(&train, self.chain_speed) if trial.wary
                                      else CHAIN_PUSH)
            if run.n_ticks < trial.trace_size:
                trial.trace[run.n_ticks] = Tick(
                    front.index, front.z + front.stretch.height, train.velocity, meter.vertical_g,
                    meter.lateral_g, min(meter.length, INT32_MAX))
            run.n_ticks += 1

            # 3. The run may end, or pass from one state to the next.
            if train.position >= course.end:
                run.outcome = STALLED if course.n_stations else OPEN_END
                break
            if state == DEPARTING:
                left_platform |= not front.marks & ON_PLATFORM
                if not train.marks & ON_PLATFORM or (
                        left_platform and front.marks & ON_PLATFORM and course.n_stations > 1):
                    state = TRAVELLING
            elif state == TRAVELLING:
                if train.velocity < 0 and (train.marks & ON_PLATFORM
                                           or train.position < course.origin):
                    run.outcome = ROLLED_BACK
                    break
                if run.n_ticks > deadline or trial.impatient and train.velocity < 0 or (
                        trial.wary and train.velocity < WARY_CLIMBING_SPEED
                        and train.acceleration < 0 and train.calm_pull < 0):
                    run.outcome = STALLED
                    break
                if train.marks & ON_PLATFORM:
                    state = ARRIVING
            elif at_the_stop(&train):
                state, left_platform = DEPARTING, False
                n_passes += 1
                if course.n_stations and course.end - train.position <= 32 * HOP:
                    put_down(&train, train.position - (course.end - course.origin))
                    furthest = 0
                if n_passes > trial.extra_laps:
                    if run.measures.first_length == 0:
                        run.measures.first_length = min(meter.length, INT32_MAX)
                    n_passes, n_stops = 0, n_stops + 1
                    if n_stops == course.n_stations:
                        run.outcome = COMPLETED
                        break
                    measuring = not trial.unmeasured >> (n_stops & 31) & 1
                    draw_up(&train)
                front = train.front

            # 4. The game takes its measures at the start of the next tick.
            if measuring:
                measure(&run.measures, &meter, &train, n_passes == 0)
            if front.index != seen:
                seen = front.index
                if front.start > furthest:
                    furthest, run.index, deadline = front.start, seen, run.n_ticks + PATIENCE
                if front.marks & BLOCK_END and run.overrun == NOWHERE and not can_be_held(&train):
                    run.overrun = seen
                if measuring and train.velocity >= 0:
                    enter_piece(&run.measures, front.traits, front.piece,
                                front.z + front.stretch.height, train.velocity)
                    if front.marks & ON_CHAIN and not meter.on_lift:
                        run.n_lifts += 1
                    meter.on_lift = front.marks & ON_CHAIN

        run.velocity = train.velocity
        run.measures.length = min(meter.length, INT32_MAX)
        run.measures.average_speed = meter.speed_sum // max(run.measures.seconds, 1)
        return run

    cdef int count_trains(self, const Course* course) noexcept nogil:
        """One block must be free, and a train held with its tail in the block before fills both."""
        cdef const Span* span
        cdef int64_t section_start = course.origin, stop
        cdef int at, n_sections = 0
        for at in range(1, course.n_spans - 1):
            span = &course.spans[at]
            if span.start < course.origin or not span.marks & (BLOCK_END | PLATFORM_END):
                continue
            if starts_a_piece(course, span):
                stop = span.start + (STOP_HOP * HOP if span.marks & PLATFORM_END else 0)
                n_sections += stop - self.behind[self.n_cars - 1] >= section_start + 2 * HOP
            section_start = span[1].start
        return max(n_sections - 1, 1)

    cdef void prove_facing(self, const Course* course, const Proximity* proximity,
                           Proof* proof) noexcept nogil:
        cdef Trial trial
        cdef Run run
        cdef Measures wild, tame
        cdef Ratings unused
        cdef int loaded
        memset(&trial, 0, sizeof(trial))
        trial.impatient = True
        for loaded in range(2):
            trial.loaded = proof.loaded = loaded
            run = self.drive(course, &trial)
            proof.outcome, proof.index = run.outcome, run.index
            if run.outcome != COMPLETED:
                return
            if run.overrun != NOWHERE:
                allow_one_train(proof, TOO_FAST_TO_HOLD, run.overrun)
            wild, tame = nudged(run.measures, 1), nudged(run.measures, -1)
            if trial.loaded:
                unused = proof.lowest
                widen(&unused, &proof.highest_loaded,
                      rate(&self.rating_rules, &wild, proximity, self.n_cars))
                continue
            if proof.direction == 0:
                proof.ratings = rate(&self.rating_rules, &run.measures, proximity, self.n_cars)
                proof.lowest = proof.highest = proof.highest_loaded = proof.ratings
            widen(&proof.lowest, &proof.highest,
                  rate(&self.rating_rules, &wild, proximity, self.n_cars))
            widen(&proof.lowest, &proof.highest,
                  rate(&self.rating_rules, &tame, proximity, self.n_cars))

        # A train that restarts from every block is slower all round than one that is never held.
        trial.loaded = proof.loaded = False
        trial.wary = trial.held = True
        if proof.max_trains > 1:
            proof.max_trains = min(proof.max_trains, self.count_trains(course))
        if proof.max_trains > 1:
            run = self.drive(course, &trial)
            if run.outcome == COMPLETED:
                return
            allow_one_train(proof, NO_RESTART, run.index)
        trial.held = False
        run = self.drive(course, &trial)
        proof.outcome, proof.index = run.outcome, run.index

    cdef void prove_spacing(self, const Course* course, Layout layout, Proof* proof) noexcept nogil:
        cdef int index = self.sweeps.find_bump(course, layout, self.reach)
        if index == NO_MEMORY:
            proof.outcome = OUT_OF_MEMORY
        elif index != NOWHERE:
            allow_one_train(proof, CAN_BUMP, index)

    cdef Run ride(self, Layout layout, int direction, const Trial* trial) noexcept nogil:
        """One run, with the track turned to face `direction`."""
        cdef Course course
        cdef Run run
        cdef Proximity proximity = layout.count_proximity()
        memset(&course, 0, sizeof(course))
        memset(&run, 0, sizeof(run))
        run.outcome = OUT_OF_MEMORY
        if self.profiles.unroll(&course, layout, direction):
            run = self.drive(&course, trial)
            run.ratings = rate(&self.rating_rules, &run.measures, &proximity, self.n_cars)
        free(course.spans)
        return run

    cdef Proof prove(self, Layout layout, bint several_trains) noexcept nogil:
        """Runs the train facing each way: empty, loaded and wary. Stops at the first failure."""
        cdef Course course
        cdef Proof proof
        cdef int direction
        cdef Proximity proximity = layout.count_proximity()
        memset(&course, 0, sizeof(course))
        memset(&proof, 0, sizeof(proof))
        proof.max_trains = MAX_TRAINS if several_trains else 1
        for direction in range(4):
            proof.outcome, proof.direction = OUT_OF_MEMORY, direction
            if self.profiles.unroll(&course, layout, proof.direction):
                self.prove_facing(&course, &proximity, &proof)
            if proof.outcome == COMPLETED and proof.max_trains > 1 and direction == 0:
                self.prove_spacing(&course, layout, &proof)
            if proof.outcome != COMPLETED:
                break
        free(course.spans)
        return proof

    def run(self, Layout layout not None, int direction=0, bint loaded=False, bint held=False,
            bint impatient=False, uint8_t extra_laps=0, uint32_t unmeasured=0,
            int32_t[:, ::1] trace=None):
        """A Run as a dict. `trace` takes a row for each tick, with the fields of a Tick."""
        cdef Trial trial = Trial(loaded, False, held, impatient, extra_laps, unmeasured, NULL, 0)
        cdef Run run
        if trace is not None and trace.shape[0]:
            if trace.shape[1] * sizeof(int32_t) != sizeof(Tick):
                raise ValueError("a trace has a column for each field of a tick")
            trial.trace, trial.trace_size = <Tick*>&trace[0, 0], min(trace.shape[0], INT32_MAX)
        with nogil:
            run = self.ride(layout, direction & 3, &trial)
        if run.outcome == OUT_OF_MEMORY:
            raise MemoryError
        return run

    def proof(self, Layout layout not None, bint several_trains=True):
        """A Proof as a dict."""
        cdef Proof proof
        with nogil:
            proof = self.prove(layout, several_trains)
        if proof.outcome == OUT_OF_MEMORY:
            raise MemoryError
        return proof
