

if __name__ == "__main__":
    np.seterr(all="ignore")  # a branch that is not taken may be undefined
    sample, times = solve()
    print(",".join(COLUMNS))
    for values in map(sample, map(float, sys.argv[1:] or times)):
        if values is not None:
            print(",".join(repr(float(value)) for value in values))
