"""The part of the codec for numpy and pandas. Neither is imported until a value needs it."""

import math
import re
import sys
from typing import Any

from grader.core.values import UnsupportedError

MAX_ELEMENTS = 5_000_000
_LISTED = 1000  # a smaller array of numbers is written out, so that a stored case can be read

# Both libraries can be talked into much by a type's name, and a reply may hold any name.
_NUMBER_TYPE = re.compile(r"bool|object|(u?int|float|complex)\d+|(datetime|timedelta)64(\[\w+\])?")
_COLUMN_TYPE = re.compile(r"(U?Int|Float)\d+|boolean|str|string")


def is_a(value: Any, library: str, *names: str) -> bool:
    """Nothing can be an array before numpy is imported."""
    module = sys.modules.get(library)
    return module is not None and isinstance(value, tuple(getattr(module, n) for n in names))


def is_array(value: Any) -> bool:
    return is_a(value, "numpy", "ndarray")


def is_series(value: Any) -> bool:
    return is_a(value, "pandas", "Series")


def is_frame(value: Any) -> bool:
    return is_a(value, "pandas", "DataFrame")


def packages_in(packed: bytes) -> set[str]:
    has_pandas = b'{"$frame":' in packed or b'{"$series":' in packed
    return {"numpy", "pandas"} if has_pandas else {"numpy"} if b'{"$array":' in packed else set()


def item_of(value: Any) -> Any:
    """A result in its simplest form, such as Python's number for numpy's; else the value itself."""
    if is_a(value, "numpy", "generic", "ndarray"):
        if value.ndim == 0 and value.dtype.kind in "biufUSO":
            return float(value) if value.dtype.kind == "f" else value.item()
        return value.tolist() if hasattr(value, "mask") else value
    if pandas := sys.modules.get("pandas"):
        if value is pandas.NA or value is pandas.NaT:
            return None
        if isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
            return value.tolist()
    return value


def encode(value: Any, encoder: Any) -> dict[str, Any] | None:
    """None if the value is of neither library, or of a subclass that would not cross whole."""
    if is_a(value, "numpy", "generic"):
        return {"$scalar": _array(sys.modules["numpy"].asarray(value), encoder)}
    if encoder.exact and type(value).__name__ not in ("ndarray", "Series", "DataFrame"):
        return None
    if is_array(value):
        return _array(sys.modules["numpy"].asarray(value), encoder)
    if is_series(value):
        parts = [_index(value.index, encoder), encoder(value.name), _column(value, encoder)]
        return {"$series": parts}
    if is_frame(value):
        labels = [_index(value.index, encoder), _index(value.columns, encoder)]
        return {"$frame": [*labels, [_column(column, encoder) for _, column in value.items()]]}
    return None


def _array(array: Any, encoder: Any) -> dict[str, Any]:
    if not encoder.exact and array.dtype.kind in "USTf":
        array = array.astype(float if array.dtype.kind == "f" else object)
    kind, flat = array.dtype.kind, array.ravel()
    if kind in "VT":
        raise UnsupportedError(f"an array of type {array.dtype}")
    if not encoder.exact:
        flat = flat.astype(flat.dtype.newbyteorder("="))
    if kind in "USO" or (kind in "biuf" and array.size <= _LISTED and array.itemsize <= 8):
        return {"$array": [str(flat.dtype), list(array.shape), encoder(flat.tolist())]}
    encoder.spend(array.size)
    encoder.room += array.nbytes  # paid for by the element, and not by the byte
    return {"$array": [str(flat.dtype), list(array.shape), encoder(flat.tobytes())]}


def _column(column: Any, encoder: Any) -> dict[str, Any]:
    kind = str(column.dtype)
    if kind == "category":
        values = column.array
        parts = [_array(values.codes, encoder), _index(values.categories, encoder), values.ordered]
        return {"$categorical": parts}
    if is_a(column.dtype, "numpy", "dtype"):
        return _array(column.to_numpy(), encoder)
    if not _COLUMN_TYPE.fullmatch(kind):
        raise UnsupportedError(f"a column of type {kind}")
    return {"$column": [kind, encoder(column.to_numpy(object, na_value=None).tolist())]}


def _index(index: Any, encoder: Any) -> dict[str, Any]:
    if is_a(index, "pandas", "RangeIndex"):
        encoder.spend(len(index))
        return {"$range_index": encoder([index.start, index.stop, index.step, index.name])}
    levels = [_column(index.get_level_values(n), encoder) for n in range(index.nlevels)]
    return {"$index": [levels, encoder(list(index.names))]}


def decode(tag: str, parts: Any, trusted: bool) -> Any:
    if tag == "$scalar":
        return parts[()]
    if tag == "$array":
        return _decode_array(*parts, trusted=trusted)
    import pandas

    match tag, parts:
        case "$series", [index, name, values]:
            return pandas.Series(values, index, values.dtype, name)
        case "$frame", [index, labels, columns]:
            cells = {n: pandas.Series(each, dtype=each.dtype) for n, each in enumerate(columns)}
            frame = pandas.DataFrame(cells, pandas.RangeIndex(len(index)))
            return frame.set_axis(index, axis=0).set_axis(labels, axis=1)
        case "$column", [kind, values] if _COLUMN_TYPE.fullmatch(kind):
            return pandas.array(values, kind)
        case "$categorical", [codes, categories, ordered]:
            return pandas.Categorical.from_codes(codes, categories, ordered)
        case "$range_index", [start, stop, step, name]:
            if len(range(start, stop, step)) <= MAX_ELEMENTS:
                return pandas.RangeIndex(start, stop, step, name=name)
        case "$index", [[values], [name]]:
            return pandas.Index(values, values.dtype, name=name, tupleize_cols=False)
        case "$index", [levels, names]:
            return pandas.MultiIndex.from_arrays(
                [pandas.Index(each, each.dtype) for each in levels], names=names
            )
    raise ValueError(tag)


def _decode_array(kind: str, shape: list[int], data: Any, *, trusted: bool) -> Any:
    import numpy

    too_large = math.prod(max(1, length) for length in shape) > MAX_ELEMENTS
    if too_large or not (trusted or _NUMBER_TYPE.fullmatch(kind)):
        raise ValueError("an array that no worker would send")
    if isinstance(data, bytes):
        return numpy.frombuffer(data, kind).reshape(shape).copy()
    # Item by item, or lists inside an array of objects would become more dimensions.
    return numpy.fromiter(data, kind, len(data)).reshape(shape)
