# A zero-sum matrix game, solved exactly by the simplex method. We pick a row. The foe picks a
# column, and may know which of several equally likely worlds it is in; we do not.
#
#   maximise  sum of v[world] + sum of bonus[i] x[i]
#   so that   v[world of k] <= sum of payoff[k][i] x[i]  for each column k,  and  sum of x <= 1
#
# The foe's mix in each world is the dual solution.

from libc.string cimport memset

cdef enum:
    WIDTH = 9  # the most choices in singles without a bag: four moves and five switches

cdef struct Column:
    float payoffs[WIDTH]  # from -1 to 1
    float share  # the answer: how often the foe picks it, in its world
    int world

cdef struct Game:
    int n_rows, n_columns, n_worlds
    Column* columns
    float bonus[WIDTH]  # 0 or more
    float mix[WIDTH]  # the answer: how often we pick each row
    double* tableau  # room for (n_columns + 2) * (n_rows + n_worlds + 1)
    int* labels  # room for n_columns + 1 + n_rows + n_worlds


cdef inline void pivot(double* tableau, int height, int width, int row, int column) noexcept nogil:
    cdef double* chosen = tableau + row * width
    cdef double* other
    cdef double factor = 1 / chosen[column]
    cdef int r, c
    chosen[column] = 1
    for c in range(width):
        chosen[c] *= factor
    for r in range(height):
        other = tableau + r * width
        factor = other[column]
        if r != row and factor != 0:
            other[column] = 0
            for c in range(width):
                other[c] -= factor * chosen[c]


cdef inline void solve_game(Game* game) noexcept nogil:
    cdef int n = game.n_rows + game.n_worlds, m = game.n_columns + 1, width = n + 1
    cdef int r, c, row, column
    cdef double* tableau = game.tableau
    cdef double* costs = tableau + m * width
    cdef int* across = game.labels  # variables are numbered from 0, and slacks from n
    cdef int* down = game.labels + n
    cdef double least, entry
    memset(tableau, 0, (m + 1) * width * sizeof(double))
    for r in range(m - 1):
        for c in range(game.n_rows):
            tableau[r * width + c] = -2.0 - game.columns[r].payoffs[c]  # so that v is positive
        tableau[r * width + game.n_rows + game.columns[r].world] = 1
        tableau[r * width + n] = 1e-8 * (1 + r * 7919 % 1009 / 1009.0)  # breaks ties, so no cycles
        game.columns[r].share = 0
    for c in range(n):
        tableau[(m - 1) * width + c] = c < game.n_rows
        costs[c] = -game.bonus[c] if c < game.n_rows else -1
        across[c] = c
    tableau[(m - 1) * width + n] = 1
    for r in range(m):
        down[r] = n + r
    for _ in range(20 * (m + n)):
        column, least = -1, -1e-9
        for c in range(n):
            if costs[c] < least:
                column, least = c, costs[c]
        if column < 0:
            break
        row, least = 0, 1e300
        for r in range(m):
            entry = tableau[r * width + column]
            if entry > 1e-9 and tableau[r * width + n] < least * entry:
                row, least = r, tableau[r * width + n] / entry
        pivot(tableau, m + 1, width, row, column)
        across[column], down[row] = down[row], across[column]
    memset(game.mix, 0, sizeof(game.mix))
    for r in range(m):
        if down[r] < game.n_rows:
            game.mix[down[r]] = max(0, tableau[r * width + n])
    for c in range(n):
        if n <= across[c] < n + m - 1:
            game.columns[across[c] - n].share = max(0, costs[c])
