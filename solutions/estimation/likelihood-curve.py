from pacgrade import mistake


def heads(N1):
    r"""The likelihood peaks at the share of heads. The peak is near << (N1 / N) | sig(2) >>, and the only such share of << N >> flips is $\frac{<< N1 >>}{<< N >>}$."""
    return N1


@mistake(of=heads, hint="Is phi the probability of heads or of tails?")
def counts_tails(N1, N):
    return N - N1


def height(heads, N, rival):
    r"""Divide the likelihood at << rival >> by the likelihood at the peak:
    $\frac{<< rival >>^{<< heads >>} \cdot << 1 - rival >>^{<< N - heads >>}}{(<< heads >>/<< N >>)^{<< heads >>} (<< N - heads >>/<< N >>)^{<< N - heads >>}} \approx << height | sig | tex >>$."""
    return (rival * N / heads) ** heads * ((1 - rival) * N / (N - heads)) ** (N - heads)


@mistake(of=height, hint="How was the curve scaled?", credit=0.5)
def does_not_scale(heads, N, rival):
    return rival**heads * (1 - rival) ** (N - heads)


def map(heads, N, a, b):
    r"""Likelihood times prior is proportional to $\phi^{<< heads + a - 1 >>}(1-\phi)^{<< N - heads + b - 1 >>}$, which peaks at $\frac{<< heads + a - 1 >>}{<< N + a + b - 2 >>} \approx << map | sig >>$."""
    return (heads + a - 1) / (N + a + b - 2)


@mistake(of=map, hint="Are the numbers that you were given Beta parameters, or the exponents themselves?", credit=0.5)
def subtracts_one_again(heads, N, a, b):
    return map(heads, N, a - 1, b - 1)
