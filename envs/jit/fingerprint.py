"""A hash of everything that a kernel's machine code is made from, and of nothing else.

Numba's own check looks at the kernel's file alone, and misses a changed callee. A hash of whole
folders would compile everything again for a changed comment. So this follows the names in a
kernel's bytecode to the rules that it calls and the constants that they read, however deep.
"""

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import types

from salle.envs.jit.numba_linking import RULES

_LIBRARIES = {*sys.stdlib_module_names, "llvmlite", "numba", "numpy"}  # known by their versions


def fingerprint(function: Callable[..., Any], arguments: tuple[Any, ...], settings: object) -> str:
    """Of a kernel, for arguments of these Numba types. `settings` is whatever else matters."""
    walk = _Walk()
    walk.add(repr(settings))
    for argument in arguments:
        walk.add(*_describe_type(argument))
    walk.function(function)
    return walk.digest.hexdigest()[:24]


def _describe_type(kind: Any) -> Iterator[str]:
    """A record's name lists its fields, but a named tuple's does not."""
    yield str(kind)
    if isinstance(kind, types.BaseTuple):
        yield from getattr(kind, "fields", ())
        for member in kind.types:
            yield from _describe_type(member)


class _Walk:
    def __init__(self) -> None:
        self.digest = hashlib.sha256()
        self._visited: dict[object, int] = {}

    def add(self, *parts: object) -> None:
        self.digest.update(f"{parts}".encode())

    def function(self, function: Any) -> None:
        self.add(function.__module__, function.__qualname__, RULES.get(function))
        names = self._code(function.__code__, function.__doc__)
        self._value(function.__defaults__)
        for cell in function.__closure__ or ():
            self._value(cell.cell_contents, names)
        self._members(function.__globals__, names)

    def _code(self, code: CodeType, docstring: str | None) -> tuple[str, ...]:
        """Returns the globals and attributes that it names. Line numbers play no part."""
        names = code.co_names
        self.add(code.co_code, code.co_exceptiontable, names, code.co_varnames, code.co_freevars)
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                names += self._code(constant, None)
            else:
                self._value(None if constant is docstring else constant)
        return names

    def _members(self, namespace: dict[str, Any], names: tuple[str, ...]) -> None:
        for name in names:
            if name in namespace:
                self.add(name)
                self._value(namespace[name], names)

    def _value(self, value: Any, names: tuple[str, ...] = ()) -> None:
        """`names` are the attributes that may be read from a module."""
        if isinstance(value, tuple):
            self.add(getattr(value, "_fields", len(value)))
            for member in value:
                self._value(member, names)
        elif isinstance(value, frozenset):
            self.add(sorted(map(repr, value)))
        elif isinstance(value, np.ndarray):
            self.add(value.dtype, value.shape, value.tobytes())
        elif isinstance(value, ModuleType):
            self.add(value.__name__)
            if not _is_library(value.__name__) and self._is_new((value, names)):
                self._members(vars(value), names)
        elif callable(value):
            self._callable(getattr(value, "py_func", value))
        else:
            self.add(value)  # where that shows an address, the cache misses, which is safe

    def _callable(self, value: Any) -> None:
        home = getattr(value, "__module__", None) or type(value).__module__
        if not self._is_new(value):
            return
        if _is_library(home):
            self.add(home, getattr(value, "__name__", value))
        elif isinstance(value, type) and issubclass(value, Enum):
            self.add(value.__qualname__, value.__mro__[1:], dict(value.__members__))
        elif isinstance(value, type) and hasattr(value, "_fields"):
            self.add(home, value.__qualname__, value._fields, value._field_defaults)  # type: ignore[attr-defined]
        elif value in RULES:
            self.function(value)
        else:
            self._overloaded(value, sys.modules[home])

    def _overloaded(self, value: Any, home: ModuleType) -> None:
        """Numba compiles a stand-in for it, which is taken to be anywhere in the same module."""
        if isinstance(value, FunctionType):
            self.function(value)
        if self._is_new(home):
            module = compile(inspect.getsource(home), "", "exec", optimize=2)  # no docstrings
            self._members(vars(home), self._code(module, None))

    def _is_new(self, thing: object) -> bool:
        is_new = thing not in self._visited
        self.add(self._visited.setdefault(thing, len(self._visited)))
        return is_new


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES and module != "__main__"
