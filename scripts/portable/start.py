"""What the portable folder's programs run.

The app starts its helper processes as `sys.executable -P ...`. In the portable folder sys.executable is
this program, so it answers that call as Python would.
"""

import multiprocessing
import runpy
import site
import sys


def run_as_python(arguments: list[str]) -> None:
    site.setquit()  # a learner's file may call exit()
    match arguments:
        case ["-c", code, *rest]:
            sys.argv = ["-c", *rest]
            exec(code, {"__name__": "__main__"})
        case ["-m", module, *rest]:
            sys.argv = [module, *rest]
            runpy.run_module(module, run_name="__main__")
        case [script, *_]:
            sys.argv = arguments
            runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    multiprocessing.freeze_support()  # in the training process, this never returns
    if sys.argv[1:2] == ["-P"]:
        run_as_python(sys.argv[2:])
    else:
        from lstmgui.cli import main

        sys.exit(main())
