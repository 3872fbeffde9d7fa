"""The ways in which a system asks a program to end, other than Ctrl+C."""

import ctypes
import signal
import sys
import time
from functools import cache

CTRL_CLOSE_EVENT = 2
CLOSING_SECONDS = 5  # Windows waits no longer


def ending_signals() -> list[int]:
    """To be handled by saving and leaving. One that is being ignored, as under nohup, is left so."""
    if sys.platform == "win32":
        _delay_closing_of_console()
        numbers = [signal.SIGTERM, signal.SIGBREAK]  # Ctrl+Break, or the console is closing
    else:
        numbers = [signal.SIGTERM, signal.SIGHUP]
    return [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]


if sys.platform == "win32":

    @ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)
    def on_console_event(event: int) -> bool:
        """Windows calls this in a thread of its own, and ends a closing console's program when it returns.

        Python's own handler returns at once, which would leave the main thread no time to save.
        """
        if event != CTRL_CLOSE_EVENT:
            return False
        signal.raise_signal(signal.SIGBREAK)
        time.sleep(CLOSING_SECONDS)
        return True

    @cache
    def _delay_closing_of_console() -> None:
        ctypes.windll.kernel32.SetConsoleCtrlHandler(on_console_event, True)
