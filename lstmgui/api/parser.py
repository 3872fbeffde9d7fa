"""The parser of every command, and of every call from Python."""

import argparse
from typing import NoReturn

from lstmgui.errors import UserError
from lstmgui.i18n import LANGUAGES, tr


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, add_help: bool = True) -> None:
        layout = argparse.RawDescriptionHelpFormatter
        super().__init__(
            prog, None, description, formatter_class=layout, add_help=add_help, allow_abbrev=False
        )
        self.add_argument("--language", choices=LANGUAGES, help=tr("the language of messages"))

    def error(self, message: str) -> NoReturn:
        raise UserError(tr("{problem}. See {command} --help.", problem=message, command=self.prog))
