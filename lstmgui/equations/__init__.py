"""Cells written as lines of equations. The lines are parsed and interpreted here, and never run as Python.

`review` checks a `Definition`, derives its backward pass and judges a written one; `build` makes the `Cell`,
with a diagram from `drawing` and `routing`, and a fast `kernel`. `cell_file` reads and writes the `.toml`.
"""
