"""The grammar of a formula: products without a sign, any kind of bracket, |x|, ln x, sums and matrices.

What has two readings is refused.
"""

from ..grammar import CLOSERS, Node, Parser
from ..tokens import ExpressionError, Token
from .series import IndexRange, series_of
from .trees import call, free_names, is_product, literal, operation
from .words import FUNCTIONS, Variables, unknown_name

_OPERATORS = ("function", "series", "series sign")
_OPERANDS = ("literal", "name", "constant", "identity", "mean", *_OPERATORS, *CLOSERS)
_LOGARITHMS = ("ln", "log", "log2", "log10")
_USUAL_BASES = (("literal", 2), ("literal", 10), ("name", "e"))


class FormulaParser(Parser):
    def __init__(self, text: str, tokens: list[Token], variables: Variables) -> None:
        super().__init__(text, tokens)
        self.variables = variables
        self.has_arrays = any(variables.values())
        self.inside_bars = False

    @property
    def last(self) -> Token:
        return self.tokens[self.index - 1]

    def ahead(self, count: int) -> list[str]:
        return [token.kind for token in self.tokens[self.index : self.index + count]]

    def surprise(self, wanted: str) -> ExpressionError:
        if self.next.kind == "x":
            return unknown_name(self.next.value, self.variables, self.next.start)
        if self.next.kind == "=":
            return ExpressionError("write one formula alone, without '='", self.next.start)
        return super().surprise(wanted)

    def unclear(self, what: str, token: Token | None = None) -> ExpressionError:
        return ExpressionError(f"add brackets to show {what}", (token or self.next).start)

    def starts_factor(self) -> bool:
        return self.next.kind in _OPERANDS or (self.next.kind == "|" and not self.inside_bars)

    def is_index(self, token: Token) -> bool:
        return token.kind == "name" and token.value not in (*self.variables, "e", "pi")

    def expression(self) -> Node:
        """Brackets show all that `choose` takes, as in (m + 1 choose 2). Without them it takes one factor a side."""
        start = self.index
        node = self.sum()
        if word := self.take("choose"):
            middle = self.index
            node = call("binom", word.start, node, self.sum())
            if not (self.depth or (self.is_one_factor(start, middle - 1) and self.is_one_factor(middle, self.index))):
                raise self.unclear("what 'choose' takes", word)
        elif word := self.take("over"):
            if self.text[word.start] != "\\":  # in words, "a + b over c" has two readings
                raise ExpressionError("write / to divide", word.start)
            node = operation(node, "/", self.sum(), word.start)
        return node

    def is_one_factor(self, start: int, end: int) -> bool:
        """Whether these tokens are a name, a number, or one pair of brackets with its contents."""
        depth = 0
        for token in self.tokens[start : end - 1]:
            depth += (token.kind in CLOSERS) - (token.kind in CLOSERS.values())
            if not depth:
                return False
        return True

    def is_bracketed(self, start: int) -> bool:
        """Whether the factor that starts at this token is a pair of brackets with no power."""
        end = next(end for end in range(start + 1, len(self.tokens)) if not self.is_one_factor(start, end + 1))
        return self.tokens[start].kind in CLOSERS and self.tokens[end].kind not in ("^", "!")

    def product(self) -> Node:
        factors = [self.signed()]
        operators: list[tuple[str, int]] = []
        start = self.index
        while (token := self.take("*", "@", "/", "//")) or self.starts_factor():
            if token is None:
                if operators and operators[-1][0] == "/" and not self.ends_denominator(start, factors[-1]):
                    raise self.unclear("where the denominator ends")
                if self.next.kind == self.last.kind == "literal":
                    raise self.surprise("an operator")
                self.refuse_lost_power(factors[-1])
                token = self.next._replace(kind="*")
            # Stubs print the dot of an inner product as *.
            operators.append(("@" if token.value == "*" else token.kind, token.start))
            start = self.index
            factors.append(self.signed())
            if token.kind == "//":
                if self.starts_factor():
                    raise self.unclear("where the denominator ends")
                quotient = Node("operations", (*operators[:-1], ("/", token.start)), tuple(factors), token.start)
                factors, operators = [call("floor", token.start, quotient)], []
        return Node("operations", tuple(operators), tuple(factors), operators[0][1]) if operators else factors[0]

    def refuse_lost_power(self, before: Node) -> None:
        """Pasting flattens a superscript, as in x_i2 and ||w||2, and e(-x) lacks its ^ too."""
        is_flattened = (before.kind == "entry" and self.ahead(2)[-1] != "^") or before[:2] == ("call", "norm")
        is_exponential = before[:2] == ("name", "e") and "e" not in self.variables and self.ahead(2) == ["(", "-"]
        if self.next.gap != " " and ((is_flattened and self.next.kind == "literal") or is_exponential):
            raise ExpressionError("write ^ for a power, or * to multiply", self.next.start)

    def ends_denominator(self, start: int, denominator: Node) -> bool:
        """N/2 ln(x) and a/(b c) d are always meant as fractions times a factor, while people disagree about 1/2x."""
        first, following = self.tokens[start], self.next
        if following.kind in ("series", "series sign") or self.ahead(2) == ["|", "|"]:
            return denominator.kind != "series"
        if self.is_one_factor(start, self.index) and first.kind in CLOSERS:
            return following.gap == " " or is_product(denominator)
        if following.gap != " " or (following.kind == first.kind == "function" and following.value == first.value):
            return False
        return following.kind == "function" or (first.kind == "function" and self.is_one_factor(start + 1, self.index))

    def signed(self) -> Node:
        if sign := self.take("+", "-"):
            return Node("sign", sign.kind, (self.nested(self.signed),), sign.start)
        node = self.atom()
        if bang := self.take("!"):
            node = call("factorial", bang.start, node)
        if self.has_arrays and (mark := self.take("'", "⊤") or self.raised("⊤")):
            node = call("transpose", mark.start, node)
        if caret := self.take("^"):
            return operation(node, "^", self.exponent(node), caret.start)
        return node

    def raised(self, kind: str) -> Token | None:
        """Takes a superscript that is one token of this kind, in any brackets, as in X^{T} and x^{(i)}."""
        for depth in range(3):
            kinds = self.ahead(2 * depth + 2)
            openers = kinds[1 : depth + 1]
            if kinds == ["^", *openers, kind, *map(CLOSERS.get, reversed(openers))]:
                token = self.tokens[self.index + depth + 1]
                if kind != "name" or self.is_index(token):
                    self.index += len(kinds)
                    return token
        return None

    def exponent(self, base: Node) -> Node:
        first = self.next
        is_inverse = self.ahead(2) == ["-", "literal"] and any(map(self.variables.get, free_names(base)))
        node = self.nested(self.signed)
        if (first.kind in CLOSERS and self.last.kind == "!") or self.last.kind in ("'", "⊤"):
            raise self.unclear("where the exponent ends", self.last)
        runs_on = self.next.kind == "name" and (first.kind == "-" or self.next.gap != " ")
        runs_on |= first.kind == "-" and self.next.kind in ("series", "series sign") and self.next.value == "sum"
        if runs_on and first.kind not in CLOSERS and not is_inverse:
            raise self.unclear("where the exponent ends")
        return node

    def enclosed(self, *closers: str, commas: bool = False) -> list[Node]:
        outside, self.inside_bars = self.inside_bars, closers[0] == "|"
        nodes = [self.nested(self.expression)]
        while commas and self.take(","):
            nodes.append(self.nested(self.expression))
        for closer in closers:
            self.expect(closer)
        self.inside_bars = outside
        return nodes

    def group(self) -> Node:
        """What brackets hold, or one name or number."""
        if opener := self.take(*CLOSERS):
            return self.enclosed(CLOSERS[opener.kind])[0]
        return super().atom()

    def atom(self) -> Node:
        token = self.next
        if self.take("|"):
            return self.bars(token)
        if self.take("series", "series sign"):
            return self.nested(lambda: self.series(token))
        if self.take("function"):
            is_series = token.value in ("min", "max") and (self.next.kind == "_" or self.is_of_data())
            return self.nested(lambda: self.series(token)) if is_series else self.function(token)
        if self.take("mean"):
            return series_of(
                "mean", IndexRange(), Node("name", token.value, (), token.start), self.variables, token.start
            )
        if self.take("constant", "identity"):
            if token.kind == "identity" and self.take("_"):
                self.group()
            return Node(token.kind, None, (), token.start)
        node = self.group()
        return self.indexed(node) if token.kind == "name" and self.variables.get(token.value) else node

    def bars(self, bar: Token) -> Node:
        if not (self.has_arrays and self.next.gap != " " and self.take("|")):
            return call("abs", bar.start, *self.enclosed("|"))
        inside = self.enclosed("|", "|")
        return call("norm", bar.start, *inside, self.group() if self.take("_") else literal(2))

    def indexed(self, array: Node) -> Node:
        """x_i, x_{i+1}, x[i], xi and x^{(i)}, and for a matrix X_ij, X_{i,j} and X[i, j]."""
        for power in (["^", "literal"], *(["^", opener, "literal", closer] for opener, closer in CLOSERS.items())):
            if self.ahead(len(power) + 1) == [*power, "_"]:  # x^2_i
                caret, exponent = self.expect("^"), self.group()
                return operation(self.indexed(array), "^", exponent, caret.start)
        is_matrix = len(self.variables[array.value]) == 2
        is_called = self.ahead(3) == ["(", "name", ")"] and self.is_index(self.tokens[self.index + 1])
        if self.take("_") or ((self.next.kind == "[" or is_called) and self.next.gap != " "):
            self.refuse_order_statistic()
            opener = self.take(*CLOSERS)
            is_pair = is_matrix and self.ahead(2) == ["name", "name"] and self.is_index(self.tokens[self.index + 1])
            if is_pair and self.tokens[self.index + 1].gap != " ":
                indices = [self.group(), self.group()]
                if opener:
                    self.expect(CLOSERS[opener.kind])
            else:
                indices = self.enclosed(CLOSERS[opener.kind], commas=True) if opener else [self.group()]
        elif self.next.gap is None and self.is_index(self.next):
            indices = [self.group()]
        elif index := self.raised("name"):
            indices = [Node("name", index.value, (), index.start)]
        else:
            return array
        return Node("entry", array.value, tuple(indices), array.position)

    def refuse_order_statistic(self) -> None:
        """x_(1) and x_(N) are the least and the greatest entry, and not the first and the last."""
        start = self.index + (self.next.kind == "{")
        opener, inside, closer = [*self.tokens[start : start + 3], self.next, self.next, self.next][:3]
        if (opener.kind, closer.kind) == ("(", ")") and (inside.kind == "literal" or inside.value in self.variables):
            raise ExpressionError("write min(x) or max(x) for the least or greatest entry, or x_1", opener.start)

    def function(self, token: Token) -> Node:
        name, at = token.value, token.start
        base = [self.group()] if name == "log" and self.take("_") else []
        power = self.group() if name in (*_LOGARITHMS, "gamma") and self.take("^") else None
        if power and power.kind not in ("literal", "name"):
            raise ExpressionError(f"write the power after the argument of {name}", power.position)
        opener, inside = self.next, self.ahead(2)[-1]
        arguments = self.arguments(token)
        if name == "sqrt" and opener.kind == "[" and self.starts_factor() and len(arguments) == 1:
            if self.text[at] == "\\" or self.next.kind == "{":
                radicand = self.group() if self.next.kind in CLOSERS else self.arguments(token)[0]
                return operation(radicand, "^", operation(literal(1), "/", arguments[0], at), at)
            if arguments[0].value in (3, 4) and self.next.gap != " " and self.text[at] != "S":  # not Wolfram's Sqrt[3]
                raise ExpressionError("write a root as in x^(1/3), or else * to multiply", self.next.start)
        if name == "log" and len(arguments) == 2:
            if opener.kind == "[" and self.text[at] == "L":  # Wolfram's Log[2, x]
                arguments.reverse()
            elif arguments[0][:2] in _USUAL_BASES and free_names(arguments[1]) - {"e", "pi"}:
                raise ExpressionError("write the base as in log_2(x), since programs differ on its place", at)
        if name in _LOGARITHMS and self.next.kind == "^":
            self.refuse_unclear_power(arguments[0], opener.kind == "{" and inside != "(")
        arguments += base
        fewest, most = FUNCTIONS[name]
        if not fewest <= len(arguments) <= most:
            wanted = f"{fewest}" if fewest == most else f"{fewest} or {most if most == fewest + 1 else 'more'}"
            raise ExpressionError(f"{name} takes {wanted} argument{'s' * (most > 1)}", at)
        node = _applied(name, arguments, at)
        if power and self.next.kind == "^":
            raise self.unclear("which power comes first")
        return operation(node, "^", power, at) if power else node

    def refuse_unclear_power(self, argument: Node, in_braces: bool) -> None:
        """ln(1 - p)^n is often meant as n ln(1 - p), and braces do not show in \\ln{x}^2."""
        is_sum = argument.kind == "operations" and argument.value[0][0] in "+-"
        power = next(token for token in self.tokens[self.index + 1 :] if token.kind not in (*CLOSERS, "-"))
        if in_braces or (is_sum and power.kind == "name"):
            raise self.unclear("whether the power is of the logarithm or of its argument")

    def arguments(self, function: Token) -> list[Node]:
        if opener := self.take(*CLOSERS):
            return self.enclosed(CLOSERS[opener.kind], commas=True)
        first = self.next
        if first.kind in (*_OPERANDS, "|"):
            argument = self.nested(self.signed)
            is_closed = first.kind == self.last.kind == "|"
            next_is_apart = self.next.kind in _OPERATORS and self.next.gap == " "
            if is_closed or next_is_apart or not (self.starts_factor() or self.next.kind in ("*", "@", "/", "//")):
                return [argument]
        raise ExpressionError(f"put the argument of {function.value} in brackets", function.start)

    def is_of_data(self) -> bool:
        """Whether min or max has one argument, as in max(x_i)."""
        return self.has_arrays and not self.opens_list()

    def opens_list(self) -> bool:
        depth = 0
        for token in self.tokens[self.index :]:
            depth += (token.kind in CLOSERS) - (token.kind in CLOSERS.values())
            if depth <= 0 or (depth == 1 and token.kind == ","):
                break
        return depth > 0

    def limits(self) -> IndexRange:
        """i, or i = 1, i = 1..N, i, 1, N or 1 ≤ i ≤ N. With one limit in i, N or i ≤ N or i ∈ [N], it is the last."""
        first = self.group() if self.ahead(2) == ["literal", "≤"] else None
        if first:
            self.expect("≤")
        index = self.expect("name").value
        if sign := self.take("≤"):
            if not (first or self.has_arrays):
                raise ExpressionError(f"give both limits, as in 0 ≤ {index} ≤ n", sign.start)
            return IndexRange(index, first, self.nested(self.sum))
        if first or not (sign := self.take("=", "≥", ",", "∈")):
            return IndexRange(index, first)
        opener = self.take("[", "{") if sign.kind == "∈" else None
        first, last = self.nested(self.sum), None
        is_range = ".." in self.ahead(2)
        if self.ahead(2) == [",", ".."]:
            self.index += 2
        if self.take("..", ","):
            last = self.nested(self.sum)
        if opener:
            self.expect(CLOSERS[opener.kind])
            if opener.kind == "{" and not is_range:
                raise ExpressionError(f"write the limits as in {index} = 1..n", opener.start)
        return IndexRange(index, first, last) if last or sign.kind in "=≥" else IndexRange(index, None, first)

    def bracketed_limits(self) -> IndexRange:
        opener = self.take(*CLOSERS)
        limits = self.limits()
        if opener:
            self.expect(CLOSERS[opener.kind])
        return limits

    def leading_limits(self) -> IndexRange:
        limits = IndexRange()
        if self.take("_"):
            if self.ahead(2) == ["literal", "^"]:
                limits = IndexRange(first=self.group())
            elif self.next.kind in CLOSERS:
                limits = self.bracketed_limits()
            else:
                limits = IndexRange(self.expect("name").value, self.group() if self.take("=") else None)
        elif self.ahead(3) == ["(", "name", "="]:
            limits = self.bracketed_limits()
        if limits.last is None and self.take("^"):
            is_bare = self.next.kind not in CLOSERS
            limits = limits._replace(last=self.group())
            if is_bare and self.next.kind in ("+", "-") and self.next.gap != " ":
                raise self.unclear("where the upper limit ends")
        return limits

    def series(self, token: Token) -> Node:
        before = [earlier.kind for earlier in self.tokens[max(self.index - 3, 0) : self.index - 1]]
        is_tight = before[-1:] in (["/"], ["^"], ["function"]) or before == ["^", "-"]
        limits = self.leading_limits()
        is_word = token.kind != "series sign" and limits == IndexRange()
        is_call = self.next.kind == "(" and (self.next.gap != " " or token.value not in ("sum", "prod"))
        if is_word and (is_call or (self.next.kind == "[" and self.opens_list())):
            return self.called_series(token)
        start = self.index
        term = self.product()
        factors = list(term.children) if is_product(term) and not self.is_one_factor(start, self.index) else [term]
        # As in sum x_i y_i / sum x_i^2, where the first sum ends at the second.
        apart = len(factors) > 1 and factors[-1].kind == "series" and self.indices(factors[-1], limits) == set()
        if apart:
            (sign, at), second = term.value[-1], factors.pop()
            term = term._replace(value=term.value[:-1], children=tuple(factors)) if factors[1:] else factors[0]
        node = series_of(token.value, limits, term, self.variables, token.start)
        term = node.children[2]  # with its index, where that was left unsaid
        factors = list(term.children) if factors[1:] else [term]
        trails = len(factors) > 1 and not self.indices(factors[-1], limits) and bool(self.indices(term, limits))
        # As in prod_i (x_i + 1) * b, where the brackets look as if they held the whole term.
        # A fraction with a product on top looks as whole, as in prod_i (p^x_i q)/x_i! * b.
        whole = 2 if factors[1:] and term.value[0][0] == "/" and is_product(factors[0]) else 1
        is_grouped = self.is_bracketed(start) and not any(self.indices(each, limits) for each in factors[whole:])
        is_grouped &= len(factors) > whole
        if (is_tight and (apart or trails)) or (token.value in ("prod", "min", "max") and trails and is_grouped):
            raise self.unclear(f"where the {token.value} ends", token)
        return operation(node, sign, second, at) if apart else node

    def indices(self, node: Node, limits: IndexRange) -> set[str]:
        """The names in `node` that a series with these limits could run over."""
        names = free_names(node)
        return names & {limits.name} if limits.name else names - {*self.variables, "e", "pi"}

    def called_series(self, token: Token) -> Node:
        """sum(x), sum(x_i), sum(x_i, i = 1..N) and Sum[x_i, {i, 1, N}], whose brackets hold the whole term."""
        closer = CLOSERS[self.expect(self.next.kind).kind]
        outside, self.inside_bars = self.inside_bars, False
        term = self.nested(self.expression)
        limits = self.bracketed_limits() if self.take(",") else IndexRange()
        self.expect(closer)
        self.inside_bars = outside
        if self.next.kind == "^" and token.value == "sum" and limits == IndexRange() and term.kind != "name":
            raise self.unclear("whether the power is of each term or of the sum")
        return series_of(token.value, limits, term, self.variables, token.start)


def _applied(function: str, arguments: list[Node], at: int) -> Node:
    """A call, with each thing that has several names under one of them."""
    first, last = arguments[0], arguments[-1]
    if function == "order":
        return first
    if function == "eye":
        return Node("identity", None, (), at)
    if sign := {"pow": "^", "dot": "@", "fraction": "/"}.get(function):
        return operation(first, sign, last, at)
    if function == "solve":
        return operation(_applied("inverse", [first], at), "@", last, at)
    if function in ("cbrt", "inverse"):
        power = (
            operation(literal(1), "/", literal(3), at) if function == "cbrt" else Node("sign", "-", (literal(1),), at)
        )
        return operation(first, "^", power, at)
    if function == "log" and (len(arguments) == 1 or last[:2] in (("literal", 2), ("literal", 10))):
        return call(f"log{last.value}" if arguments[1:] else "ln", at, first)
    return call(function, at, *arguments, *[literal(2)] * (function == "norm" and len(arguments) == 1))
