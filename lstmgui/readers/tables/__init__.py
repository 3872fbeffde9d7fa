"""Tables as people save them: CSV, TSV, workbooks and pasted cells.

Importing this is cheap. Polars and the workbook reader are imported when a table is read.
"""

from lstmgui.readers.tables.questions import Question
from lstmgui.readers.tables.reader import is_table, read_table, table_rows
from lstmgui.readers.tables.table import Table

__all__ = ["Question", "Table", "is_table", "read_table", "table_rows"]
