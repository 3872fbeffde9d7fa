"""Small changes to a class, and a test of equivalence that shares nothing with the check."""

import ast
import copy
import re

import numpy as np

LIST_IN_ITSELF = re.compile(r"\b(\w+)\.(append\(|insert\(0, )\1\)")  # which NumPy would unfold for ever
OTHER_OPERATORS = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add, ast.Div, ast.MatMult),
    ast.MatMult: (ast.Mult,),
    ast.Pow: (ast.Mult,),
}


def changed(node, **fields):
    other = copy.copy(node)
    vars(other).update(fields)
    return other


def replacements(node, names, attributes):
    match node:
        case ast.BinOp(left=left, op=op, right=right):
            yield from (left, right, changed(node, left=right, right=left))
            yield from (changed(node, op=other()) for other in OTHER_OPERATORS[type(op)])
        case ast.AugAssign(target=target, op=op, value=value):
            yield ast.Assign([target], value, lineno=node.lineno)
            yield from (changed(node, op=other()) for other in OTHER_OPERATORS[type(op)])
        case ast.Assign(targets=[target], value=value) if not isinstance(target, ast.Tuple):
            yield ast.AugAssign(target, ast.Add(), value)
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + by) for by in (1, -1, 0.01))
        case ast.Name(id=name) if name in names:
            yield from (changed(node, id=other) for other in names if other != name)
        case ast.Attribute(value=value, attr="T"):
            yield value
        case ast.Attribute(attr="sum"):
            yield changed(node, attr="mean")
        case ast.Attribute(value=ast.Name(id="self"), attr=name):
            yield from (changed(node, attr=other) for other in attributes if other != name)
        case ast.Call(args=[argument]):
            yield from (argument, changed(node, func=ast.Name("sigmoid", ast.Load())))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.BoolOp(op=op, values=values):
            yield from (*values, changed(node, op=ast.And() if isinstance(op, ast.Or) else ast.Or()))
        case ast.Compare():
            yield from (ast.Constant(True), ast.Constant(False))
        case ast.Tuple(elts=each) | ast.List(elts=each):
            for k in range(len(each) - 1):
                yield changed(node, elts=[*each[:k], each[k + 1], each[k], *each[k + 2 :]])
    if isinstance(node, ast.stmt) and not isinstance(node, ast.FunctionDef):
        yield ast.Pass()


def places(parent):
    """Each node below, with a function that puts another in its place."""
    for field, value in ast.iter_fields(parent):
        for k, node in enumerate(value) if isinstance(value, list) else [(field, value)]:
            if isinstance(node, ast.AST):
                holder = value if isinstance(value, list) else vars(parent)
                yield node, lambda other, holder=holder, k=k: holder.__setitem__(k, other)
                yield from places(node)


def mutants(definition, random, most_a_line):
    """For each line of a class, the source of up to that many mutants."""
    own = (n for n in ast.walk(definition) if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store))
    attributes, by_line = sorted({node.attr for node in own}), {}
    for method in definition.body:
        stored = (n.id for n in ast.walk(method) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
        names = sorted({*stored, *(each.arg for each in method.args.args[1:])})
        for node, put in places(method):
            for other in replacements(node, names, attributes):
                by_line.setdefault(node.lineno, []).append((node, put, other))
    for each in by_line.values():
        # Names have the most replacements, and would crowd out the rest.
        random.shuffle(each)
        each.sort(key=lambda change: isinstance(change[0], ast.Name) and random.random() < 0.8)
        for node, put, other in each[:most_a_line]:
            put(other)
            if not LIST_IN_ITSELF.search(text := ast.unparse(definition)):
                yield text
            put(node)


def behaviour(made, name, seed):
    """Everything that a random, proper use of the class gives."""
    random, seen = np.random.default_rng(seed), []
    N, E, H = random.integers(1, 7, 3)
    columns, states = H * {"RNN": 1, "GRU": 3, "STM": 4}[name[-3:]], 1 + name.endswith("LSTM")

    def draw(*shape):
        return random.normal(size=shape)

    weights = [draw(E, columns), draw(H, columns) / H, draw(columns)]
    if not name.startswith("Time"):
        layer, given = made(*weights), [draw(N, E), *draw(states, N, H)]
        out = layer.forward(*given)
        return [np.array(out), *layer.backward(*draw(states, N, H)), *layer.grads, *given, *weights, out]
    layer = made(*weights, *[[], [False], [True], [True]][seed % 4])
    for move in random.integers(0, 5, 8):
        if move == 0 and hasattr(layer, "reset_state"):
            layer.reset_state()
            N = random.integers(1, 7)
        if move == 1 and hasattr(layer, "set_state"):
            layer.set_state(*draw(random.integers(1, states + 1), N, H))
        T = random.integers(1, 6)
        seen.append(layer.forward(draw(N, T, E)))
        if move != 2:
            seen += copy.deepcopy([layer.backward(draw(N, T, H)), *layer.grads, layer.dh])
            for weight in layer.params:
                weight += 0.01
    return seen


def equivalent(one, other, name):
    def alike(a, b):
        return np.shape(a) == np.shape(b) and np.allclose(a, b, 1e-4, 1e-4)

    try:
        uses = ((behaviour(one, name, seed), behaviour(other, name, seed)) for seed in range(8))
        return all(alike(a, b) for ours, theirs in uses for a, b in zip(ours, theirs, strict=True))
    except Exception:
        return False
