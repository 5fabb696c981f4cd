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
    CABLE_START,
    FELT_BY_ANY_CAR,
    HOP,
    MAX_TRAIN_LENGTH,
    NOWHERE,
    ON_CHAIN,
    ON_MACHINE,
    ON_PLATFORM,
    PLATFORM_END,
    Span,
    Stretch,
    height_at,
    hops_into,
    starts_a_piece,
)
from rctai.track._geometry cimport (
    BLOCK_BRAKE,
    BOOSTER,
    BRAKE,
    CABLE_TOP,
    DOWN,
    HOLDING_BRAKE,
    LINEAR_MOTOR,
    POWERED_LIFT,
    REVERSER,
    SPLASH,
    TRANSFER,
    WATER_CHANNEL,
)
from rctai.simulation._ratings cimport enter_piece, rate, rating_rules, start_measures
from rctai.simulation._sweeps cimport NO_MEMORY

from rctai.rides import LAUNCH_MODES, SHUTTLE_MODES, Mode

cdef enum:
    HOLDING_SPEED = 2 << 16  # a closed block stops a train dead from this speed
    STOP_HOP = 18  # of the platform's last piece
    BACKWARD_STOP_HOP = 22
    GRIP_HOP = 8  # at which a holding brake takes hold of the front car
    HOLD_HOP = 24  # and stops it,
    HOLD_TICKS = 90  # for so long
    STEEP_FALL = 546342  # the gravity of the two slopes down which no train derails
    NEARLY_STEEP_FALL = 484068
    SPAWN_OFFSET = 2189 - 13962  # from the end of the platform to the nose of a new train
    PATIENCE = 9600  # ticks without reaching a new piece

    # A wary run stands for the least lucky that the game might make. Its train is a 32nd lighter,
    # so it has more drag, and brakes bite a 32nd sooner. Whatever slows a train in large bites,
    # one a tick, takes one bite more. It leaves each chain at the lowest speed that it could.
    # And it may not crawl uphill.
    WARY_SHIFT = 5
    WARY_CLIMBING_SPEED = 1 << 15
    END_MARGIN = 8 * HOP  # that a proof asks for between a shuttle and the end of its track

cdef enum State:
    DEPARTING
    TRAVELLING
    ARRIVING
    RETURNING  # arriving backwards
    ON_CABLE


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
    Machines machines
    int n_cars
    int holding_brake  # the index of the one that last stopped the train
    int wait  # ticks for which it still holds it
    bint blocks_closed
    uint8_t marks  # of all the cars together
    Car cars[MAX_CARS]


cdef struct Meter:  # what the game keeps between ticks to take its measures
    int64_t speed_sum, length
    int32_t vertical_g, lateral_g, clock
    bint on_lift


cdef inline int32_t distance_in_a_tick(int32_t velocity) noexcept nogil:
    return (velocity >> 10) * STRIDE


cdef inline void seat(Train* train, int number, int at) noexcept nogil:
    """Notes that a car is on span `at`. A machine is never calm: its pull depends on speed."""
    cdef Car* car = &train.cars[number]
    cdef const Span* span = &train.spans[at]
    car.span, car.gravity = span.run_last, span.stretch.gravity
    car.marks = span.marks & FELT_BY_ANY_CAR
    car.calm_from = train.spans[span.run_first].start + train.behind[number]
    car.calm_until = car.calm_from if span.marks & ON_MACHINE else (
        train.spans[span.run_last + 1].start + train.behind[number])


cdef void put_down(Train* train, int64_t position) noexcept nogil:
    cdef int number, at = 0
    train.position, train.calm_from, train.calm_until = position, 0, 0
    for number in range(train.n_cars - 1, -1, -1):
        while train.spans[at + 1].start <= position - train.behind[number]:
            at += 1
        seat(train, number, at)
    train.front = &train.spans[at]


cdef int32_t machine_pull(Train* train, const Span* span) noexcept nogil:
    """What the machine under a car does to it at this speed; 0 if it lets it roll."""
    cdef int32_t velocity = train.velocity, limit
    if span.mechanism == BRAKE:
        limit = (span.speed if train.blocks_closed else span.open_speed) * train.brake_unit
        if abs(velocity) > limit:
            train.braking_to = limit
            return -16 * velocity
    elif velocity < 0:
        if span.mechanism == LINEAR_MOTOR and velocity < -(8 << 16):
            return -2 * velocity
    elif span.mechanism == BOOSTER:
        if velocity < span.speed * train.machines.booster_factor // 2 * train.brake_unit:
            return train.machines.booster_push
    elif span.mechanism == POWERED_LIFT or span.mechanism == LINEAR_MOTOR:
        return train.machines.powered_lift_push
    elif span.mechanism == TRANSFER:
        return -8 * velocity if velocity >= 4 << 16 else 5 << 16 if velocity < 2 << 16 else 0
    return 0


cdef inline int32_t pull_after(int32_t pull, Train* train, const Span* span,
                               int n_hops) noexcept nogil:
    """A machine replaces the gravity summed so far instead of adding to it."""
    cdef int32_t own = machine_pull(train, span) if span.marks & ON_MACHINE and n_hops else 0
    return own if own else pull + n_hops * span.stretch.gravity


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
    if span.mechanism == HOLDING_BRAKE and number == 0 and new > old and n_hops:
        hop = span.stretch.first_hop + hops_into(span, new)
        if hop > GRIP_HOP and train.holding_brake != span.index:
            pull = -16 * train.velocity
            if hop > HOLD_HOP:
                train.holding_brake, train.wait = span.index, HOLD_TICKS
    seat(train, number, span - train.spans)
    return pull // n_hops if n_hops else span.stretch.gravity


cdef inline int32_t move_cars(Train* train, int64_t position) noexcept nogil:
    """Returns the acceleration that slopes and machines give the train."""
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


cdef inline int32_t with_motor(const Train* train, int32_t acceleration) noexcept nogil:
    cdef int32_t top = train.machines.motor_speed
    cdef int32_t push = ((top - train.velocity) * 2 * train.machines.motor_power
                         // max((top >> 14) * train.mass >> 2, 1))
    return push if abs(train.velocity) <= 1 << 16 else acceleration + push


cdef inline bint is_in_water(const Train* train) noexcept nogil:
    return (train.velocity > CHANNEL_SPEED if train.front.mechanism == WATER_CHANNEL
            else 48 <= progress(train) <= 128)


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
    if train.machines.motor_speed and velocity <= train.machines.motor_speed:
        acceleration = with_motor(train, acceleration)
    elif 0 <= velocity <= 32768 and -500 <= acceleration <= 0:
        acceleration += 400  # so a train never quite stops on the level
    if train.front.mechanism >= SPLASH and is_in_water(train):
        acceleration -= velocity >> SPLASH_SHIFT
    train.acceleration = acceleration


cdef inline void take_the_worst(Train* train, int previous_index) noexcept nogil:
    """Adds the bite that the game would take if its ticks fell a little differently."""
    if train.velocity + train.acceleration < train.braking_to < train.velocity:
        train.acceleration = <int64_t>train.acceleration * train.braking_to // train.velocity
        train.velocity = train.braking_to
    train.braking_to = 0
    if train.front.index != previous_index:
        if train.front.mechanism == BLOCK_BRAKE:
            train.velocity -= train.velocity >> BLOCK_BRAKE_SHIFT
        elif train.front.mechanism == SPLASH:
            train.velocity -= train.velocity >> 5


cdef inline int32_t weakest_push(const Train* train, int32_t chain_speed) noexcept nogil:
    """A chain pushes in jerks, so a train may leave it a tick's drift short of its speed."""
    return min(CHAIN_PUSH, chain_speed + train.acceleration - train.velocity)


cdef inline bint at_the_stop(const Train* train) noexcept nogil:
    return train.front.marks & PLATFORM_END and (
        progress(train) >= STOP_HOP if train.velocity >= 0
        else progress(train) <= BACKWARD_STOP_HOP)


cdef inline void brake_in_station(Train* train) noexcept nogil:
    train.velocity -= train.velocity // (8 if train.velocity >= 24 << 16
                                         or train.velocity < -(24 << 16) else 16)
    train.acceleration = 0


cdef inline bint line_up_with_cable(Train* train) noexcept nogil:
    """What block brakes at the foot of a cable lift do. True once the train stands ready."""
    train.acceleration = 0
    if progress(train) >= STOP_HOP:
        train.velocity = 0
        return True
    train.velocity = (WALKING_PACE if train.velocity <= WALKING_PACE
                      else train.velocity - (train.velocity >> 3))
    return False


cdef inline void pass_open_block(Train* train) noexcept nogil:
    if train.velocity <= WALKING_PACE:
        train.velocity, train.acceleration = WALKING_PACE, 0
    elif train.velocity > (train.front.speed - 2 << 16) + WALKING_PACE:
        train.velocity -= train.velocity >> BLOCK_BRAKE_SHIFT
        train.acceleration = 0


cdef inline const Span* span_under(const Span* near, int64_t position) noexcept nogil:
    while position < near.start:
        near -= 1
    while position >= near[1].start:
        near += 1
    return near


cdef bint leaves_reverse_lift(const Train* train, int64_t moved, bint on_platform) noexcept nogil:
    """Whether the last car has just backed off a chain, or out in the open, over its top."""
    cdef int64_t tail = train.position - train.behind[train.n_cars - 1]
    cdef const Span* now = span_under(train.front, tail)
    cdef const Span* before = span_under(now, tail - moved)
    if moved >= 0 or now.index == before.index:
        return False
    if now.marks & ON_CHAIN:
        return not on_platform and not now.traits & DOWN
    return before.marks & ON_CHAIN


cdef inline int32_t vertical_g(const Stretch* stretch, int32_t speed) noexcept nogil:
    cdef int32_t vertical = stretch.resting_g
    if stretch.vertical_factor:
        vertical += speed * 98 // stretch.vertical_factor
    return vertical * 10 >> 16


cdef bint flies_off(const Train* train, const Span* before, bint with_margin) noexcept nogil:
    """With a margin, it is a little faster, and is looked at wherever a tick might have ended."""
    cdef int32_t speed = abs(train.velocity), gravity
    cdef const Span* span = min(before, train.front) if with_margin else train.front
    speed += speed >> WARY_SHIFT if with_margin else 0
    while span <= train.front:
        gravity = span.stretch.gravity
        if gravity != STEEP_FALL and gravity != NEARLY_STEEP_FALL and vertical_g(
                span.stretch, speed) <= (DERAILING_G_UPHILL if gravity < 0 else DERAILING_G):
            return True
        span += 1
    return False


cdef void draw_up(Train* train) noexcept nogil:
    """Creeps to the end of the platform, for one tick at least, and waits there."""
    train.velocity = 0
    while True:
        if train.velocity > WALKING_PACE:
            train.velocity, train.acceleration = train.velocity - train.velocity // 16, 0
        elif not train.machines.motor_speed:
            train.acceleration = PLATFORM_PUSH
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
    cdef int32_t lateral = 0
    measures.top_speed = max(measures.top_speed, speed)
    meter.clock += 1
    if meter.clock & 31 == 0 and speed:
        meter.speed_sum += speed
        measures.seconds += 1
    if first_lap:
        meter.length += abs(distance_in_a_tick(train.velocity + train.acceleration))
    if stretch.lateral_factor:
        lateral = speed * 98 // stretch.lateral_factor
    meter.vertical_g = (meter.vertical_g + vertical_g(stretch, speed)) // 2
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


cdef inline void depart(Simulator ride, Train* train) noexcept nogil:
    """What the platform does to a train that is leaving it."""
    if ride.start == LAUNCHED:
        if train.velocity < ride.launch_speed:
            train.acceleration = ride.launch_push
    elif ride.start == HAULED_BACK:
        if train.velocity >= -WALKING_PACE:
            train.acceleration = -PLATFORM_PUSH
    elif train.velocity <= WALKING_PACE and not train.machines.motor_speed:
        train.acceleration = PLATFORM_PUSH


cdef inline int32_t weakest_launch(Simulator ride, int32_t velocity) noexcept nogil:
    """A launch may end a push sooner, or with nothing to spare over its setting."""
    return ride.launch_speed if velocity >= ride.launch_speed else velocity - ride.launch_push


cdef inline void allow_one_train(Proof* proof, Hazard hazard, int index) noexcept nogil:
    if proof.max_trains > 1:
        proof.max_trains, proof.hazard, proof.hazard_index = 1, hazard, index


@cython.final
cdef class Simulator:
    """One train on a ride with one set of settings."""

    def __cinit__(self, Profiles profiles not None, Sweeps sweeps not None, rules, train,
                  int n_cars, int lift_speed, guest_mass, int mode=1, uint8_t launch_speed=0):
        cars = train.cars_of(n_cars)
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
        self.machines = Machines(rules.booster.push << 16, rules.booster.speed_factor,
                                 rules.powered_lift << 16, 0, 0)
        if train.motor:
            self.machines.motor_speed = train.motor.speed << 14
            self.machines.motor_power = train.motor.power
        self.start = (LAUNCHED if mode in LAUNCH_MODES
                      else HAULED_BACK if mode == Mode.REVERSE_SHUTTLE else PUSHED)
        self.launch_speed, self.launch_push = launch_speed << 16, launch_speed << rules.launch_shift
        self.is_shuttle, self.runs_through = mode in SHUTTLE_MODES, mode == Mode.LAUNCH_THROUGH
        self.returns_forwards = rules.allows_laps and mode != Mode.LAUNCH
        self.derails, self.has_g_forces = train.derails, rules.has_g_forces
        self.car_height, self.lead_in = rules.car_height, sum(spacings) // (32 * HOP) + 2

    cdef bint lay(self, Course* course, Layout layout, int direction) noexcept nogil:
        """Unrolls as much of the track as this train can reach. False if out of memory."""
        course.lead_in = self.lead_in + self.is_shuttle * layout.n_pieces
        return self.profiles.unroll(course, layout, direction)

    cdef Run drive(self, const Course* course, const Trial* trial) noexcept nogil:
        """Everything about a run but its ratings."""
        cdef Run run
        cdef Meter meter
        cdef Train train
        cdef State state
        cdef const Span* before
        cdef const Span* front
        cdef int64_t furthest = 0, position
        cdef int32_t deadline = PATIENCE
        cdef int seen = NOWHERE, released = NOWHERE, n_stops = 0, n_passes = 0
        cdef bint measuring = not trial.unmeasured & 1, left_platform = False, on_lift, off_start
        cdef bint backing_up = False  # a reverse shuttle that its lift has not yet let go
        cdef bint has_returned = False  # a shuttle that has passed its station backwards
        # A launched train on a circuit is meant to go round, though the game lets it turn back.
        cdef bint turns_back = self.is_shuttle and (self.start == HAULED_BACK
                                                    or not course.n_stations)
        cdef int32_t margin = END_MARGIN if trial.impatient and turns_back else 0

        memset(&run, 0, sizeof(run))
        memset(&meter, 0, sizeof(meter))
        start_measures(&run.measures)
        meter.vertical_g = 100
        run.index = run.overrun = NOWHERE
        train.spans, train.behind, train.n_cars = course.spans, self.behind, self.n_cars
        train.mass = self.loaded_mass if trial.loaded else self.empty_mass
        train.brake_unit, train.braking_to = 1 << 16, 0
        if trial.wary:
            train.mass -= train.mass >> WARY_SHIFT
            train.brake_unit -= train.brake_unit >> WARY_SHIFT
        train.machines, train.blocks_closed = self.machines, trial.held
        train.holding_brake, train.wait = NOWHERE, 0
        put_down(&train, course.origin + SPAWN_OFFSET - self.nose)
        draw_up(&train)
        state = ON_CABLE if train.front.marks & CABLE_START else DEPARTING

        while True:
            # 1. The platform, a cable and the blocks take hold of the train.
            before, position = train.front, train.position
            if state == TRAVELLING:
                pass
            elif state == DEPARTING:
                depart(self, &train)
            elif state == ARRIVING:
                if train.velocity <= WALKING_PACE:
                    train.acceleration = PLATFORM_PUSH
                elif n_passes >= trial.extra_laps:
                    brake_in_station(&train)
            elif state == ON_CABLE:
                if train.velocity <= CABLE_SPEED:
                    train.acceleration = CABLE_PUSH
            elif train.velocity >= -WALKING_PACE:
                train.acceleration = -PLATFORM_PUSH
            elif n_passes == trial.extra_laps and self.returns_forwards:
                has_returned = True
            elif n_passes >= trial.extra_laps:
                brake_in_station(&train)
            if not before.marks & BLOCK_END:
                if train.wait:
                    train.velocity, train.acceleration, train.wait = 0, 0, train.wait - 1
            elif before.marks & CABLE_START:
                if state != ON_CABLE and line_up_with_cable(&train):
                    state = ON_CABLE
            elif trial.held and before.index != released:
                train.acceleration = 0
                if train.velocity <= HOLDING_SPEED:
                    train.velocity, released = 0, before.index
                else:
                    train.velocity -= train.velocity >> 3
            elif before.mechanism == BLOCK_BRAKE and train.velocity >= 0:
                pass_open_block(&train)

            # 2. It moves, and the chain takes over from gravity.
            roll(&train)
            if trial.wary:
                take_the_worst(&train, before.index)
            front = train.front
            if not train.marks & ON_CHAIN or state > TRAVELLING:
                pass
            elif self.start != HAULED_BACK:
                if train.velocity <= self.chain_speed:
                    train.acceleration = (weakest_push(&train, self.chain_speed) if trial.wary
                                          else CHAIN_PUSH)
            elif train.velocity >= -self.chain_speed and (state == DEPARTING
                                                          or backing_up and not has_returned):
                train.acceleration = -CHAIN_PUSH
            if run.n_ticks < trial.trace_size:
                trial.trace[run.n_ticks] = Tick(
                    front.index, front.z + front.stretch.height, train.velocity, meter.vertical_g,
                    meter.lateral_g, min(meter.length, INT32_MAX))
            run.n_ticks += 1

            # 3. The run may end, or pass from one state to the next.
            if train.position >= course.end - margin:
                run.outcome = STALLED if course.n_stations else OPEN_END
                break
            if run.n_ticks > deadline:
                run.outcome = STALLED
                break
            off_start = False
            if self.is_shuttle and train.velocity < 0:
                off_start = train.position - self.behind[self.n_cars - 1] < course.start + (
                    margin if state == TRAVELLING and not backing_up else 0)
                if self.start == HAULED_BACK and (state == DEPARTING or backing_up):
                    if off_start or leaves_reverse_lift(&train, train.position - position,
                                                        state == DEPARTING):
                        train.velocity = -train.velocity if state == DEPARTING else 0
                        train.acceleration = train.calm_pull
                        state, backing_up = TRAVELLING, False
                elif off_start and state != RETURNING:
                    run.outcome = RAN_OFF
                    break
            if state == TRAVELLING:
                if train.velocity < 0 and not self.is_shuttle and (
                        train.marks & ON_PLATFORM or train.position < course.origin):
                    run.outcome = ROLLED_BACK
                    break
                if trial.impatient and not turns_back and (train.velocity < 0 or (
                        trial.wary and train.velocity < WARY_CLIMBING_SPEED
                        and train.acceleration < 0 and train.calm_pull < 0
                        and front.mechanism != BLOCK_BRAKE)):  # whose tyres move it on
                    run.outcome = STALLED
                    break
                if self.derails and flies_off(&train, before, trial.impatient):
                    run.outcome, run.index = DERAILED, front.index
                    break
                if train.marks & ON_PLATFORM:
                    if train.velocity < 0:
                        state = TRAVELLING if self.runs_through else RETURNING
                    elif self.start != HAULED_BACK or has_returned:
                        state = ARRIVING
                    backing_up &= state == TRAVELLING
            elif state == DEPARTING:
                left_platform |= not front.marks & ON_PLATFORM
                if not train.marks & ON_PLATFORM or (
                        left_platform and front.marks & ON_PLATFORM and course.n_stations > 1
                        and train.velocity >= 0):
                    state, backing_up = TRAVELLING, self.start == HAULED_BACK
                    if trial.wary and self.start == LAUNCHED:
                        train.velocity = weakest_launch(self, train.velocity)
            elif state == ON_CABLE:
                if before.mechanism == CABLE_TOP and front.index != before.index:
                    state = TRAVELLING
            elif at_the_stop(&train) or off_start:
                n_passes, left_platform = n_passes + 1, False
                deadline = run.n_ticks + PATIENCE
                if course.n_stations and course.end - train.position <= 32 * HOP:
                    put_down(&train, train.position - (course.end - course.origin))
                    furthest = 0
                if n_passes > trial.extra_laps + (state == RETURNING and has_returned):
                    if run.measures.first_length == 0:
                        run.measures.first_length = min(meter.length, INT32_MAX)
                    n_passes, n_stops = 0, n_stops + 1
                    if n_stops == course.n_stations or turns_back or state == RETURNING:
                        run.outcome = COMPLETED
                        break
                    measuring = not trial.unmeasured >> (n_stops & 31) & 1
                    draw_up(&train)
                front = train.front
                state = ON_CABLE if front.marks & CABLE_START else DEPARTING

            # 4. The game takes its measures at the start of the next tick.
            if measuring:
                measure(&run.measures, &meter, &train, n_passes == 0)
            if front.index != seen:
                seen = front.index
                if front.start > furthest:
                    furthest, run.index, deadline = front.start, seen, run.n_ticks + PATIENCE
                if (front.marks & (BLOCK_END | CABLE_START) == BLOCK_END and run.overrun == NOWHERE
                        and not can_be_held(&train)):
                    run.overrun = seen
                if front.mechanism == REVERSER and 0 < train.velocity <= REVERSER_SPEED:
                    train.velocity = 0
                if not train.wait:
                    train.holding_brake = NOWHERE
                if measuring:
                    enter_piece(&run.measures, front.traits, front.piece,
                                height_at(front, train.position, self.car_height), train.velocity)
                    on_lift = front.marks & ON_CHAIN or front.mechanism == POWERED_LIFT
                    run.n_lifts += on_lift and not meter.on_lift
                    meter.on_lift = on_lift

        if not self.has_g_forces:
            run.measures.max_vertical_g = run.measures.min_vertical_g = 100
            run.measures.max_lateral_g = run.measures.air_ticks = 0
        run.measures.is_synchronised = trial.synchronised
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
        if self.lay(&course, layout, direction):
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
        proof.max_trains = MAX_TRAINS if several_trains and not self.is_shuttle else 1
        for direction in range(4):
            proof.outcome, proof.direction = OUT_OF_MEMORY, direction
            if self.lay(&course, layout, proof.direction):
                self.prove_facing(&course, &proximity, &proof)
            if proof.outcome == COMPLETED and proof.max_trains > 1 and direction == 0:
                self.prove_spacing(&course, layout, &proof)
            if proof.outcome != COMPLETED:
                break
        free(course.spans)
        return proof

    def run(self, Layout layout not None, int direction=0, bint loaded=False, bint held=False,
            bint impatient=False, uint8_t extra_laps=0, uint32_t unmeasured=0,
            int32_t[:, ::1] trace=None, bint synchronised=False):
        """A Run as a dict. `trace` takes a row for each tick, with the fields of a Tick."""
        cdef Trial trial = Trial(loaded, False, held, impatient, extra_laps, unmeasured, NULL, 0,
                                 synchronised)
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
