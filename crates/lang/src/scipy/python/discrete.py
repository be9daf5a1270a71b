

def solve():
    """Steps from START to the end of the span, or until the state is not finite."""
    states, n, state = {}, float(START), np.array(INITIAL, float)
    while n <= SPAN[1] and np.isfinite(state).all():
        states[n] = state
        n, state = n + 1, np.array(step(n, state), float)
    if n <= SPAN[1]:
        print(f"The state is not finite at {n}.", file=sys.stderr)

    def sample(n):
        return row(n, states[n]) if n in states else None

    return sample, list(states)
