"""Whether something will fit in the computer's memory."""

# Far less than the program itself takes. Below this nobody asks, which spares a launch the import of psutil.
SURELY_FITS = 32 * 2**20


def room_if_too_little(needed: int, with_own: bool = False) -> int | None:
    """The free bytes if they are fewer than `needed`. `with_own` counts what this process holds as free."""
    if needed <= SURELY_FITS:
        return None
    import psutil

    room: int = psutil.virtual_memory().available
    if with_own:
        room += psutil.Process().memory_info().rss
    return room if room < needed else None
