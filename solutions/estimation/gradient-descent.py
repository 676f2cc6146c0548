from pacgrade import mistake


def slope(mu, xs, noise, nu, spread):
    return (len(xs) * mu - sum(xs)) / noise + (mu - nu) / spread


def gradient(start, xs, noise, nu, spread):
    r"""Up to a constant, $J(\mu) = \sum_i \frac{(x_i - \mu)^2}{2\sigma^2} + \frac{(\mu - << nu >>)^2}{2\tau^2}$, so
    $J'(\mu) = \frac{<< len(xs) >>\mu - << sum(xs) >>}{<< noise >>} + \frac{\mu - << nu >>}{<< spread >>}$. At << start >> that is $<< gradient | tex >>$."""
    return slope(start, xs, noise, nu, spread)


@mistake(of=gradient, hint="Is J the logarithm, or its negative?", credit=0.5)
def drops_the_minus(start, xs, noise, nu, spread):
    return -slope(start, xs, noise, nu, spread)


@mistake(of=gradient, hint="Where does the prior enter your derivative?", credit=0.25)
def ignores_the_prior(start, xs, noise):
    return (len(xs) * start - sum(xs)) / noise


@mistake(of=gradient, hint="Were you given variances, or standard deviations?", credit=0.5)
def squares_the_variances(start, xs, noise, nu, spread):
    return slope(start, xs, noise**2, nu, spread**2)


def first(gradient, start, eta):
    r"""Step against the derivative: $\mu_1 = << start >> - << eta >> \cdot (<< gradient | tex >>) = << first | tex >>$."""
    return start - eta * gradient


@mistake(of=first, hint="Does your step make J smaller or larger?", credit=0.25)
def climbs(gradient, start, eta):
    return start + eta * gradient


def second(first, xs, noise, nu, spread, eta):
    r"""The derivative at $\mu_1$ is $<< slope(first, xs, noise, nu, spread) | tex >>$. Taking << eta >> times that from $\mu_1$ gives $\mu_2 \approx << second | sig >>$."""
    return first - eta * slope(first, xs, noise, nu, spread)


@mistake(of=second, hint="At which point did you take the derivative for this step?", credit=0.25)
def reuses_the_gradient(first, gradient, eta):
    return first - eta * gradient


def limit(xs, noise, spread):
    r"""$J$ is a parabola with $J'' = \frac{<< len(xs) >>}{<< noise >>} + \frac{1}{<< spread >>} = << len(xs) / noise + 1 / spread >>$. Each step multiplies the distance to its minimum by $1 - \eta J''$,
    which lies strictly between $-1$ and $1$ when $0 < \eta < 2/J'' \approx << limit | sig >>$."""
    return 2 / (len(xs) / noise + 1 / spread)


@mistake(of=limit, hint="Can the steps overshoot the minimum and still converge?", credit=0.5)
def forbids_overshooting(xs, noise, spread):
    return limit(xs, noise, spread) / 2
