"""Seeded random cells that use every operation of the language."""

import random

from lstmgui.equations.definition import Definition

WEIGHTS = {"Wx": "E 2H", "Wh": "H 2H", "U": "E+H H", "b": "2H", "p": "H", "v": "H 1", "s": "1", "Q": "1 H"}


def random_cell(seed):
    chance = random.Random(seed)
    states = ("h", "c", "m")[: chance.randint(1, 3)]
    names = [f"{state}_prev" for state in states]

    def value(depth):
        """Of shape (N, H)."""
        if depth == 0:
            return chance.choice([*names, *names, "a[:, :H]", "a[:, H:]", "a[:, -H:]"])
        u, w = value(depth - 1), value(chance.randrange(depth))
        return chance.choice(
            [
                f"({u} + {w})",
                f"({u} - {w})",
                f"{u} * {w}",
                f"(1 - {u})",
                f"-{u}",
                f"({u} / (2 + tanh({w})))",
                f"(2 / (1 + ({u}) ** 2))",
                f"(1 + sigmoid({u})) ** {chance.choice([-1.5, 0, 1, 0.5, 3])}",
                f"sigmoid({u})",
                f"np.tanh({u})",
                f"relu({u} + 0.123)",
                f"({u}) * (a[:, :H] > 0.1)",
                f"({u} + b[H:])",
                f"p * {u}",
                f"(p + s) * {u} * Q",
                f"(({u}) @ Wh[:, :H])",
                f"(({u}) @ Wh)[:, H:]",
                f"(Wh[:, H:] @ ({u}).T).T",
                f"(hstack((x, {u})) @ U)",
                f"hstack([{u}, {w}])[:, H:]",
                f"(hstack((p, b))[H:2*H] * {u})",
                f"(({u}) @ v) * {w}",
                f"({u} - sum({w}, axis=1, keepdims=True) / H)",
                f"({u} + (x @ Wx)[:, :H] * H ** -0.5)",
            ]
        )

    lines = ["a = x @ Wx + h_prev @ Wh + b"]
    for name in (*("f", "u")[: chance.randint(0, 2)], *chance.sample(states, len(states))):
        while len(text := value(chance.randint(0, 3))) > 180:
            pass
        lines.append(f"{name} = {chance.choice(['sigmoid', 'tanh', 'tanh', ''])}({text})")
        names.append(name)
    return Definition(f"Random {seed}", states, tuple(WEIGHTS.items()), "\n".join(lines))
