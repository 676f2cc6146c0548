from pacgrade import mistake
from pacgrade.theory import exp


def realizable(H, eps, M):
    r"""Multiply by $\epsilon$ and exponentiate:
    $\delta \ge |\mathcal H|e^{-\epsilon M} = << H >>\,e^{-<< eps * M >>} \approx << realizable | sig >>$."""
    return H * exp(-eps * M)


@mistake(of=realizable, hint="Is delta the confidence, or the chance of failure?", credit=0.5)
def gives_the_confidence(H, eps, M):
    return 1 - realizable(H, eps, M)


@mistake(of=realizable, hint="Does the guarantee cover one hypothesis, or all of them?")
def one_hypothesis(eps, M):
    return exp(-eps * M)


def agnostic(H, eps, N):
    r"""In the same way, $\delta \ge 2|\mathcal H|e^{-2M\epsilon^2} = 2 \cdot << H >>\,e^{-<< 2 * N * eps**2 >>} \approx << agnostic | sig >>$."""
    return 2 * H * exp(-2 * N * eps**2)


@mistake(of=agnostic, hint="How many tails does the bound count?", credit=0.5)
def one_tail(H, eps, N):
    return agnostic(H, eps, N) / 2


@mistake(of=agnostic, hint="Did you keep every factor in the exponent?", credit=0.25)
def drops_the_two_in_the_exponent(H, eps, N):
    return agnostic(H, eps, N / 2)
