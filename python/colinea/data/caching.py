"""A cached property that is safe across a fork."""

import functools
from typing import TYPE_CHECKING, TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """Computes an attribute on first use, without a lock.

    In Python 3.11 the standard one holds a lock that all instances share, so a child that is forked
    while another thread computes the attribute waits for ever. Here two threads may both compute
    it, and both get the first result.
    """

    if not TYPE_CHECKING:  # the base's overloads describe it

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))
