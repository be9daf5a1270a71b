

# The run is made of pieces, each one call of solve_ivp.
Piece = namedtuple("Piece", "start end state held")
pieces = []
# Events closer together than this are simultaneous.
INSTANT = 1e-10 * abs(SPAN[1] - SPAN[0])


def nudged(event, t, state, held, dt):
    """An event's guard a moment away."""
    return event.guard(t + dt, state + dt * np.array(rates(t, state, held), float), held)


def has_crossed(event, t, state, held, dt):
    before, after = (nudged(event, t, state, held, side * dt) for side in (-1, 1))
    return before * after < 0 and event.direction * after >= 0


def watch(event, start, state, held, dt, level):
    """An event for solve_ivp, which must not fire as it starts or rests on its level."""
    ahead = nudged(event, start, state, held, dt)
    is_resting = ahead in (0, level)

    def guard(t, state, held):
        # solve_ivp sees no crossing in a step that begins with NaN, and so seeks no root there.
        nonlocal is_resting
        value = ahead if abs(t - start) <= INSTANT else event.guard(t, state, held)
        is_resting = is_resting and value == ahead
        return np.nan if is_resting else value

    guard.terminal, guard.direction = True, event.direction
    return guard


def run_to(end):
    t, state = START, np.array(INITIAL, float)
    held, dt, fired_at = held_at_start(t, state), np.copysign(INSTANT, end - START), {}
    levels = {}  # of the guards that have just fired: 0, but for rounding
    for event in EVENTS:
        # The initial values hold just before an impulse at their time.
        if event.impulse and event.direction > 0 and end > t and event.guard(t, state, held) == 0:
            event.action(t, state, held)
    while t != end:
        events = [event for event in EVENTS if event.mode is None or event.mode == held[0]]
        guards = [watch(event, t, state, held, dt, levels.get(event)) for event in events]
        until = end if abs(end - t) <= LAG else t + LAG
        try:
            run = solve_ivp(rates, (t, until), state, args=(held,), events=guards, **SOLVER)
        except ValueError as error:  # such as a guard that is undefined where it changes sign
            return print(f"SciPy gave up after {t}: {error}", file=sys.stderr)
        if len(run.t) > 1:
            pieces.append(Piece(t, run.t[-1], run.sol, held))
        if not run.success:
            return print(f"SciPy gave up at {run.t[-1]}: {run.message}", file=sys.stderr)
        t, state, held = run.t[-1], run.y[:, -1].copy(), list(held)
        fired = [
            event
            for event, times in zip(events, run.t_events)
            if len(times) or has_crossed(event, t, state, held, dt)
        ]
        levels = {event: event.guard(t, state, held) for event in fired}
        for event in fired:
            if abs(t - fired_at.get(event, np.inf)) < 1000 * INSTANT:
                return print(f"Events accumulate near {t}.", file=sys.stderr)
            fired_at[event] = t
            event.action(t, state, held)
            if event.stops:
                return print(f"Stopped at {t}.", file=sys.stderr)


def solve():
    """Solves from START to each end of the span."""
    pieces.clear()
    for end in SPAN:
        run_to(end)

    def sample(t):
        for piece in reversed(pieces):
            if min(piece.start, piece.end) <= t <= max(piece.start, piece.end):
                return row(t, piece.state(t), piece.held)

    reached = [START] + [piece.end for piece in pieces]
    return sample, np.linspace(min(reached), max(reached), 201)
