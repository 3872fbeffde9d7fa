"""Tables as people save them: CSV, TSV, aligned columns, workbooks and pasted cells.

A file is split into a `Grid`. Its `Layout` is proposed, or comes from a saved model, and makes it a `Table`.
pandas is imported only for a series, and the workbook reader only for a workbook.
"""
