from pacgrade import mistake


def missed(amounts, target, guess):
    return [amount for amount, label, prediction in zip(amounts, target, guess) if label != prediction]


def share(amounts, target, guess):
    return sum(missed(amounts, target, guess)) / sum(amounts)


def true_error(chances, target, guess):
    """$h$ is wrong on << missed("abcdef", target, guess) | join(" and ") >>. The true error is the probability of
    drawing one of them: $<< missed(chances, target, guess) | join(" + ") >> = << true_error >>$."""
    return share(chances, target, guess)


@mistake(of=true_error, hint="Are the six inputs equally likely?")
def ignores_the_probabilities(target, guess):
    return share([1] * len(target), target, guess)


@mistake(of=true_error, hint="Is that the error, or the accuracy?", credit=0.25)
def gives_the_accuracy(chances, target, guess):
    return 1 - true_error(chances, target, guess)


def training_error(training, target, guess):
    r"""Those inputs make up << sum(missed(training, target, guess)) >> of the << sum(training) >> training examples:
    about << training_error | sig >>."""
    return share(training, target, guess)


@mistake(of=training_error, hint="Does the training error use the probabilities?")
def gives_the_true_error(true_error):
    return true_error


def test_error(testing, target, guess):
    r"""They make up << sum(missed(testing, target, guess)) >> of the << sum(testing) >> test examples: about << test_error | sig >>."""
    return share(testing, target, guess)


@mistake(of=test_error, hint="Which examples does the test error count?")
def pools_both_sets(training, testing, target, guess):
    return share([a + b for a, b in zip(training, testing)], target, guess)


def estimate():
    """The test set is independent of $h$, so each test example is missed with probability equal to the true error. The
    training set chose $h$, which tends to make the training error too low. Either can still be off in a given sample."""
    return "test"


@mistake(of=estimate, hint="Would another test set give the same error?")
def test_error_is_exact():
    return "equal"
