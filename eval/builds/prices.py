"""Which options are too cheap or too dear, by what each adds to the best builds."""

from contextlib import suppress
from statistics import median

import numpy as np

from salle.envs.errors import InputError
from salle.envs.records import Doubles
from salle.envs.roster import Roster, Trade
from salle.eval.builds.results import Price
from salle.eval.builds.search import Mixture, Search
from salle.eval.intervals import CONFIDENCE, estimate

_FAIR_WITHIN = 1.5  # times its cost, either way
_SLIGHT = 0.01  # in score: no cause to change a price
_BUILDS = 2  # of the mixture, on which each option is tried


def prices(roster: Roster, search: Search, mixture: Mixture, pairs: int) -> list[Price]:
    """The best bargain comes first."""
    mixture, seed = sorted(mixture, key=lambda each: -each[1]), search.seed()
    gains: dict[str, list[tuple[float, Doubles]]] = {}
    for build, _ in mixture[:_BUILDS]:
        own = search.against(build, mixture, pairs, seed)
        trades: dict[str, Trade] = {}
        for trade in roster.trades(build):
            trades.setdefault(trade.option, trade)
        for option, *ends in trades.values():
            with suppress(InputError):
                less, more = (
                    own if end == build else search.against(end, mixture, pairs, seed)
                    for end in ends
                )
                cost = roster.cost(ends[1]) - roster.cost(ends[0])
                gains.setdefault(option, []).append((cost, more - less))
    found = [_measured(option, each, len(gains)) for option, each in gains.items()]
    rate = median([each["worth"] / each["cost"] for each in found if each["cost"] > 0] or [0.0])
    for price in found if rate > 0 else ():
        price["fair_cost"], price["verdict"] = price["worth"] / rate, _verdict(price, rate)
    return sorted(found, key=lambda price: rate * price["cost"] - price["worth"])


def _measured(option: str, trials: list[tuple[float, Doubles]], options: int) -> Price:
    gains = np.mean([gain for _, gain in trials], axis=0)
    as_score = estimate((1 + gains) / 2, 1 - (1 - CONFIDENCE) / options)
    return {
        "option": option,
        "cost": float(np.mean([cost for cost, _ in trials])),
        "worth": 2 * as_score["score"] - 1,
        "low": 2 * as_score["low"] - 1,
        "high": 2 * as_score["high"] - 1,
        "fair_cost": None,
        "verdict": "undecided",
    }


def _verdict(price: Price, rate: float) -> str:
    least, most = sorted(rate * price["cost"] * each for each in (1 / _FAIR_WITHIN, _FAIR_WITHIN))
    least, most = least - _SLIGHT, most + _SLIGHT
    if price["low"] > most:
        return "too cheap"
    if price["high"] < least:
        return "too dear"
    return "fair" if least <= price["worth"] <= most else "undecided"
