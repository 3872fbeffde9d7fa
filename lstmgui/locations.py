"""Where the app's own files are."""

import os
from pathlib import Path


def resource(*parts: str) -> Path:
    """A wheel carries resources/ inside the package; a checkout has it beside the package."""
    package = Path(__file__).parent
    installed = package / "resources"
    return (installed if installed.is_dir() else package.parent / "resources").joinpath(*parts)


def user_folder(name: str) -> Path:
    """A folder of this user's for downloads, autosaves, logs or preferences. LSTMGUI_HOME moves them all."""
    import platformdirs

    home = os.environ.get("LSTMGUI_HOME") or platformdirs.user_data_dir("lstmgui", appauthor=False)
    return Path(home) / name
