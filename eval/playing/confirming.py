"""A turn's orders, laid out to be looked over before they are played."""

from salle.envs.display.playthrough import Round
from salle.envs.display.presenter import Json, Option, Presenter

_PLAY: Option = {
    "actions": [],
    "label": "Play the turn",
    "detail": "Until then, you can go back and change any order.",
    "odds": None,
    "is_estimate": False,
    "warning": "",
    "group": "",
    "target": None,
}


def orders_in(played: Round, side: int, presenter: Presenter) -> list[Json]:
    """Those who do the same share an entry."""
    opening, doers = played.opening, dict[str, list[tuple[str, str]]]()
    for seat, actions in played.moves.items():
        if opening.side_of_seat[seat] == side:
            entry = presenter.name_of(seat), presenter.warning(opening, seat, actions)
            doers.setdefault(presenter.move_in_words(opening, seat, actions), []).append(entry)
    return [
        {
            "who": alike[0][0] + f" and {len(alike) - 1} more" * (len(alike) > 1),
            "text": text,
            "warning": " ".join(dict.fromkeys(warning for _, warning in alike if warning)),
        }
        for text, alike in doers.items()
    ]


def confirmation(orders: list[Json]) -> Json:
    """As a question with one option."""
    return {
        "prompt": "Everyone has an order.",
        "options": [_PLAY],
        "odds_meaning": "",
        "notes": {},
        "fellows": [],
        "count": 1,
        "waiting": [],
        "can_undo": True,
        "orders": orders,
    }
