

def solve():
    """Solves from START to each end of the span."""
    runs = [solve_ivp(rates, (START, end), INITIAL, **SOLVER) for end in SPAN if end != START]
    for run in runs:
        if not run.success:
            print(f"SciPy gave up at {run.t[-1]}: {run.message}", file=sys.stderr)

    def sample(t):
        for run in runs:
            if len(run.t) > 1 and run.sol.t_min <= t <= run.sol.t_max:
                return row(t, run.sol(t))

    return sample, np.linspace(*SPAN, 201)
