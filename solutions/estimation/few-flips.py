from pacgrade import mistake


def mle(N1, N):
    r"""The likelihood $\phi^{<< N1 >>}(1-\phi)^{<< N - N1 >>}$ peaks at the share of heads, $\frac{<< N1 >>}{<< N >>}$."""
    return N1 / N


@mistake(of=mle, hint="Which side of the coin has the probability that you are estimating?")
def estimates_tails(N1, N):
    return 1 - N1 / N


def same(N1, N, fewest):
    r"""Only the proportion matters, so repeat your flips << sum(same) // N >> times: << same[0] >> heads and << same[1] >> tails.
    The longer run has the same estimate, with a narrower likelihood around it."""
    repeats = (fewest + N - 1) // N
    return [repeats * N1, repeats * (N - N1)]


def check_same(answer, N1, N, fewest):
    heads, tails = answer
    if heads < 0 or tails < 0:
        return False, "A count cannot be negative."
    if not fewest <= heads + tails <= fewest + 2 * N:
        return False, f"That makes {heads + tails} flips, which is outside the range."
    if heads * N != N1 * (heads + tails):
        return False, "Those counts give a different MLE from your flips."
    return True


def possible():
    r"""The MLE is a whole number of heads, from 0 to << M >>, divided by << M >>. That allows $0$, $1$ and $<< k >>/<< M >>$, and none of the others."""
    return ["zero", "one", "share"]


@mistake(of=possible, hint="What is the MLE if every flip comes out the same?", credit=0.5)
def excludes_the_ends():
    return ["share"]
