"""What cannot be replayed, and what to do about it."""

from torch import nn

from lstmgui.errors import UserError
from lstmgui.i18n import tr
from lstmgui.limits import MAX_SIZES, MAX_WATCHED_BYTES, MAX_WATCHED_CALLS

RECURRENT = (nn.LSTM, nn.GRU, nn.RNN)


def check_module(module: object) -> None:
    name = type(module).__name__
    if isinstance(module, nn.RNNCellBase):
        message = tr(
            "{name} runs one timestep, and the loop around it cannot be seen. "
            "Copy its weights into an nn.{layer}, which runs the loop too, and watch that.",
            name=name,
            layer=_layer_for(module),
        )
        raise UserError(message)
    if not isinstance(module, RECURRENT):
        raise _not_recurrent(module)
    if type(module).forward not in [each.forward for each in RECURRENT]:
        message = tr(
            "{name} has a forward method of its own, which cannot be replayed. "
            "Keep a plain nn.LSTM, nn.GRU or nn.RNN inside it, and watch that.",
            name=name,
        )
        raise UserError(message)
    if module.proj_size:
        raise UserError(
            tr("An LSTM with proj_size cannot be replayed. Use proj_size=0, and an nn.Linear after the LSTM.")
        )
    sizes = {
        "input_size": (module.input_size, MAX_SIZES["E"]),
        "hidden_size": (module.hidden_size, MAX_SIZES["H"]),
        "num_layers": (module.num_layers, MAX_SIZES["layers"]),
    }
    for argument, (size, limit) in sizes.items():
        if size > limit:
            message = tr(
                "{argument} is {size}, and the limit is {limit}. Watch a smaller module.",
                argument=argument,
                size=f"{size:,}",
                limit=f"{limit:,}",
            )
            raise UserError(message)


def _layer_for(cell: nn.RNNCellBase) -> str:
    if isinstance(cell, nn.LSTMCell):
        return "LSTM"
    return "GRU" if isinstance(cell, nn.GRUCell) else "RNN"


def _not_recurrent(module: object) -> UserError:
    message = tr(
        "watch takes an nn.LSTM, nn.GRU or nn.RNN, and this is a {name}.", name=type(module).__name__
    )
    parts = module.named_modules() if isinstance(module, nn.Module) else ()
    inside = [name for name, part in parts if isinstance(part, RECURRENT)]
    if inside:
        remedy = tr("Give it the part that is one: {names}.", names=", ".join(inside))
    else:
        remedy = tr("Give it the recurrent part of your model, as in watch(model.lstm).")
    return UserError(f"{message} {remedy}")


def check_call(module: nn.RNNBase, N: int, T: int) -> None:
    if module.training and module.dropout and module.num_layers > 1:
        message = tr(
            "PyTorch does not show which units it drops between layers, so this pass cannot be replayed. "
            "Call eval() on the model first, or set the module's dropout to 0."
        )
        raise UserError(message)
    if not 1 <= N <= MAX_SIZES["N"] or not 1 <= T <= MAX_SIZES["T"]:
        message = tr(
            "This batch has {N} rows of {T} timesteps, and a replay takes 1 to {most_N} rows of up to "
            "{most_T}. Watch a part of it, or check batch_first.",
            N=f"{N:,}",
            T=f"{T:,}",
            most_N=f"{MAX_SIZES['N']:,}",
            most_T=f"{MAX_SIZES['T']:,}",
        )
        raise UserError(message)


def check_recording(calls: int, size: int) -> None:
    if calls > MAX_WATCHED_CALLS or size > MAX_WATCHED_BYTES:
        message = tr(
            "A recording holds up to {calls} calls and {size} MB, and this one has more. "
            "Watch one training step, or a smaller batch.",
            calls=f"{MAX_WATCHED_CALLS:,}",
            size=MAX_WATCHED_BYTES // 2**20,
        )
        raise UserError(message)
