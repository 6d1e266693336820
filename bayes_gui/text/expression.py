"""Arithmetic as people type it. It travels in shared files, so it is checked against a whitelist
and worked out here, and never executed."""

import ast
import operator
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import isnan
from typing import Any

import numpy as np

from bayes_gui.text.errors import InputError
from bayes_gui.text.language import _
from bayes_gui.text.numbers import parse_number, plain

MOST_CHARACTERS, MOST_LEVELS = 2000, 150
Expression = Callable[[Sequence[Any]], Any]
"""Takes an array, or a number, for each variable."""


def _lgamma(x: Any) -> Any:
    from scipy.special import gammaln

    return gammaln(x)


def _power(base: Any, exponent: Any) -> Any:
    """numpy is quick only at squares, and sixty times slower at other powers."""
    if np.ndim(exponent) == 0 and exponent in (3, 4, 6, 8):
        square = base * base
        return square * base if exponent == 3 else _power(square, exponent / 2)
    return base**exponent


FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    **{"exp": np.exp, "log": np.log, "ln": np.log, "log1p": np.log1p, "sqrt": np.sqrt},
    **{"abs": np.abs, "sin": np.sin, "cos": np.cos, "tan": np.tan, "tanh": np.tanh},
    "lgamma": _lgamma,
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(rf"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|({NAME}|[^-+*/^(). ])")


@lru_cache(maxsize=32)
def parse_expression(text: str, variables: tuple[str, ...] = ()) -> Expression:
    if len(text) > MOST_CHARACTERS:
        raise InputError(_("A formula can have {most:,} characters.").format(most=MOST_CHARACTERS))
    source = " ".join(re.sub("[×·]", "*", plain(text)).replace("π", "pi").split())
    for word in _TOKEN.findall(source):
        if word and word not in (*variables, "pi", *FUNCTIONS):
            raise InputError(
                _("“{text}” has no meaning here. Use {names} and + - * / ^.").format(
                    text=word[:40], names=", ".join([*variables, "pi", *FUNCTIONS])
                )
            )
    # Python would take a variable called lambda for its own word.
    safe = {name: f"v{place}" for place, name in enumerate(variables)}
    source = _TOKEN.sub(lambda token: safe.get(token[0], token[0]), source).replace("^", "**")
    try:
        return _build(ast.parse(source, mode="eval").body, tuple(safe.values()), 0)
    except (SyntaxError, RecursionError, MemoryError, OverflowError):
        raise InputError(
            _("The formula cannot be read. Check its brackets, and write 2*x for 2x.")
        ) from None


def calculate(text: str) -> float:
    """A number, or arithmetic on numbers such as 1/3 and sqrt(2)."""
    try:
        return parse_number(text)
    except InputError as not_a_number:
        try:
            with np.errstate(all="ignore"):
                number = float(parse_expression(text.replace(",", "."))(()))
        except InputError:
            raise not_a_number from None
        if isnan(number):
            raise
        return number


def split_arguments(text: str) -> list[str]:
    """At commas outside brackets, or at semicolons if commas are decimal marks."""
    separator, parts, depth = ";" if ";" in text else ",", [""], 0
    for letter in text:
        depth += (letter in "([") - (letter in ")]")
        if letter == separator and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts] if text.strip() else []


def _build(node: ast.expr, variables: tuple[str, ...], level: int) -> Expression:
    if level > MOST_LEVELS:
        raise InputError(_("A formula can be {most} levels deep.").format(most=MOST_LEVELS))

    def applied(function: Callable[..., Any], *operands: ast.expr) -> Expression:
        first, *others = (_build(operand, variables, level + 1) for operand in operands)
        if not others:
            return lambda values: function(first(values))
        return lambda values: function(first(values), others[0](values))

    match node:
        case ast.Constant(value=int() | float() as value):
            number = np.float64(value)
            return lambda values: number
        case ast.Name(id="pi"):
            return lambda values: np.float64(np.pi)
        case ast.Name(id=name) if name in variables:
            return operator.itemgetter(variables.index(name))
        case ast.UnaryOp(op=sign, operand=operand):
            return applied(_OPERATORS[type(sign)], operand)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return applied(_OPERATORS[type(sign)], left, right)
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in FUNCTIONS:
            if exponent := _softplus(name, argument):
                return applied(lambda x: np.maximum(x, 0) + np.log1p(np.exp(-abs(x))), exponent)
            return applied(FUNCTIONS[name], argument)
    raise SyntaxError


def _softplus(name: str, argument: ast.expr) -> ast.expr | None:
    """The a of log(1 + exp(a)). Every logistic model has it, and as written it overflows."""
    if name in ("log", "ln") and isinstance(argument, ast.BinOp) and type(argument.op) is ast.Add:
        terms = [argument.left, argument.right]
        others = [term for term in terms if getattr(term, "value", None) != 1]
        name, argument = ("log1p", others[0]) if len(others) == 1 else (name, argument)
    match name, argument:
        case "log1p", ast.Call(func=ast.Name(id="exp"), args=[exponent], keywords=[]):
            return exponent
    return None
