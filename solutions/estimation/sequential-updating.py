from pacgrade import mistake


def after(belief, bias, flips):
    bent = belief * bias ** flips.count("H") * (1 - bias) ** flips.count("T")
    return bent / (bent + (1 - belief) / 2 ** len(flips))


def first(fair, bent, bias):
    r"""Weigh each type's number of coins by its chance of heads:
    $\frac{<< bent >> \cdot << bias >>}{<< bent >> \cdot << bias >> + << fair >> \cdot 0.5} \approx << first | sig >>$."""
    return after(bent / (fair + bent), bias, "H")


@mistake(of=first, hint="Do your probabilities of bent and of fair sum to 1?", credit=0.25)
def does_not_normalise(fair, bent, bias):
    return bias * bent / (fair + bent)


@mistake(of=first, hint="Were bent and fair equally likely before the flip?")
def ignores_the_prior(bias):
    return 2 * bias / (2 * bias + 1)


def then(first, bias, rest):
    r"""The last posterior, $q \approx << first | sig >>$, is the prior for the new flips. Their likelihood is
    $L = << bias >>^{<< rest.count("H") >>} \cdot << 1 - bias >>^{<< rest.count("T") >>}$ for a bent coin and $0.5^{<< len(rest) >>}$ for a fair one, so the posterior is
    $\frac{qL}{qL + (1-q)\,0.5^{<< len(rest) >>}} \approx << then | sig >>$. Using all the flips at once gives the same."""
    return after(first, bias, rest)


@mistake(of=then, hint="What became of the first flip?", credit=0.5)
def forgets_the_first_flip(fair, bent, bias, rest):
    return after(bent / (fair + bent), bias, rest)


def streak(fair, bent, bias):
    r"""After $n$ heads, bent is ahead when $<< bent >> \cdot << bias >>^n > << fair >> \cdot 0.5^n$, that is when
    $n > \frac{\ln(<< fair >>/<< bent >>)}{\ln << 2 * bias >>} \approx << calc("ln(fair / bent) / ln(2 * bias)") | sig >>$. The least such $n$ is << streak >>."""
    heads, odds = 0, bent / fair
    while odds <= 1:
        heads, odds = heads + 1, odds * 2 * bias
    return heads


@mistake(of=streak, hint="After that many heads, which type is more probable?", credit=0.5)
def rounds_down(fair, bent, bias):
    return streak(fair, bent, bias) - 1


def update(counts, biases, flips):
    r"""Multiply each count by $\phi^{N_1}(1-\phi)^{N_0}$ and divide by the sum. Python's `0 ** 0` is 1, as needed here, so with no flips the result is the prior."""
    heads, tails = flips.count(1), flips.count(0)
    products = [count * phi**heads * (1 - phi) ** tails for count, phi in zip(counts, biases)]
    return [product / sum(products) for product in products]


@mistake(of=update, hint="Do the values that you return sum to 1?", credit=0.25)
def returns_the_products(counts, biases, flips):
    heads, tails = flips.count(1), flips.count(0)
    return [count / sum(counts) * phi**heads * (1 - phi) ** tails for count, phi in zip(counts, biases)]
