from pacgrade import mistake
from pacgrade.theory import Real, exp, floor, ln


def realizable(eps, delta, M):
    r"""The condition is $\ln|\mathcal H| \le \epsilon M + \ln\delta$, so
    $|\mathcal H| \le << delta >>\,e^{<< eps * M >>} \approx << (delta * exp(eps * M)) | sig(10) >>$.
    This is an upper limit, so round down to << realizable >>."""
    return floor(delta * exp(eps * M))


@mistake(of=realizable, hint="Does your class size still meet the condition?", credit=0.5)
def rounds_up(eps, delta, M):
    return realizable(eps, delta, M) + 1


@mistake(of=realizable, hint="Have you found the size of the class, or its logarithm?")
def gives_the_logarithm(eps, delta, M):
    return floor(eps * M + ln(delta))


@mistake(of=realizable, hint="Which base does the logarithm have?", credit=0.25)
def base_two(eps, delta, M):
    return floor(delta * Real(2) ** (eps * M))


def agnostic(eps, delta, N):
    r"""Here $|\mathcal H| \le \frac{\delta}{2}e^{2M\epsilon^2} = << delta / 2 >>\,e^{<< 2 * N * eps**2 >>} \approx << (delta / 2 * exp(2 * N * eps**2)) | sig(10) >>$,
    so the largest size is << agnostic >>."""
    return floor(delta / 2 * exp(2 * N * eps**2))


@mistake(of=agnostic, hint="Does your class size still meet the condition?", credit=0.5)
def agnostic_rounded_up(eps, delta, N):
    return agnostic(eps, delta, N) + 1


@mistake(of=agnostic, hint="How many tails does the bound count?", credit=0.5)
def one_tail(eps, delta, N):
    return agnostic(eps, 2 * delta, N)
