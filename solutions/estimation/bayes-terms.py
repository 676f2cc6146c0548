from pacgrade import mistake


def likelihood(unknown, seen):
    r"""The likelihood is the probability of the data given the parameter, $p(<< seen >> \mid << unknown >>)$, on whichever side of the equation it stands."""
    return f"{seen}_given_{unknown}"


@mistake(of=likelihood, hint="Which letter is the parameter, and which is the data?")
def reverses_the_likelihood(unknown, seen):
    return f"{unknown}_given_{seen}"


def prior(unknown):
    r"""The prior is what you believe about the parameter before seeing any data, $p(<< unknown >>)$."""
    return unknown


@mistake(of=prior, hint="What is a prior a belief about?")
def takes_the_evidence(seen):
    return seen


def posterior(unknown, seen):
    r"""The posterior is what you believe about the parameter once you have the data, $p(<< unknown >> \mid << seen >>)$."""
    return f"{unknown}_given_{seen}"


def worn(base, hit, alarm):
    r"""A rattle has the probability $<< base >> \cdot << hit >> + << 1 - base >> \cdot << alarm >> = << base * hit + (1 - base) * alarm >>$.
    The worn bearings' share of that is $\frac{<< base * hit >>}{<< base * hit + (1 - base) * alarm >>} \approx << worn | sig >>$."""
    return base * hit / (base * hit + (1 - base) * alarm)


@mistake(of=worn, hint="Do your probabilities of worn and not worn, given a rattle, sum to 1?", credit=0.25)
def does_not_normalise(base, hit):
    return base * hit


@mistake(of=worn, hint="Does it matter how common worn bearings are?")
def ignores_the_prior(hit, alarm):
    return hit / (hit + alarm)


@mistake(of=worn, hint="Which event is given, and which is uncertain?")
def reverses_the_condition(hit):
    return hit
