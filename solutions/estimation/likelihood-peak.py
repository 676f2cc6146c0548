from pacgrade import mistake


def before(N1, N0):
    r"""$L(\phi) = \phi^{<< N1 >>}(1-\phi)^{<< N0 >>}$ peaks at the share of heads, where it is
    $\left(\frac{<< N1 >>}{<< N1 + N0 >>}\right)^{<< N1 >>}\left(\frac{<< N0 >>}{<< N1 + N0 >>}\right)^{<< N0 >>} \approx << before | sig | tex >>$."""
    return N1**N1 * N0**N0 / (N1 + N0) ** (N1 + N0)


@mistake(of=before, hint="Is that the height of the peak, or its position?")
def position_for_height(N1, N0):
    return N1 / (N1 + N0)


def after(N1, N0, M1, M0):
    r"""<% set heads, tails = N1 + M1, N0 + M0 %>
    The peak is now at $\frac{<< heads >>}{<< heads + tails >>}$, with the height
    $\left(\frac{<< heads >>}{<< heads + tails >>}\right)^{<< heads >>}\left(\frac{<< tails >>}{<< heads + tails >>}\right)^{<< tails >>} \approx << after | sig | tex >>$."""
    return before(N1 + M1, N0 + M0)


@mistake(of=after, hint="Is the peak still in the same place?", credit=0.5)
def keeps_the_old_estimate(N1, N0, M1, M0):
    phi = N1 / (N1 + N0)
    return phi ** (N1 + M1) * (1 - phi) ** (N0 + M0)


def trend():
    r"""With both sides seen, $L$ is zero at 0 and at 1. Everywhere in between, a new flip multiplies it by $\phi$ or $1-\phi$, which is below 1, so the peak falls.
    A longer sequence is simply less probable. While all flips agree the height stays at 1, and a likelihood built from densities can even rise."""
    return "falls"


@mistake(of=trend, hint="By what does a new flip multiply the likelihood?")
def confuses_height_with_confidence():
    return "rises"
