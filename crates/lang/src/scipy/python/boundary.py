

def solve():
    """solve_bvp has two ends, so the stretches between STOPS are stacked, each on s from 0 to 1."""
    stretches = list(zip(STOPS, STOPS[1:]))

    def stacked(mesh, states):
        def slopes(k, block):
            a, b = stretches[k]
            return (b - a) * np.array([rates(a + (b - a) * s, y) for s, y in zip(mesh, block.T)]).T

        return np.vstack([slopes(*part) for part in enumerate(np.split(states, len(stretches)))])

    def singular_term(state):
        """The matrix S of any term S y / s."""

        def near(s):
            moved = state[:, None] + np.eye(len(state))
            return s * (stacked([s] * len(state), moved) - stacked([s], state[:, None]))

        return np.where(np.isclose(near(1e-9), near(1e-10), atol=0), np.round(near(1e-10), 6), 0)

    def regular(mesh, states):
        inside = np.clip(mesh, 1e-9, 1 - 1e-9)  # the formulas may have no value at an end
        return stacked(inside, states) - singular @ states / inside

    def kicked(t, state):
        state = list(state)
        for action in [action for at, action in KICKS if at == t]:
            action(t, state, [])
        return np.array(state)

    def misses(first, last):
        starts, ends = np.split(first, len(stretches)), np.split(last, len(stretches))
        before = [2 * starts[0] - kicked(STOPS[0], starts[0]), *ends]
        joins = [kicked(*stop) - start for stop, start in zip(zip(STOPS[1:], ends), starts[1:])]
        states = np.concatenate([before[STOPS.index(t)] for t in POINTS])
        return np.concatenate([conditions(STOPS[0], states), *joins])

    times, *curves = np.array(GUESS).T
    shares = [(t - a) / (b - a) for a, b in stretches for t in times if a < t < b]
    mesh = np.unique(np.round([*shares, *np.linspace(0, 1, 11)], 12))
    guess = [np.interp(a + (b - a) * mesh, times, curve) for a, b in stretches for curve in curves]
    singular = singular_term(np.array(guess)[:, 0])
    run = solve_bvp(regular, misses, mesh, np.array(guess), S=singular, **SOLVER)
    if not run.success:
        sys.exit(f"SciPy found no solution: {run.message}")

    def sample(t):
        for k, (a, b) in reversed(list(enumerate(stretches))):
            if a <= t <= b:
                return row(t, np.split(run.sol((t - a) / (b - a)), len(stretches))[k])

    return sample, np.linspace(STOPS[0], STOPS[-1], 201)
