from pacgrade import mistake
from pacgrade.theory import Real, e, exp, least


def realizable_size(d, eps, rng):
    return least(lambda size: realizable(d, eps, size) <= 0.2, d) + rng.integer(0, int(15 / eps))


def agnostic_size(d, eps, rng):
    return least(lambda size: agnostic(d, eps, size) <= 0.2, d) + rng.integer(0, int(40 / eps**2))


def realizable(d, eps, M):
    r"""Set the bound equal to $\epsilon$ and raise 2 to both sides:
    $\delta = 2\left(\frac{2eM}{d}\right)^d 2^{-\epsilon M/2} = 2\left(\frac{2e \cdot << M >>}{<< d >>}\right)^{<< d >>} 2^{-<< eps * M / 2 >>} \approx << realizable | sig >>$."""
    return 2 * (2 * e * M / d) ** d * Real(2) ** (-eps * M / 2)


@mistake(of=realizable, hint="Is delta the confidence, or the chance of failure?", credit=0.5)
def gives_the_confidence(d, eps, M):
    return 1 - realizable(d, eps, M)


@mistake(of=realizable, hint="What is above delta inside the logarithm?", credit=0.5)
def drops_the_two(d, eps, M):
    return realizable(d, eps, M) / 2


def agnostic(d, eps, N):
    r"""Square, then exponentiate:
    $\delta = 4\left(\frac{2eM}{d}\right)^d e^{-M\epsilon^2/8} = 4\left(\frac{2e \cdot << N >>}{<< d >>}\right)^{<< d >>} e^{-<< N * eps**2 / 8 >>} \approx << agnostic | sig >>$.
    The exponential beats the polynomial, which is why a finite VC dimension is enough."""
    return 4 * (2 * e * N / d) ** d * exp(-N * eps**2 / 8)


@mistake(of=agnostic, hint="What is above delta inside the logarithm?", credit=0.5)
def drops_the_four(d, eps, N):
    return agnostic(d, eps, N) / 4
