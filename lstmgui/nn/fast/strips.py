"""Cutting a matrix product into strips of rows, where the BLAS is quicker at those than at the whole.

OpenBLAS rearranges both matrices before it multiplies them, which for a batch of few rows is a third of the
work. With AVX-512 it spares itself that if the product is small, and the result has the same bits.
"""

import numpy  # noqa: F401 - loads the BLAS that is asked about below
from threadpoolctl import ThreadpoolController

SMALL_PRODUCT = 100**3  # multiplications
LONGEST_SUM = 384  # a large product adds up longer rows in parts, so strips would round differently
MOST_STRIPS = 16
AVX_512_KERNELS = ("SkylakeX", "Cooperlake", "SapphireRapids")
# Asked on import: in a worker thread, listing the libraries can deadlock with another thread's import.
BLAS = ThreadpoolController()
SMALL_IS_QUICKER = any(library.get("architecture") in AVX_512_KERNELS for library in BLAS.info())


def strip_count(rows: int, inner: int, columns: int) -> int:
    """Into how many equal strips to cut the left matrix of (rows,inner)·(inner,columns)."""
    if inner > LONGEST_SUM or not SMALL_IS_QUICKER:
        return 1
    even = (count for count in range(1, MOST_STRIPS + 1) if rows % count == 0)
    return next((count for count in even if rows // count * inner * columns <= SMALL_PRODUCT), 1)
