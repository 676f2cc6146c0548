from pacgrade import mistake


def mle(xs):
    r"""If $\theta$ is below any wait, that wait is impossible and the likelihood is 0. From << max(xs) >> upwards it is $\theta^{-4}$, which falls. So the maximum is at $\hat\theta = << mle >>$."""
    return max(xs)


@mistake(of=mle, hint="Does matching the average wait make the data as probable as they can be?")
def twice_the_mean(xs):
    return 2 * sum(xs) / len(xs)


@mistake(of=mle, hint="What density does your estimate give to each of the waits?")
def gives_the_mean(xs):
    return sum(xs) / len(xs)


def ratio(mle, xs, wide):
    r"""Both values allow every wait, so the ratio is $(<< wide >>/<< mle >>)^4 \approx << ratio | sig >>$."""
    return (wide / mle) ** len(xs) if mle >= max(xs) else 0


@mistake(of=ratio, hint="How many factors does the likelihood have?", credit=0.25)
def one_observation(mle, wide):
    return wide / mle


def why():
    r"""Where the likelihood is positive, the log-likelihood is $-4\ln\theta$, and its derivative $-4/\theta$ is never zero.
    The maximum lies at the edge of that region, where the likelihood jumps from 0 to its largest value. A zero derivative only finds smooth peaks inside the region."""
    return {
        "Notes that the derivative is negative, never zero, wherever the likelihood is positive": 1,
        "Notes that the maximum is at the boundary that the longest wait sets": 1,
    }
