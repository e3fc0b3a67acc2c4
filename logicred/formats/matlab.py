"""MATLAB's .mat, through SciPy: ``X`` with ``Y``, or one matrix with the decision last."""

import math
import pickle
import subprocess
import sys
from typing import Any

import numpy as np

from logicred.errors import InputError, import_extra
from logicred.formats import grid
from logicred.formats.grid import Declaration, Grid, Layout
from logicred.runtime import markup
from logicred.tables.column import Column

_CALL = """
import io, pickle, sys
sys.path[:], function, data, options = pickle.load(sys.stdin.buffer)
import scipy.io
pickle.dump(getattr(scipy.io, function)(io.BytesIO(data), **options), sys.stdout.buffer)
"""
_BROKEN = "This is not a whole MAT file of version 7 or older. In MATLAB, save it with -v7."


def read(data: bytes, layout: Layout) -> Grid:
    import_extra("scipy", "matlab")
    shapes = {name: shape for name, shape, _ in _load_in_subprocess("whosmat", data)}
    by_letter = {name.upper(): name for name in shapes}
    names = [by_letter["X"], by_letter["Y"]] if {"X", "Y"} <= set(by_letter) else list(shapes)
    if len(names) != 1 and [name.upper() for name in names] != ["X", "Y"]:
        raise InputError(
            f"The file holds {markup.braces(shapes)}. Save X with Y, or one matrix with the "
            "decision last."
        )
    for name in names:
        is_matrix = len(shapes[name]) == 2 and name == names[0]
        grid.require_shape(*(shapes[name] if is_matrix else (math.prod(shapes[name]), 1)))
    content = _load_in_subprocess("loadmat", data, variable_names=names)
    matrix, *rest = (_dense(content.get(name), name) for name in names)
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf" or not matrix.size:
        raise InputError(
            f"{names[0]} must be a matrix of real numbers, with a row for each object."
        )
    columns = [Column.of(f"a{at}", cells) for at, cells in enumerate(matrix.T, 1)]
    for classes in rest:
        if classes.size != len(matrix) or max(classes.shape) != classes.size:
            raise InputError(
                f"{names[1]} must hold one class for each of the {len(matrix):,} rows of X."
            )
        columns.append(Column.of(names[1], [_class(each) for each in classes.ravel()]))
    declarations = dict.fromkeys(range(len(columns)), Declaration(compared="values"))
    return Grid(columns, declarations, header=True)


def _load_in_subprocess(function: str, data: bytes, **options: Any) -> Any:
    """Call SciPy in a process of its own: on some damaged files it crashes instead of raising."""
    job = pickle.dumps((sys.path, function, data, options))
    done = subprocess.run([sys.executable, "-I", "-c", _CALL], input=job, capture_output=True)
    if done.returncode:
        raise InputError(_BROKEN)
    return pickle.loads(done.stdout)


def _dense(value: Any, name: str) -> Any:
    if hasattr(value, "toarray"):
        try:
            (matrix := value.tocsc()).check_format()
        except ValueError:
            raise InputError(_BROKEN) from None
        return matrix.toarray()
    if not isinstance(value, np.ndarray):
        raise InputError(f"{name} must be a matrix. Save it as one.")
    return value


def _class(cell: Any) -> Any:
    cells = np.ravel(cell)  # a cell array wraps each of its items
    if len(cells) != 1 or cells.dtype.kind not in "biufU":
        raise InputError("Each class in Y must be one number or one text.")
    return cells[0].strip() if cells.dtype.kind == "U" else cells[0]
