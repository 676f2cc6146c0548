from pacgrade import mistake


def location(ordered):
    r"""The negative log-likelihood is $6\ln 2b + \frac1b \sum_i |x_i - \mu|$, so for any $b$ the best $\mu$ minimises the sum of distances.
    Moving $\mu$ towards the side with more readings lowers that sum, and it is constant where three lie on each side. Every $\mu$ from << ordered[2] >> to << ordered[3] >> is an MLE."""
    return (ordered[2] + ordered[3]) / 2


def check_location(answer, ordered):
    if ordered[2] <= answer <= ordered[3]:
        return True
    if abs(answer - sum(ordered) / len(ordered)) < 0.01:
        return False, "Does this likelihood penalise squared errors, or absolute ones?"
    return False, "Another value of mu makes the readings more likely."


def scale(ordered):
    r"""At any best $\mu$ the distances add up to $D = << sum(ordered[3:]) - sum(ordered[:3]) >>$. The derivative of $6\ln 2b + D/b$ is $6/b - D/b^2$, which is zero at $\hat b = D/6 \approx << scale | sig >>$."""
    return (sum(ordered[3:]) - sum(ordered[:3])) / len(ordered)


@mistake(of=scale, hint="From which point did you measure the distances?", credit=0.25)
def distances_from_the_mean(xs):
    mean = sum(xs) / len(xs)
    return sum(abs(x - mean) for x in xs) / len(xs)


@mistake(of=scale, hint="Is the scale a total distance, or a typical one?", credit=0.25)
def does_not_average(ordered):
    return len(ordered) * scale(ordered)
