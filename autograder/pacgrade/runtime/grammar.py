"""The parser of arithmetic, and of authors' expressions. It builds a tree and evaluates nothing."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .tokens import ExpressionError, Token, author_tokens

__all__ = ["CLOSERS", "ExpressionError", "Node", "Parser", "parse"]

MAX_EXPRESSION_LENGTH = 4000
MAX_DEPTH = 30

CLOSERS = {"(": ")", "[": "]", "{": "}"}
_RELATIONS = ("<", "<=", ">", ">=", "==", "!=", "in")


class Node(NamedTuple):
    kind: str
    value: Any
    children: tuple["Node", ...]
    position: int

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


def parse(text: str) -> Node:
    """The tree of an author's expression."""
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise ExpressionError(f"it is longer than {MAX_EXPRESSION_LENGTH} characters")
    return _ExpressionParser(text, author_tokens(text)).whole()


class Parser:
    """What expressions and formulas share. A run of operators makes one flat node, so only nesting adds depth."""

    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text = text
        self.tokens = [*tokens, Token("end", None, len(text), len(text))]
        self.index = 0
        self.depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def take(self, *kinds: str) -> Token | None:
        token = self.next
        if token.kind not in kinds:
            return None
        self.index += 1
        return token

    def expect(self, kind: str) -> Token:
        token = self.take(kind)
        if token is None:
            raise self.surprise("a name" if kind == "name" else f"'{kind}'")
        return token

    def surprise(self, wanted: str) -> ExpressionError:
        token = self.next
        found = "the end" if token.kind == "end" else f"'{self.text[token.start : token.end]}'"
        return ExpressionError(f"expected {wanted} but found {found}", token.start)

    def nested(self, rule: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ExpressionError(f"it is nested more than {MAX_DEPTH} deep", self.next.start)
        node = rule()
        self.depth -= 1
        return node

    def whole(self) -> Node:
        node = self.expression()
        if self.next.kind != "end":
            raise self.surprise("an operator")
        return node

    def run(self, kind: str, operator: Callable[[], Token | None], operand: Callable[[], Node]) -> Node:
        operands, operators = [operand()], []
        while token := operator():
            operators.append((token.kind, token.start))
            operands.append(operand())
        return Node(kind, tuple(operators), tuple(operands), operators[0][1]) if operators else operands[0]

    def expression(self) -> Node:
        return self.sum()

    def sum(self) -> Node:
        return self.run("operations", lambda: self.take("+", "-"), self.product)

    def product(self) -> Node:
        return self.run("operations", lambda: self.take("*", "/", "//", "%"), self.signed)

    def signed(self) -> Node:
        if sign := self.take("+", "-"):
            return Node("sign", sign.kind, (self.nested(self.signed),), sign.start)
        node = self.atom()
        if bang := self.take("!"):
            node = Node("call", "factorial", (node,), bang.start)
        if caret := self.take("^"):
            return Node("operations", (("^", caret.start),), (node, self.nested(self.signed)), caret.start)
        return node

    def atom(self) -> Node:
        if token := self.take("literal", "name"):
            return Node(token.kind, token.value, (), token.start)
        raise self.surprise("a number, a name or '('")


class _ExpressionParser(Parser):
    """Adds logic, lists, indexing and comprehensions, with Python's precedence."""

    def expression(self) -> Node:
        node = self.either()
        if keyword := self.take("if"):
            condition = self.either()
            self.expect("else")
            return Node("conditional", None, (condition, node, self.nested(self.expression)), keyword.start)
        return node

    def either(self) -> Node:
        return self.run("or", lambda: self.take("or"), self.both)

    def both(self) -> Node:
        return self.run("and", lambda: self.take("and"), self.negation)

    def negation(self) -> Node:
        if keyword := self.take("not"):
            return Node("not", None, (self.nested(self.negation),), keyword.start)
        return self.run("comparison", self.relation, self.sum)

    def relation(self) -> Token | None:
        if keyword := self.take("not"):
            self.expect("in")
            return keyword._replace(kind="not in")
        return self.take(*_RELATIONS)

    def atom(self) -> Node:
        if function := self.take("function"):
            self.expect("(")
            node = Node("call", function.value, tuple(self.items(")")), function.start)
        elif opener := self.take("(", "["):
            items = self.items(CLOSERS[opener.kind])
            is_group = opener.kind == "(" and len(items) == 1 and self.tokens[self.index - 2].kind != ","
            if is_group or (items and items[0].kind == "comprehension" and items[0].position == opener.start):
                node = items[0]
            else:
                node = Node("list", None, tuple(items), opener.start)
        else:
            node = super().atom()
        return self.subscripts(node)

    def items(self, closer: str) -> list[Node]:
        position = self.tokens[self.index - 1].start
        items: list[Node] = []
        while not self.take(closer):
            items.append(self.nested(self.expression))
            if len(items) == 1 and self.next.kind == "for":
                items = [Node("comprehension", None, (self.clauses(items[0]),), position)]
            elif self.take(","):
                continue
            self.expect(closer)
            break
        return items

    def clauses(self, element: Node) -> Node:
        keyword = self.take("for", "if")
        if keyword is None:
            return Node("element", None, (element,), element.position)
        targets = self.targets() if keyword.kind == "for" else None
        source = self.nested(self.either)
        return Node(keyword.kind, targets, (source, self.nested(lambda: self.clauses(element))), keyword.start)

    def targets(self) -> tuple[str, ...]:
        bracket = self.take("(")
        names = [self.expect("name").value]
        while self.take(","):
            names.append(self.expect("name").value)
        if bracket:
            self.expect(")")
        self.expect("in")
        return tuple(names)

    def subscripts(self, node: Node) -> Node:
        token = self.take("[", ".")
        if token is None:
            return node
        if token.kind == ".":
            keys = [Node("literal", self.expect("name").value, (), token.start)]
        else:
            keys = [self.bound() if self.next.kind == ":" else self.nested(self.expression)]
            while len(keys) < 3 and self.take(":"):
                keys.append(self.bound())
            self.expect("]")
        return self.nested(lambda: self.subscripts(Node("subscript", None, (node, *keys), token.start)))

    def bound(self) -> Node:
        if self.next.kind in (":", "]"):
            return Node("literal", None, (), self.next.start)
        return self.nested(self.expression)
