"""Names for the array types of this engine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Bitsets = NDArray[np.uint64]

PADDING = -1
"""Fills the end of a short row in a matrix of items."""
