"""The command line. Importing it loads nothing, since the window and its training process start here too."""


def main(argv: list[str] | None = None) -> int:
    from lstmgui.cli.dispatch import dispatch

    return dispatch(argv)
