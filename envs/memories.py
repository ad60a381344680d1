"""Keeping an agent's memory apart for each seat of each game."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

AnyPlayer = TypeVar("AnyPlayer")


@dataclass
class Memory:
    owner: "Remembers"
    is_blank: bool = True
    state: Any = None


class Remembers(ABC):
    """A player with a memory. Whoever runs its games keeps that, in `Memories`."""

    @abstractmethod
    def recalling(self, memories: list[Memory]) -> Any:
        """A player for one batch, whose rows read and write these memories."""

    @abstractmethod
    def copy_of(self, state: Any) -> Any: ...


class Memories:
    """Those of the games in some rows. A seat starts afresh when another player takes it over."""

    def __init__(self) -> None:
        self._by_row: dict[int, dict[int, Memory]] = {}

    def of(self, player: AnyPlayer, rows: Iterable[int], seats: Iterable[int]) -> AnyPlayer:
        """The player to ask about these seats of these rows, once."""
        if not isinstance(player, Remembers):
            return player
        memories = []
        for row, seat in zip(rows, seats, strict=True):
            by_seat = self._by_row.setdefault(int(row), {})
            if seat not in by_seat or by_seat[seat].owner is not player:
                by_seat[int(seat)] = Memory(player)
            memories.append(by_seat[seat])
        return player.recalling(memories)  # type: ignore[no-any-return]

    def forget(self, rows: Iterable[int]) -> None:
        """The games in these rows have ended."""
        for row in rows if self._by_row else ():
            self._by_row.pop(int(row), None)

    def copy(self) -> "Memories":
        copied = Memories()
        for row, by_seat in self._by_row.items():
            copied._by_row[row] = {
                seat: Memory(each.owner, False, each.owner.copy_of(each.state))
                for seat, each in by_seat.items()
                if not each.is_blank
            }
        return copied
