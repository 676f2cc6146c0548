from pacgrade import mistake


def dimension():
    """Put the points round a convex curve. One side of the triangle cuts off one run of $-1$ labels. Seven points in a
    ring have at most three such runs and eight can have four, so it is 7."""
    return 7


@mistake(of=dimension, hint="Is the VC dimension always the number of parameters? Try one more point, in a ring.")
def counts_the_parameters():
    return 6


@mistake(of=dimension, hint="Do three half-planes shatter three times what one does?")
def adds_three_lines():
    return 9


def lower(px, py):
    """Take << lower.points | points >>, which lie on a parabola and so form a convex ring. For each labelling, use one
    half-plane to cut off each run of $-1$ labels round the ring. There are at most three runs."""
    return [(px + i, py + i * i) for i in range(-3, 4)]


def corners(points):
    def turns_left(*three):
        (ax, ay), (bx, by), (cx, cy) = (points[i] for i in three)
        return (bx - ax) * (cy - ay) > (by - ay) * (cx - ax)

    order, ring = sorted(range(len(points)), key=lambda i: points[i]), []
    for sweep in (order, order[::-1]):
        chain = []
        for i in sweep:
            while len(chain) > 1 and not turns_left(chain[-2], chain[-1], i):
                chain.pop()
            chain.append(i)
        ring += chain[:-1]
    return ring


def upper(points):
    """A triangle is convex. So if some point is no corner of the convex hull, label the corners $+1$ and the rest $-1$.
    Otherwise alternate the labels round the hull. A half-plane that cuts off two of the four negative points also cuts
    off a positive one between them, so four half-planes would be needed."""
    ring = corners(points)
    positive = ring[::2] if len(ring) == len(points) else ring
    return [1 if i in positive else -1 for i in range(len(points))]


@mistake(of=upper, hint="What if the points are not all corners of their convex hull?")
def assumes_a_ring(points):
    return [1 if i in corners(points)[::2] else -1 for i in range(len(points))]
