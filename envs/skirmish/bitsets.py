"""Sets of seats, zones and keywords, as bits."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from salle.envs.jit.decorators import rule
from salle.envs.records import Bits, Record


class KeywordField(Record):
    core: Bits  # of `Keyword`
    other: Bits  # the scenario numbers these


class Keywords(NamedTuple):
    """What a `KeywordField` holds, as a value."""

    core: Bits
    other: Bits


class AnyKeywords(Protocol):
    @property
    def core(self) -> Bits: ...
    @property
    def other(self) -> Bits: ...


@rule
def bit(index: int) -> Any:
    return np.int64(1) << index


@rule
def within(members: Bits, index: int) -> bool:
    return bool((np.int64(members) >> index) & 1)


@rule
def lowest(members: Bits) -> int:
    """Of a set that is not empty."""
    return size_of(~members & (members - 1))


@rule
def size_of(members: Bits) -> int:
    count = 0
    while members:
        members &= members - 1
        count += 1
    return count


@rule
def has(keywords: AnyKeywords, any_of: Bits) -> bool:
    return keywords.core & any_of != 0


@rule
def meet(first: AnyKeywords, second: AnyKeywords) -> bool:
    return (first.core & second.core) | (first.other & second.other) != 0


@rule
def is_empty(keywords: AnyKeywords) -> bool:
    return keywords.core | keywords.other == 0


@rule
def union(first: AnyKeywords, second: AnyKeywords) -> Keywords:
    return Keywords(first.core | second.core, first.other | second.other)


@rule
def plus(keywords: AnyKeywords, core: Bits) -> Keywords:
    return Keywords(keywords.core | core, keywords.other)


@rule
def add(field: KeywordField, keywords: KeywordField) -> None:
    field.core |= keywords.core
    field.other |= keywords.other
