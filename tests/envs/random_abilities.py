"""Any valid ability at all, with numbers at the ends of their ranges."""

import re

from pydantic import ValidationError


def random_ability(kind, pick, names, triggers=None, **keys):
    """`pick` chooses among its arguments. `names` has what may stand for each word in capitals."""

    def filled(form):
        slots = {"+N": ("+1", "+2", "-1", "-99", "+99"), "N": ("1", "2", "10", "99")} | names
        return re.sub(r"\+N|\b[A-Z]+\b", lambda slot: pick(*slots[slot[0]]), form)

    while True:
        conditions = [
            pick("", "not ") + filled(pick(*kind.CONDITIONS)) for _ in range(pick(0, 0, 1, 2))
        ]
        ability = {"when": pick(*(triggers or kind.TRIGGERS)), "if": conditions}
        ability["do"] = [filled(pick(*kind.EFFECTS)) for _ in range(pick(1, 1, 2, 4))]
        ability |= pick({}, {}, {"uses": 1}, {"uses": 99})
        ability |= {key: pick(*values) for key, values in keys.items() if pick(True, False)}
        try:
            kind.model_validate(ability)
        except ValidationError:
            continue
        return ability
