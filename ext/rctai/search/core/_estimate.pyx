"""The coarse ride that steers the searches."""

cimport cython
from libc.math cimport INFINITY, sqrtf
from libc.string cimport memset

from rctai.track._geometry cimport (
    BLOCK_BRAKE,
    BOOSTER,
    BRAKE,
    CABLE_TOP,
    CHAIN_FLAG,
    ENDS_LEVEL,
    HOLDING_BRAKE,
    OFFERED,
    POWERED_LIFT,
    REVERSER,
    SPLASH,
    STATION,
    TRANSFER,
    WATER_CHANNEL,
)
from rctai.simulation._ratings cimport enter_piece, rating_rules, start_measures
from rctai.simulation._course cimport HOP
from rctai.simulation._ride cimport (
    AIR_DRAG_SHIFT,
    BLOCK_BRAKE_SHIFT,
    CABLE_PUSH,
    CABLE_SPEED,
    CHAIN_NOTCH,
    CHAIN_PUSH,
    DERAILING_G,
    DERAILING_G_UPHILL,
    PLATFORM_PUSH,
    PULL_OVER,
    PULL_TIMES,
    REVERSER_SPEED,
    ROLLING_DRAG,
    SPLASH_SHIFT,
    STRIDE,
    WALKING_PACE,
)

from functools import cache

from rctai.motion import profile

cdef extern from *:
    int count_bits "__builtin_popcount"(unsigned int) noexcept nogil

# The game's constants, turned from ticks and 65536ths into tiles and whole units of speed.
cdef float TILE = 32 * HOP
cdef float TICKS_PER_TILE = TILE / (64 * STRIDE)  # at speed 1
cdef float PULL = 2 * TICKS_PER_TILE / 65536  # squared speed per tile, per unit of acceleration
cdef float STATION_SPEED = WALKING_PACE / 65536.0
cdef double FRICTION = 65536 // ROLLING_DRAG * PULL  # squared speed per tile, at speed 1
cdef double CHAIN_GAIN = <double>PULL * CHAIN_PUSH / 2  # squared speed per half tile
cdef double PLATFORM_GAIN = <double>PULL * PLATFORM_PUSH / 2
cdef int CHAIN_OVERSHOOT = 3000  # a chain pushes in jolts, so a train runs a little over its speed
cdef float BRAKING = 436  # squared speed per tile, with every car on brakes
cdef float HOPS_PER_TICK = 32 / TICKS_PER_TILE  # at speed 1; a car's pull is shared among them
cdef float PULL_PER_NOTCH = PULL * 65536 * PULL_TIMES / PULL_OVER  # of a booster's strength
cdef float LAUNCH_OVERSHOOT = 1.05, TRANSFER_SPEED = 3, USUAL_SPEED = 12
# Riders make a train faster, and the game derails it on a force that it has not smoothed.
cdef float DERAILING_MARGIN = 18
cdef float CRAWL = 0.05  # the estimate carries on at this speed past a stall


cdef inline float raised(float speed_squared, float limit, float gain) noexcept nogil:
    """A chain or a station's tyres push the train up to a speed, and never hold it back."""
    return max(speed_squared, min(limit * limit, gain))


cdef inline float driven(Estimator self, const Coast* coast, float squared, float before,
                         float tiles) noexcept nogil:
    """The squared speed after a sample, with the work of any drive that is not a chain."""
    cdef float gain
    if coast.on_cable:
        squared = raised(squared, CABLE_SPEED / 65536.0,
                         before * before + tiles * PULL * CABLE_PUSH)
    if coast.tiles <= self.launch_tiles:
        squared = raised(squared, self.launch_speed, before * before + tiles * self.launch_gain)
    if coast.on_boosters:
        gain = coast.boost * count_bits(coast.on_boosters) / self.span
        squared = raised(squared, coast.booster_speed,
                         squared + tiles * gain / max(1, HOPS_PER_TICK * (before + 1)))
    if before < self.motor_speed:
        squared = raised(squared, self.motor_speed,
                         squared + tiles * self.motor_gain * (self.motor_speed - before))
    return squared


@cython.final
cdef class Estimator:
    def __cinit__(self, Catalogue catalogue not None, rules, train, int n_cars, int lift_speed,
                  int launch_speed, int least_mass):
        cdef int piece, n_samples = 0
        cars = train.cars_of(n_cars)
        mass, spacing, _ = map(sum, zip(*cars))
        self.catalogue, self.rating, self.n_cars = catalogue, rating_rules(rules, train), n_cars
        # The even load that is spread as widely as the cars are: a lone car is a point.
        self.span = min(max(round(2 * spacing / TILE * (1 - 1.0 / n_cars**2) ** 0.5), 1),
                        MAX_SPAN - 1)
        self.drag = 2 * TICKS_PER_TILE / (mass << AIR_DRAG_SHIFT)
        self.doubtful_drag = self.drag * max(mass / <double>least_mass - 1, 0) if least_mass else 0
        self.lift_speed = (lift_speed * CHAIN_NOTCH + CHAIN_OVERSHOOT) / 65536.0
        self.friction = USUAL_SPEED / 17.8 * (
            FRICTION + (self.drag + self.doubtful_drag) * USUAL_SPEED)
        self.launch_speed = launch_speed * LAUNCH_OVERSHOOT
        self.launch_tiles = (spacing - cars[n_cars - 1].spacing) / TILE if launch_speed else -1
        self.launch_gain = PULL * (launch_speed << rules.launch_shift)
        self.booster_gain = PULL_PER_NOTCH * rules.booster.push
        self.booster_notch = rules.booster.speed_factor
        self.powered_lift_gain = PULL_PER_NOTCH * rules.powered_lift
        if train.motor:
            top, strength = train.motor
            self.motor_speed = top / 4.0
            self.motor_gain = PULL * 65536 * 8 * strength / (top * mass)
        self.derailing_g = [-INFINITY, -INFINITY]
        if train.derails:
            self.derailing_g = [DERAILING_G + DERAILING_MARGIN,
                                DERAILING_G_UPHILL + DERAILING_MARGIN]
        for piece in range(N_PIECES):
            self.first_sample[piece] = n_samples
            if catalogue.shapes[piece].traits & OFFERED:
                for sample in half_tiles(piece):
                    if n_samples == MAX_SAMPLES:
                        raise OverflowError("the ride type has too many pieces")
                    self.samples[n_samples] = sample
                    n_samples += 1
        self.first_sample[N_PIECES] = n_samples

    def lengths(self):
        """Each piece's length in tiles, 0 for those that the ride type lacks."""
        return [(self.first_sample[i + 1] - self.first_sample[i]) / 2.0 for i in range(N_PIECES)]

    cdef void depart(self, Coast* coast, bint by_cable) noexcept nogil:
        memset(coast, 0, sizeof(Coast))
        start_measures(&coast.measures)
        coast.speed_squared = STATION_SPEED * STATION_SPEED
        coast.on_station, coast.on_cable = 0xFFFF, by_cable
        coast.max_g = coast.min_g = 100
        coast.ticks = 40

    cdef float ride(self, Coast* coast, int piece, int flags, int z) noexcept nogil:
        cdef uint32_t traits = self.catalogue.shapes[piece].traits
        cdef unsigned int under_train = (1 << self.span) - 1
        cdef float share = <float>1 / self.span
        cdef float squared = coast.speed_squared, speed = sqrtf(squared), slowest = 999
        cdef float before, mean, ticks, high, low, gain, least, pushed
        cdef int mechanism = self.catalogue.shapes[piece].mechanism
        cdef bint is_boosted = mechanism in (BOOSTER, POWERED_LIFT)
        cdef const Sample* sample
        cdef Measures* measures = &coast.measures
        cdef int i

        enter_piece(measures, traits, piece, z, <int>(speed * 65536))
        if mechanism == BRAKE:
            coast.brake_speed = 2 * (flags & 15)
        elif mechanism == BOOSTER:
            coast.booster_speed, coast.boost = (flags & 15) * self.booster_notch, self.booster_gain
        elif mechanism == REVERSER:
            slowest = squared - coast.doubt - (REVERSER_SPEED >> 16) * (REVERSER_SPEED >> 16)
        elif mechanism == POWERED_LIFT:
            coast.booster_speed, coast.boost = 999, self.powered_lift_gain
        for i in range(self.first_sample[piece], self.first_sample[piece + 1]):
            sample = &self.samples[i]
            before = speed

            # 1. Gravity and friction.
            gain = 0 if is_boosted else sample.gain
            coast.paying += share * (gain - coast.gains[(coast.n_samples - self.span) % MAX_SPAN])
            coast.gains[coast.n_samples % MAX_SPAN] = gain
            coast.n_samples += 1
            coast.owed += gain - coast.paying
            squared += coast.paying - sample.tiles * (FRICTION * speed + self.drag * squared)
            least = squared - coast.doubt

            # 2. Whatever grips the train.
            coast.on_chain = (coast.on_chain << 1 | (flags & CHAIN_FLAG != 0)) & under_train
            coast.on_brakes = (coast.on_brakes << 1 | (mechanism == BRAKE)) & under_train
            coast.on_station = (coast.on_station << 1 | (traits & STATION != 0)) & under_train
            coast.on_boosters = (coast.on_boosters << 1 | is_boosted) & under_train
            if coast.on_boosters or coast.on_cable or self.launch_speed or self.motor_speed:
                squared = driven(self, coast, squared, before, sample.tiles)
            if coast.on_chain:
                squared = raised(squared, self.lift_speed, before * before + CHAIN_GAIN)
            if coast.on_station:
                squared = raised(squared, STATION_SPEED, before * before + PLATFORM_GAIN)
            if coast.on_brakes and before > coast.brake_speed:
                squared = max(
                    min(squared, coast.brake_speed * coast.brake_speed),
                    squared - BRAKING * sample.tiles * share * count_bits(coast.on_brakes))
            speed = sqrtf(max(squared, CRAWL * CRAWL))
            if mechanism == BLOCK_BRAKE or traits & STATION:
                speed = max(STATION_SPEED,
                            speed - sample.tiles * TICKS_PER_TILE / (1 << BLOCK_BRAKE_SHIFT))
            elif mechanism == SPLASH and 3 <= i - self.first_sample[piece] < 8:
                speed = max(CRAWL, speed - sample.tiles * TICKS_PER_TILE / (1 << SPLASH_SHIFT))
            elif mechanism == WATER_CHANNEL and speed > STATION_SPEED:
                speed = max(STATION_SPEED,
                            speed - sample.tiles * TICKS_PER_TILE / (1 << SPLASH_SHIFT))
            elif mechanism == TRANSFER or mechanism == HOLDING_BRAKE:
                speed = TRANSFER_SPEED
            squared = speed * speed

            # 3. The slowest that any train may be here. It loses less to friction and to brakes.
            pushed = STATION_SPEED if coast.on_station or mechanism == BLOCK_BRAKE else 0
            pushed = self.lift_speed if coast.on_chain else pushed
            if coast.may_be_held and (mechanism == BLOCK_BRAKE
                                      or coast.on_chain & 1 and traits & ENDS_LEVEL):
                least = 0
            elif coast.tiles <= self.launch_tiles:
                least = squared / (LAUNCH_OVERSHOOT * LAUNCH_OVERSHOOT)
            elif coast.doubt or self.doubtful_drag:
                least = max(least, squared - coast.doubt)
                least += sample.tiles * (coast.doubt * (self.drag + FRICTION / (2 * speed + 1))
                                         - self.doubtful_drag * least)
            else:
                least = squared
            coast.doubt = max(squared - max(least, pushed * pushed), 0)
            slowest = min(slowest, squared - coast.doubt)

            # 4. What the riders feel.
            mean = <float>0.5 * (before + speed)
            ticks = sample.tiles * TICKS_PER_TILE / mean
            high = sample.high_rest + sample.high_slope * mean
            low = sample.low_rest + sample.low_slope * mean
            coast.ticks += ticks
            coast.tiles += sample.tiles
            coast.top_speed = max(coast.top_speed, speed)
            coast.max_g, coast.min_g = max(coast.max_g, high), min(coast.min_g, low)
            coast.lateral_g = max(coast.lateral_g, sample.lateral_slope * mean)
            if low <= 0:
                if low <= self.derailing_g[sample.gain < 0]:
                    slowest = 0
                coast.air_ticks += ticks if high <= 0 else ticks * low / (low - high)

        coast.speed_squared = squared
        coast.on_cable &= mechanism != CABLE_TOP
        measures.top_speed = <int>(coast.top_speed * 65536)
        measures.average_speed = <int>(coast.tiles * TICKS_PER_TILE / coast.ticks * 65536)
        measures.seconds = <int>coast.ticks >> 5
        measures.length = measures.first_length = <int>min(coast.tiles * TILE, <float>2e9)
        measures.air_ticks = <int>coast.air_ticks
        measures.max_vertical_g, measures.min_vertical_g = <int>coast.max_g, <int>coast.min_g
        measures.max_lateral_g = <int>coast.lateral_g
        return sqrtf(max(slowest, 0))


@cache
def half_tiles(piece):
    """Cuts a piece's motion profile into equal samples of about half a tile."""
    stretches = profile(piece)
    total = sum([stretch.distance for stretch in stretches])
    n_samples = max(1, round(2 * total / TILE))
    size = total / n_samples
    parts = [[] for _ in range(n_samples)]
    start = 0
    for stretch in stretches:
        end = start + stretch.distance
        for i in range(int(start / size), min(int(end / size) + 1, n_samples)):
            overlap = min(end, (i + 1) * size) - max(start, i * size)
            if overlap > 0:
                parts[i].append((overlap / TILE, stretch))
        start = end
    return [summarise(part, size / TILE) for part in parts]


def summarise(parts, tiles):
    # A sliver is over too soon to register, as the game smooths G forces over a few ticks.
    felt = [s for length, s in parts if length > 0.1 * tiles] or [s for _, s in parts]
    lines = [(s.resting_g * 10 / 65536, 980 / s.vertical_factor if s.vertical_factor else 0)
             for s in felt]
    lines.sort(key=lambda line: line[0] + 14 * line[1])  # by G at a usual speed
    high, low = lines[len(lines) - 1], lines[0]
    lateral = max([980 / abs(s.lateral_factor) if s.lateral_factor else 0 for s in felt])
    gain = <double>PULL * PULL_TIMES / PULL_OVER * sum([length * s.gravity for length, s in parts])
    return Sample(tiles, gain, high[0], high[1], low[0], low[1], lateral)
