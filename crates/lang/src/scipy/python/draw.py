
generator = np.random.default_rng(0)


@cache
def draw(which, when):
    """One number, uniform on [0, 1), for each random() at each step."""
    return generator.random()

