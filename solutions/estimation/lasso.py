from pacgrade import mistake


def dot(us, vs):
    return sum(u * v for u, v in zip(us, vs))


def penalty(sigma, b):
    r"""Up to a constant, the negative log-posterior is $\frac{1}{2\sigma^2}\sum_i (y_i - w x_i)^2 + \frac{|w|}{b}$. Multiplying by $2\sigma^2$ gives
    $\lambda = \frac{2\sigma^2}{b} = \frac{<< 2 * sigma ** 2 >>}{<< b >>} \approx << penalty | sig >>$."""
    return 2 * sigma**2 / b


@mistake(of=penalty, hint="Do both exponents have a 2 in their denominator?", credit=0.5)
def drops_the_two(sigma, b):
    return sigma**2 / b


@mistake(of=penalty, hint="What is in the denominator of a Gaussian's exponent?", credit=0.5)
def standard_deviation_for_variance(sigma, b):
    return 2 * sigma / b


def weight(penalty, xs, ys):
    r"""Here $\sum_i x_i y_i = << dot(xs, ys) >>$ and $\sum_i x_i^2 = << dot(xs, xs) >>$. For $w << ">" if dot(xs, ys) > 0 else "<" >> 0$ the derivative is $2w\sum_i x_i^2 - 2\sum_i x_i y_i << "+" if dot(xs, ys) > 0 else "-" >> \lambda$,
    which is zero at $\hat w = \frac{<< dot(xs, ys) >> << "-" if dot(xs, ys) > 0 else "+" >> \lambda/2}{<< dot(xs, xs) >>} \approx << weight | sig >>$. That lies on the assumed side of 0, and the objective is convex, so it is the minimum."""
    shrunk = max(abs(dot(xs, ys)) - penalty / 2, 0) / dot(xs, xs)
    return shrunk if dot(xs, ys) > 0 else -shrunk


@mistake(of=weight, hint="Did you keep the factor that differentiating a square gives?", credit=0.5)
def shrinks_twice_as_far(penalty, xs, ys):
    return weight(2 * penalty, xs, ys)


@mistake(of=weight, hint="Should the penalty move the weight towards 0, or away from it?", credit=0.25)
def pushes_away_from_zero(penalty, xs, ys):
    return weight(-penalty, xs, ys)


@mistake(of=weight, hint="Is the penalty on the weight's square, or on its absolute value?")
def solves_ridge(penalty, xs, ys):
    return dot(xs, ys) / (dot(xs, xs) + penalty)


def cutoff(penalty, b, xs, ys):
    r"""The objective has a corner at 0, which is its minimum when $\lambda \ge 2\left|\sum_i x_i y_i\right| = << 2 * (dot(xs, ys) | abs) >>$.
    Since $\lambda = 2\sigma^2/b$, that holds for $b \le \frac{<< sigma ** 2 >>}{<< dot(xs, ys) | abs >>} \approx << cutoff | sig >>$. A Gaussian prior has no corner, so it would shrink this weight without ever making it 0."""
    return penalty * b / (2 * abs(dot(xs, ys)))
