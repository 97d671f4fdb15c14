"""Makes a list, a tuple and an array stand for one another under a check's own `assert`."""

import functools
from typing import Any

from grader.core.arrays import is_array
from grader.core.expected import is_sequence, items_of


def conformed(value: Any, model: Any) -> Any:
    """The student's result, with each sequence of the type that the reference has there."""
    if isinstance(value, dict):
        models = model if isinstance(model, dict) else {}
        return {key: conformed(item, models.get(key)) for key, item in value.items()}
    if not is_sequence(value):
        return value
    if is_array(model):
        try:
            return _array_type().of(value)
        except ValueError:  # its rows differ in length
            model = None
    parts = items_of(model) if is_sequence(model) and len(model) else [None]
    items = [
        conformed(item, parts[min(at, len(parts) - 1)]) for at, item in enumerate(items_of(value))
    ]
    is_tuple = isinstance(model if is_sequence(model) else value, tuple)
    return _Tuple(items) if is_tuple else _List(items)


class _EqualByItems:
    def __eq__(self: Any, other: object) -> Any:
        return list(self) == list(other) if isinstance(other, list | tuple) else NotImplemented

    def __ne__(self, other: object) -> Any:
        equal = self.__eq__(other)
        return equal if equal is NotImplemented else not equal


class _List(_EqualByItems, list[Any]):
    pass


class _Tuple(_EqualByItems, tuple[Any, ...]):
    __hash__ = tuple.__hash__


@functools.cache
def _array_type() -> Any:
    import numpy  # only a course that has arrays waits for it

    class Array(numpy.ndarray):
        """`assert result == [1, 2]` works on it, as on a list."""

        @classmethod
        def of(cls, value: Any) -> "Array":
            return numpy.asarray(
                items_of(value) if getattr(value, "dtype", 0) == "O" else value
            ).view(cls)

        def __eq__(self, other: Any) -> Any:
            if isinstance(other, list | tuple) and numpy.shape(other) != self.shape:
                return numpy.False_  # and not stretched to fit
            return super().__eq__(other)

        def __bool__(self) -> bool:
            return bool(numpy.asarray(self).all())

        def __array_wrap__(self, array: Any, *details: Any) -> Any:
            return array[()] if array.ndim == 0 else array.view(Array)

    return Array
