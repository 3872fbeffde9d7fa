"""One labelled example, as it stands in a file."""

from typing import NamedTuple

from lstmgui.i18n import tr
from lstmgui.readers.source import Source


class Example(NamedTuple):
    label: str
    content: str | Source  # a text, or a recording
    file: str
    line: int = 0  # 0 if it is the whole file

    @property
    def place(self) -> str:
        """For the start of a message."""
        if self.line:
            return tr("Line {line} of {name}", line=f"{self.line:,}", name=self.file)
        return self.file
