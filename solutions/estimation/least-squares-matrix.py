from pacgrade import mistake


def objective():
    r"""The errors make up the vector $Xw - y$, and the sum of their squares is its squared length, $\|Xw - y\|^2$."""
    return "||X w - y||^2"


@mistake(of=objective, hint="Is the length of a vector the sum of its squares?", credit=0.5)
def does_not_square():
    return "||X w - y||"


@mistake(of=objective, hint="Is J the sum of the squared errors, or their mean?", credit=0.5)
def takes_the_mean():
    return "||X w - y||^2 / N"


def gradient():
    r"""Expanding gives $J = w^\top X^\top X w - 2 w^\top X^\top y + y^\top y$, whose gradient is $2X^\top(Xw - y)$."""
    return "2 X^T (X w - y)"


@mistake(of=gradient, hint="What is the derivative of a square?", credit=0.5)
def drops_the_two():
    return "X^T (X w - y)"


def estimator():
    r"""A zero gradient means $X^\top X w = X^\top y$. Independent columns make $X^\top X$ invertible, so $\hat w = (X^\top X)^{-1} X^\top y$."""
    return "(X^T X)^-1 X^T y"


@mistake(of=estimator, hint="How do you move a matrix to the other side of an equation?")
def does_not_invert():
    return "X^T X X^T y"


def value(estimator, inputs, targets):
    r"""Here $X^\top X = << [[4, sum(inputs)], [sum(inputs), calc("sum(x^2 for x in inputs)")]] | tex >>$ and $X^\top y = << [sum(targets), calc("sum(x * y for x, y in zip(inputs, targets))")] | tex >>$, so $\hat w$ is about << value | sig >>."""
    return estimator(X=[[1, x] for x in inputs], y=targets)
