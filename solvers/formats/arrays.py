"""A NumPy array, from a .npy file or from Python."""

import io
import math

import numpy as np
from numpy.lib import format as npy

from solvers.formats.grid import check_shape
from solvers.formats.refusals import NoProblem
from solvers.formats.table import Table
from solvers.runtime.errors import InputError


def is_npy(data: bytes) -> bool:
    return data.startswith(npy.MAGIC_PREFIX)


def read_npy(data: bytes) -> Table:
    file = io.BytesIO(data)
    try:
        read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        shape, _, dtype = read_header(file)
    except (ValueError, SyntaxError, OSError, EOFError):
        raise InputError("this is no whole .npy file. Save it again with numpy.save.") from None
    if dtype.hasobject:
        raise NoProblem("the array holds Python objects, which are never unpickled. Save an array of numbers.")
    if len(shape) != 2 or dtype.kind not in "biufUS":
        raise NoProblem(f"an array of shape {shape} and type {dtype} is no grid. Save rows and columns of numbers.")
    check_shape(*shape)
    if math.prod(shape) * dtype.itemsize > len(data) - file.tell():
        raise InputError("the array is cut off. Save or copy it again.")
    return table_of_array(np.load(io.BytesIO(data), allow_pickle=False))


def table_of_array(array: np.ndarray) -> Table:
    if array.dtype.kind in "US":
        return Table.of_rows(array.astype(str).tolist(), [1] * len(array))
    return Table.of_numbers(array)
