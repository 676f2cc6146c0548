from pacgrade import mistake

ROLES = "Which of epsilon and delta limits the error?"


def epsilon(accuracy):
    r"""$\epsilon$ limits the true error of the hypothesis: $1 - << accuracy / 100 >> = << epsilon >>$."""
    return 1 - accuracy / 100


def delta(confidence):
    r"""$\delta$ limits the chance of a training set on which learning fails: $1 - << confidence / 100 >> = << delta >>$."""
    return 1 - confidence / 100


@mistake(of=epsilon, hint=ROLES)
def gives_delta(confidence):
    return delta(confidence)


@mistake(of=epsilon, hint="Is epsilon the accuracy, or the error?", credit=0.25)
def gives_the_accuracy(accuracy):
    return accuracy / 100


@mistake(of=delta, hint=ROLES)
def gives_epsilon(epsilon):
    return epsilon


@mistake(of=delta, hint="Is delta the confidence, or the chance of failure?", credit=0.25)
def gives_the_confidence(confidence):
    return confidence / 100


def failure():
    """The promise says nothing about the worst << 100 - confidence >>% of training sets, so one bad run does not refute it."""
    return "allowed"


@mistake(of=failure, hint="What does the word 'probably' leave room for?")
def expects_certainty():
    return "broken"


def explain():
    """Probably: the training set is random, so with some small probability it is unrepresentative, and no learner can do
    well from it. Approximately: even a typical finite sample misses rare inputs, so hypotheses that differ only there
    cannot be told apart. More examples shrink both delta and epsilon, but in general no finite number makes them zero."""
    return {
        "Ties 'probably' and delta to the chance of an unrepresentative training set": 1,
        "Ties 'approximately' and epsilon to true error on inputs that a finite sample misses": 1,
        "Says that a finite sample cannot in general make either zero": 1,
    }
