"""Symbols, numbers, equations and arithmetic as rich text."""

import ast
import math
import re
from collections.abc import Callable

from lstmgui.i18n import tr
from lstmgui.nn.expressions import called, summed_axis
from lstmgui.nn.network import Block, Network, Ref
from lstmgui.stepping.arithmetic import Apply, Number, Sum, Term
from lstmgui.stepping.program import Operation
from lstmgui.stepping.trace import Trace

DIGITS = 4
_SIGNS = {ast.Add: "+", ast.Sub: "−", ast.Mult: "⊙", ast.MatMult: "·", ast.Div: "/"}
_SCALARS = {"lr", "scale", "count", "limit", "norm", "k", "E", "H"}
_NAMES = {"sigmoid": "σ", "sqrt": "√", "one_hot": "one-hot"}
SUM, PRODUCT, POWER, ATOM = range(4)


def number(value: float, digits: int = DIGITS) -> str:
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == int(value) and abs(value) < 1e5:
        return str(int(value)).replace("-", "−")
    plain = 1e-3 <= abs(value) < 10**digits
    text = f"{value:#.{digits}g}".rstrip(".") if plain else f"{value:.{digits - 1}e}"
    digits_shown, _, power = text.partition("e")
    return (f"{digits_shown}e{int(power)}" if power else text).replace("-", "−")


def amount(value: float, digits: int = DIGITS) -> str:
    """In a table's own units, where 12,345 should not become 1.23e4."""
    if math.isfinite(value) and 10 ** (digits - 1) <= abs(value) < 1e7:
        return f"{value:,.0f}".replace("-", "−")
    return number(value, digits)


def percent(chance: float) -> str:
    if math.isnan(chance):
        return "NaN"
    if chance >= 0.0095:
        return f"{chance:.0%}"
    if chance >= 0.0005:
        return f"{chance:.1%}"
    return "≈0%"


def _constant(value: float) -> str:
    return f"{value:.8g}".replace("e-0", "e-").replace("-", "−").replace("inf", "∞")


def split_symbol(name: str) -> tuple[str, str]:
    """The letters of a symbol and its subscript: dWh is dW with h, c_prev is c with prev."""
    found = re.fullmatch(r"(d?[Wab])([xh])", name)
    stem, _, subscript = name.partition("_")
    return (found[1], found[2]) if found else (stem, subscript)


def symbol(name: str) -> str:
    stem, subscript = split_symbol(name)
    return f"{stem}<sub>{subscript}</sub>" if subscript else stem


def function_symbol(function: str) -> str:
    return _NAMES.get(function, function)


def weight_symbol(network: Network, weight: str) -> str:
    """Wh, or cell.1.Wh where there are several."""
    block, dot, own = network.weight_labels[weight].rpartition(".")
    return block + dot + symbol(own)


def layer_titles(network: Network) -> dict[str, str]:
    """By block. Counted from 0, as the weights' names are."""
    if not network.has_decoder:
        return {cell.name: _layer_and_direction(network, cell) for cell in network.cells}
    return {
        cell.name: f"{side} {k}" if len(phase.cells) > 1 else side
        for side, phase in zip((tr("encoder"), tr("decoder")), network.phases, strict=True)
        for k, cell in enumerate(phase.cells)
    }


def _layer_and_direction(network: Network, cell: Block) -> str:
    layer = tr("layer {k}", k=network.layer_of(cell))
    if not network.reads_both_ways:
        return layer
    # Not "forward" and "backward": those are the passes.
    direction = tr("right to left") if cell.backwards else tr("left to right")
    has_layers = network.is_stacked
    return tr("{title}, {layer}", title=layer, layer=direction) if has_layers else direction


def layer_title(network: Network, block: str) -> str:
    """The title of a block's layer. A network with only one cell needs no title."""
    return layer_titles(network)[block] if len(network.cells) > 1 else ""


def label(trace: Trace, ref: Ref) -> str:
    """A tensor or an element, with where it is: h[0, 7] at t=3. Its block is named where that is in doubt."""
    text = symbol(ref.name)
    if weight := trace.weight_of(ref):
        text = weight_symbol(trace.network, weight)
    elif ref.block in trace.weights:
        text += f"({weight_symbol(trace.network, ref.block)})"
    elif trace.program.is_ambiguous(ref):
        text = f"{ref.block}.{text}"
    if ref.index:
        text += str(list(ref.index))
    return text if ref.t is None else tr("{tensor} at t={t}", tensor=text, t=ref.t)


def formula(node: ast.expr, name: Callable[[str], str] = symbol, context: int = SUM) -> str:
    """An expression in the book's notation. `name` writes each tensor."""

    def part(inner: ast.expr, binding: int = SUM) -> str:
        return formula(inner, name, binding)

    binding = ATOM
    match node:
        case ast.Constant(int(value) | float(value)):
            text = _constant(value)
        case ast.Name("inf"):
            text = "∞"
        case ast.Name(tensor):
            text = name(tensor)
        case ast.Attribute(inner, "T"):
            text = f"{part(inner, ATOM)}<sup>T</sup>"
        case ast.UnaryOp(ast.USub(), inner):
            text = "−" + part(inner, POWER)
            binding = PRODUCT
        case ast.BinOp(left, ast.Pow(), right):
            text = f"{part(left, ATOM)}<sup>{part(right)}</sup>"
            binding = POWER
        case ast.BinOp(left, sign, right):
            binding = SUM if isinstance(sign, ast.Add | ast.Sub) else PRODUCT
            shown = "×" if isinstance(sign, ast.Mult) and _scalar_in(left, right) else _SIGNS[type(sign)]
            text = f"{part(left, binding)} {shown} {part(right, binding + 1)}"
        case ast.IfExp(ast.Compare(left, _, [right]), then, otherwise):
            text = _choice(f"{part(left)} &gt; {part(right)}", part(then), part(otherwise))
            binding = SUM
        case ast.Compare(left, _, [right]):
            text = f"({part(left)} &gt; {part(right)})"
        case ast.Subscript(inner, ast.Tuple([_, ast.Slice() as columns])):
            text = f"{part(inner, ATOM)}[:, {re.sub(r'[ *]', '', ast.unparse(columns))}]"
        case ast.Subscript(inner, ast.Slice() as columns):
            text = f"{part(inner, ATOM)}[{re.sub(r'[ *]', '', ast.unparse(columns))}]"
        case ast.Subscript(inner, ast.Tuple()):
            text = part(inner, ATOM)
        case ast.Subscript(inner, ids):
            text = f"{part(inner)}[{part(ids)}]"
        case ast.Call(ast.Attribute(_, "sum") | ast.Name("sum")):
            text = f"Σ{_axis_mark(summed_axis(node))} {part(called(node)[1][0], ATOM)}"
            binding = PRODUCT
        case ast.Call(ast.Name("mean"), [inner]):
            text = f"mean{_axis_mark(summed_axis(node))}({part(inner)})"
        case ast.Call(ast.Name("maximum"), [first, second]):
            text = f"max({part(first)}, {part(second)})"
        case ast.Call(ast.Name("where"), [condition, then, otherwise]):
            text = _choice(part(condition), part(then), part(otherwise))
            binding = SUM
        case ast.Call(ast.Name("hstack"), [ast.Tuple(blocks) | ast.List(blocks)]):
            text = "[ " + " | ".join(map(part, blocks)) + " ]"
        case ast.Call(ast.Name("cross_entropy"), [_, target]):
            text = f"−log {name('p')}[{part(target)}]"
        case ast.Call(ast.Name("length"), [inner]):
            text = f"√(Σ {part(inner)}<sup>2</sup>)"
        case ast.Call(ast.Name(function), [inner, *_]):
            text = f"{function_symbol(function)}({part(inner)})"
        case _:
            raise NotImplementedError(ast.unparse(node))
    return f"({text})" if binding < context else text


def _scalar_in(*nodes: ast.expr) -> bool:
    bare = [node.operand if isinstance(node, ast.UnaryOp) else node for node in nodes]
    return any(isinstance(node, ast.Constant) or getattr(node, "id", "") in _SCALARS for node in bare)


def _axis_mark(axis: ast.expr | None) -> str:
    """n counts the rows, and j whatever else is added up."""
    if axis is None:
        return ""
    return "<sub>n</sub>" if ast.unparse(axis) == "0" else "<sub>j</sub>"


def _choice(condition: str, then: str, otherwise: str) -> str:
    return tr("{then} if {condition}, else {otherwise}", then=then, condition=condition, otherwise=otherwise)


def equation(trace: Trace, operation: Operation, weight: str, name: Callable[[str], str] = symbol) -> str:
    if not operation.accumulates:
        return f"{name(operation.name)} = {formula(operation.expression, name)}"
    uses = trace.network.uses[weight]
    sums = []
    for block, own in uses:
        prefix = f"{block.name}." if len(uses) > 1 else ""
        sums.append(f"Σ<sub>t</sub> {prefix}{name('d' + own)}")
    return f"{name(operation.name)} = {' + '.join(sums)}"


def _plain(value: float, ref: Ref | None, text: str) -> str:
    return text


class Working:
    """Writes a term out in numbers. `link` marks up each number or, with `by_name`, names it."""

    def __init__(
        self, link: Callable[[float, Ref | None, str], str] = _plain, terms: int = 3, by_name: bool = False
    ) -> None:
        self._link = link
        self._terms = terms
        self._by_name = by_name

    def write(self, term: Term, context: int = SUM) -> str:
        text, binding = self._parts(term)
        return f"({text})" if binding < context else text

    def _parts(self, term: Term) -> tuple[str, int]:
        match term:
            case Number(value, Ref() as ref) if self._by_name:
                return self._link(value, ref, ""), ATOM
            case Number(value, ref):
                text = number(value) if ref else _constant(value)
                return self._link(value, ref, text), SUM if value < 0 else ATOM
            case Sum() if not self._terms:
                return f"Σ[{number(term.value)}]", ATOM
            case Sum():
                most = self._terms
                if len(term.values) == most + 1:
                    most += 1  # a single term takes no more room than a note that it was left out
                shown, others, rest = term.largest(most)
                texts = [self.write(part, PRODUCT if k else SUM) for k, part in enumerate(shown)] or ["0"]
                if others:
                    note = tr("{count} more", count=f"{others:,}").replace(" ", "&nbsp;")
                    texts.append(f"({note}:&nbsp;{number(rest)})")
                return " + ".join(texts), SUM
            case Apply("+" | "-" as sign, (left, right)):
                # Each dot product keeps its own brackets, so that it can be matched with the equation.
                first = self.write(left, PRODUCT if isinstance(left, Sum) else SUM)
                return f"{first} {sign.replace('-', '−')} {self.write(right, PRODUCT)}", SUM
            case Apply("*" | "/" as sign, (left, right)):
                return (
                    f"{self.write(left, PRODUCT)} {sign.replace('*', '×')} {self.write(right, POWER)}",
                    PRODUCT,
                )
            case Apply("**", (base, power)):
                return f"{self.write(base, ATOM)}<sup>{self.write(power)}</sup>", POWER
            case Apply("negative", (inner,)):
                return "−" + self.write(inner, POWER), PRODUCT
            case Apply("if>", parts):
                left_text, right_text, then, otherwise = map(self.write, parts)
                return _choice(f"{left_text} &gt; {right_text}", then, otherwise), SUM
            case Apply("maximum", (one, other)):
                return f"max({self.write(one)}, {self.write(other)})", ATOM
            case Apply(function, (inner,)):
                return f"{function_symbol(function)}({self.write(inner)})", ATOM
        raise NotImplementedError(term)
