from pacgrade import mistake


def dimension():
    """Parities are the linear functions modulo 2. They take any values on independent vectors, and at most $n$ vectors
    are independent, so it is $n$."""
    return "n"


@mistake(of=dimension, hint="Do these parities have an offset?")
def counts_an_offset():
    return "n + 1"


def lower(width, pin):
    """Complete the given point to a basis with unit vectors: << lower.points | points >>. The << 2 ** width >> parities
    differ on a basis, so between them they give all << 2 ** width >> labellings."""
    replaced = pin.index(1)
    return [pin, *([int(position == i) for position in range(width)] for i in range(width) if i != replaced)]


def upper(points):
    """Among $n + 1$ vectors, elimination modulo 2 finds a subset that sums to zero. Every parity gives $+1$ to an even
    number of that subset's members. So label one member $+1$, and all other points $-1$."""
    basis = []
    for i, point in enumerate(points):
        vector = int("".join(map(str, point)), 2)
        for earlier in basis:
            vector = min(vector, vector ^ earlier)
        if vector == 0:
            return [1 if j == i else -1 for j in range(len(points))]
        basis.append(vector)
    raise ValueError("these points are independent")


@mistake(of=upper, hint="Is the last point always a sum of the others?")
def blames_the_last_point(points):
    return [-1] * (len(points) - 1) + [1]
