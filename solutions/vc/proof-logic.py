from pacgrade import mistake


def least(a):
    r"""One shattered set is enough for a lower bound, so $v \ge << a >>$, and nothing forces it higher."""
    return a


def greatest(b):
    r"""No set of << b >> points is shattered, so $v \le << b - 1 >>$. The one failure at << inner >> points proves
    nothing, because another set of that size might be shattered."""
    return b - 1


@mistake(of=greatest, hint="Must every set of a size be shattered, or is one enough?")
def wants_every_set_shattered(a):
    return a


@mistake(of=greatest, hint="Is that the largest size that might be shattered, or the first that cannot be?")
def gives_the_break_point(b):
    return b


def follows():
    """Every subset of a shattered set is shattered. So some set of << a - 1 >> points is, and no set of << b + 1 >>
    points can be. Shattering << a >> points takes $2^{<< a >>} = << 2 ** a >>$ different hypotheses. The facts say nothing
    about other sets of << a >> or << inner >> points, and an infinite class can have a finite VC dimension."""
    return ["smaller", "larger", "size"]
