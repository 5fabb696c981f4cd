"""From one decision to the next: what each side may choose, and in what order it happens.

In Generation 3 a replacement comes out as soon as the move that felled its predecessor is over,
so a turn can stop halfway for a decision and then go on.
"""

from pokeai.battle.core._bag cimport can_run, run, use_item, would_help
from pokeai.battle.core._dice cimport chance
from pokeai.battle.core._field cimport announce, is_trapped, read_sky, send_out, speed_of
from pokeai.battle.core._moves cimport is_forbidden, move_in, use_move
from pokeai.battle.core._state cimport (
    STRUGGLE_SLOT, TEAM, Active, Ailment, Effect, Item, Kind, Moment, Move, Result, State, Target,
    Use, Volatile, active_of, bench_of, choice, first_foe, health_of, index_of, is_committed,
    item_of, kind_of, pp_of, side_of, slot_of, stands, target_of, uint8_t)
from pokeai.battle.core._upkeep cimport end_turn, is_wiped_out

cdef enum:
    BRACKET = 1 << 20  # more than any speed
    QUICK_CLAW_SPEED = BRACKET - 1


cdef int list_moves(const Turn* t, int b, uint16_t* choices) noexcept nogil:
    cdef const Active* own = active_of(t, b)
    cdef const uint8_t* pp = pp_of(t, b)
    cdef const Move* move
    cdef int n = 0, slot, foe = first_foe(b), aimed = not stands(t, foe) and stands(t, foe + 2)
    cdef int only = own.last_move if own.encore else own.choice_move
    if is_committed(own):
        choices[0] = choice(Kind.MOVE, max(0, slot_of(own, own.last_move)), aimed)
        return 1
    if slot_of(own, only) < 0:
        only = 0
    for slot in range(4):
        move = &t.tables.moves[own.moves[slot]]
        if not move.number or not pp[slot] or only and move.number != only:
            continue
        if own.volatiles & Volatile.TORMENTED and move.number == own.last_move:
            continue
        if not is_forbidden(t, b, slot):
            choices[n] = choice(Kind.MOVE, slot, aimed)
            n += 1
            if not aimed and move.target == Target.CHOSEN and stands(t, foe + 2):
                choices[n] = choice(Kind.MOVE, slot, 1)
                n += 1
    if not n:
        choices[0] = choice(Kind.MOVE, STRUGGLE_SLOT, aimed)
    return max(n, 1)


cdef inline int list_switches(const Turn* t, int b, uint16_t* choices) noexcept nogil:
    cdef int bench = bench_of(t, b) >> TEAM * (b & 1), n = 0, i
    for i in range(TEAM):
        choices[n] = choice(Kind.SWITCH, i, 0)
        n += bench >> i & 1
    return n


cdef int list_items(const Turn* t, int b, uint16_t* choices) noexcept nogil:
    cdef int side = b & 1, n = 0, pocket, i, member
    cdef const Item* item
    for pocket in range(t.setup.bag_size[side]):
        item = &t.tables.items[t.setup.bag[side][pocket]]
        for i in range(t.setup.team_size[side] if side_of(t, b).bag[pocket] else 0):
            member = TEAM * side + i
            if t.setup.owned[b] >> member & 1 and would_help(t, b, item, member):
                choices[n] = choice(Kind.ITEM, pocket, i)
                n += 1
    return n


cdef int list_choices(const Turn* t, int b, uint16_t* choices) noexcept nogil:
    cdef int n
    if t.state.vacant >> b & 1:
        return list_switches(t, b, choices)
    if t.state.vacant or not stands(t, b):
        choices[0] = choice(Kind.PASS, 0, 0)
        return 1
    n = list_moves(t, b, choices)
    if is_committed(active_of(t, b)):
        return n
    if bench_of(t, b) and not is_trapped(t, b):
        n += list_switches(t, b, choices + n)
    if t.setup.bag_size[b & 1]:
        n += list_items(t, b, choices + n)
    if b == 0 and t.setup.wild and can_run(t):
        choices[n] = choice(Kind.RUN, 0, 0)
        n += 1
    return n


cdef int list_plans(const Turn* t, int side, uint32_t* plans) noexcept nogil:
    """Always at least one. In doubles, a side uses one item a turn at most."""
    cdef uint16_t[MAX_CHOICES] first, second
    cdef int n_first = list_choices(t, side, first), n_second, n = 0, i, j, kind
    if t.setup.n_battlers == 2:
        for i in range(n_first):
            plans[i] = first[i]
        return n_first
    n_second = list_choices(t, side + 2, second)
    for i in range(n_first):
        kind = kind_of(first[i])
        for j in range(n_second):
            if kind == Kind.SWITCH and first[i] == second[j]:
                continue
            if kind != Kind.ITEM or kind_of(second[j]) != Kind.ITEM:
                plans[n] = first[i] | <uint32_t>second[j] << 16
                n += 1
    return n


cdef bint pauses(Turn* t) noexcept nogil:
    """Notes whether the battle is over or someone must be replaced."""
    cdef State* state = t.state
    cdef bint we_fell = is_wiped_out(state, 0), they_fell = is_wiped_out(state, 1)
    cdef int b, bench
    state.vacant = 0
    if we_fell or they_fell:
        state.result = Result.WON if not we_fell else Result.DRAWN if they_fell else Result.LOST
    if state.result:
        return True
    for b in range(t.setup.n_battlers):
        if not stands(t, b) or state.active[b].volatiles & Volatile.PASSING:
            bench = bench_of(t, b)
            if state.vacant >> (b ^ 2) & 1 and bench == bench_of(t, b ^ 2):
                bench &= bench - 1  # the ally takes one
            state.vacant |= (bench != 0) << b
    return state.vacant


cdef void take_stock(Turn* t) noexcept nogil:
    """Fills in the parts of a State that follow from the rest."""
    cdef int member
    t.state.alive = 0
    for member in range(2 * TEAM):
        t.state.alive |= (t.state.health[member].hp > 0) << member
    read_sky(t)
    pauses(t)


cdef inline void sort_battlers(Turn* t, const int* keys, int* order, bint toss) noexcept nogil:
    """Highest key first; a tie goes to a toss or to the lower number."""
    cdef int b, i
    for b in range(t.setup.n_battlers):
        i = b
        while i and (keys[b] > keys[order[i - 1]]
                     or toss and keys[b] == keys[order[i - 1]] and chance(&t.dice, 1, 2)):
            order[i] = order[i - 1]
            i -= 1
        order[i] = b


cdef inline void by_speed(Turn* t, int* order) noexcept nogil:
    cdef int[4] speeds
    cdef int b
    for b in range(t.setup.n_battlers):
        speeds[b] = speed_of(t, b)
    sort_battlers(t, speeds, order, False)


cdef void announce_all(Turn* t, int arrivals) noexcept nogil:
    cdef int[4] order
    cdef int i
    by_speed(t, order)
    for i in range(t.setup.n_battlers):
        if arrivals >> order[i] & 1:
            announce(t, order[i])


cdef void open_battle(Turn* t) noexcept nogil:
    cdef int b
    for b in range(t.setup.n_battlers):
        active_of(t, b).volatiles |= Volatile.NEW
    announce_all(t, 15)


cdef inline void begin_turn(Turn* t) noexcept nogil:
    """Running, items and switches go first, by position; then moves, by priority and speed."""
    cdef State* state = t.state
    cdef int[4] keys, order
    cdef int b, kind, speed, quick = -1
    for b in range(t.setup.n_battlers):
        if state.active[b].volatiles & Volatile.NEW:
            state.active[b].volatiles &= ~Volatile.NEW
            state.active[b].moment |= Moment.FIRST_TURN
        kind = kind_of(state.choices[b])
        if kind != Kind.MOVE:
            keys[b] = 16 * BRACKET - b
            continue
        speed = speed_of(t, b)
        if item_of(t, b).use == Use.QUICK_CLAW:
            if quick < 0:  # one draw serves every claw
                quick = chance(&t.dice, item_of(t, b).amount, 100)
            speed = QUICK_CLAW_SPEED if quick else speed
        keys[b] = move_in(t, b, index_of(state.choices[b])).priority * BRACKET + speed
    sort_battlers(t, keys, order, True)
    for b in range(t.setup.n_battlers):
        state.order[b] = order[b]
    state.mid_turn = True


cdef inline int aimed_at(int b, uint16_t chosen) noexcept nogil:
    return first_foe(b) + 2 * target_of(chosen)


cdef inline void switch(Turn* t, int b, int member) noexcept nogil:
    cdef int foe = first_foe(b), status
    cdef uint16_t chosen
    while foe < t.setup.n_battlers:
        chosen = t.state.choices[foe]
        if kind_of(chosen) == Kind.MOVE and aimed_at(foe, chosen) == b and stands(t, b):
            if move_in(t, foe, index_of(chosen)).effect == Effect.PURSUIT:
                status = health_of(t, foe).status
                if status != Ailment.ASLEEP and status != Ailment.FROZEN:
                    t.state.choices[foe] = 0
                    use_move(t, foe, index_of(chosen), b, True)
        foe += 2
    send_out(t, b, member)
    announce(t, b)


cdef inline void act(Turn* t, int b) noexcept nogil:
    cdef uint16_t chosen = t.state.choices[b]
    cdef int kind = kind_of(chosen)
    t.state.choices[b] = 0
    if kind == Kind.MOVE:
        use_move(t, b, index_of(chosen), aimed_at(b, chosen), False)
        return
    active_of(t, b).protects = active_of(t, b).streak = 0
    active_of(t, b).volatiles &= ~(Volatile.BONDED | Volatile.GRUDGING)
    if kind == Kind.SWITCH:
        switch(t, b, TEAM * (b & 1) + index_of(chosen))
    elif kind == Kind.ITEM:
        use_item(t, b, index_of(chosen), TEAM * (b & 1) + target_of(chosen))
    else:
        run(t)


cdef void advance(Turn* t, uint32_t ours, uint32_t theirs) noexcept nogil:
    """Plays on from two plans that list_plans gave, until the next decision."""
    cdef State* state = t.state
    cdef uint16_t[4] chosen = [<uint16_t>ours, <uint16_t>theirs, ours >> 16, theirs >> 16]
    cdef int[4] order
    cdef int n = t.setup.n_battlers, i, b
    cdef bint replacing = state.vacant
    t.fallen = 0
    if replacing:
        for b in range(n):
            if state.vacant >> b & 1:
                send_out(t, b, TEAM * (b & 1) + index_of(chosen[b]))
        announce_all(t, state.vacant)
        if pauses(t) or not state.mid_turn:
            return
    else:
        for b in range(n):
            state.choices[b] = chosen[b]
        begin_turn(t)
    for i in range(n):
        b = state.order[i]
        if not state.choices[b]:
            continue
        t.fallen = 0
        act(t, b)
        if t.fallen or state.result or n == 4 or state.active[b].volatiles & Volatile.PASSING:
            if pauses(t):
                if t.fallen and n == 2 and state.choices[b ^ 1]:
                    state.choices[b ^ 1] = 0  # in singles, a faint calls off the other's turn
                    state.active[b ^ 1].volatiles &= ~Volatile.RECHARGING
                return
    t.fallen = 0
    by_speed(t, order)
    end_turn(t, order)
    state.mid_turn = state.order[0] = state.order[1] = state.order[2] = state.order[3] = 0
    state.turn += 1
    if t.fallen:
        pauses(t)
