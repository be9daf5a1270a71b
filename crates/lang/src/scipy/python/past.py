

def past(t):
    """The state at an earlier time."""
    if t >= START:
        for piece in reversed(pieces):
            if piece.start <= t:
                return piece.state(t)
    return np.array(history(t, np.array(INITIAL, float)), float)
