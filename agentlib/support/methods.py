"""`@tool` on a method: `self` comes from the object, and never from a model."""

import inspect
from collections.abc import Callable
from types import MethodType
from typing import Any, cast


def lacks_self(function: Any) -> bool:
    """Whether this is a method as it stands in its class, with no object yet."""
    if isinstance(function, classmethod):
        return True
    if isinstance(function, staticmethod):
        return False
    inner = inspect.unwrap(function, stop=inspect.ismethod)
    if not inspect.isfunction(inner):
        return False
    owner = inner.__qualname__.rpartition(".")[0]
    first = next(iter(inspect.signature(inner).parameters.values()), None)
    if first is None or not owner or owner.endswith("<locals>"):
        return False
    return first.name == "self" or (first.name == "cls" and first.annotation is first.empty)


def without_self(function: Any) -> Callable[..., Any]:
    """Something with the signature that the function will have when it is called."""
    if not lacks_self(function):
        return cast(Callable[..., Any], function)
    return MethodType(getattr(function, "__func__", function), object())
