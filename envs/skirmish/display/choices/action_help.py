"""A line on each verb, attack and question of the skirmish."""

from typing import Any

from salle.envs.skirmish.bitsets import has
from salle.envs.skirmish.terms import Decision, Keyword, Move

PROMPTS = {
    Decision.VERB: "What does {who} do this turn?",
    Decision.DROP: "What does {who} drop?",
    Decision.DESTINATION: "Where does {who} go?",
    Decision.FURTHER: "Where does {who} run on to?",
    Decision.CHARGE_ATTACK: "Which attack ends {who}'s charge?",
    Decision.WEAPON: "What does {who} strike with?",
    Decision.TARGET: "Whom does {who} aim at?",
    Decision.DISARM: "What does {who} try to knock away?",
    Decision.LANDING: "Where should it land?",
    Decision.OFF_HAND_WEAPON: "Does {who} also strike with the other hand?",
    Decision.OFF_HAND_TARGET: "Whom does {who}'s other hand strike?",
    Decision.SHIELD: "What does {who} shield while on guard?",
    Decision.BODY: "Whom does {who} finish off?",
    Decision.ITEM: "Which item does {who} handle?",
    Decision.PLACE: "What does {who} do with it?",
    Decision.SWAP: "{who}'s hands are full. What goes into a pocket?",
    Decision.SECOND_ITEM: "Does {who} move a second item as well?",
    Decision.SECOND_PLACE: "What does {who} do with that one?",
    Decision.READY: "Does {who} draw something else as well?",
    Decision.CONCEAL: "What does {who} conceal?",
    Decision.LOOT: "What does {who} steal?",
    Decision.SOCIAL_ATTACK: "What is {who}'s talk meant to do?",
    Decision.AUDIENCE: "Whom does {who} address?",
    Decision.PARRY: "The orders are shown. Whose does {who} try to cancel?",
    Decision.LEAD: "{who} may lead whoever holds it. Where to?",
    Decision.CHALLENGE: "A guard is in {who}'s way. Only an Escape gets past.",
    Decision.CHALLENGE_WEAPON: "What does {who} use on the guard?",
    Decision.BLOCK: "{who} is about to be hurt. Tear its clothing or armour to block that?",
    Decision.JETTISON: "{who} is sinking. Drop something heavy?",
    Decision.DRAW: "{who} has just become Alert. Draw something, for free?",
    Decision.DRIVE: "{who} is falling. Land on someone?",
}
# What `wait` stands for: a label, and what follows.
DECLINING = {
    Decision.VERB: ("Wait", "Do nothing this turn."),
    Decision.OFF_HAND_WEAPON: ("No second attack", "Make only the main attack."),
    Decision.SECOND_ITEM: ("Nothing else", "Move only the one item."),
    Decision.READY: ("Draw nothing else", "Leave the other hand as it is."),
    Decision.PARRY: ("Parry nobody", "The action is spent, but the next Parry is no harder."),
    Decision.LEAD: ("Stay here", "Both remain in this zone."),
    Decision.CHALLENGE: ("Stop short", "Give up the move, and make no attack on the guard."),
    Decision.BLOCK: ("Take the injury", "Keep the clothing whole, to block a later one."),
    Decision.JETTISON: ("Keep everything", "Sink with what is too heavy."),
    Decision.DRAW: ("Draw nothing", "Leave the hands as they are."),
    Decision.DRIVE: ("Land on nobody", "Take the fall alone."),
}
_TORN = "The clothing or armour loses its bonuses for the rest of the game."
# A label, a line, and the group that it is listed in.
MOVES = {
    Move.CHARGE: ("Charge", "Move to the next zone and make a close attack there.", "Fight"),
    Move.GUARD: ("Guard", "Stop foes from passing, and shield someone or something.", "Fight"),
    Move.COUP_DE_GRACE: ("Finish off", "Kill a defeated foe here, with no roll.", "Fight"),
    Move.MOVE: ("Move", "Go to the next zone.", "Move"),
    Move.RUN: ("Run", "Go two zones, for 1 Energy.", "Move"),
    Move.STAND: ("Stand", "Get back up.", "Move"),
    Move.FOLLOW: ("Follow", "Let whoever you hold choose where both go.", "Move"),
    Move.HIDE: ("Hide", "Slip out of sight here, to surprise those who miss you.", "Stealth"),
    Move.SNEAK: ("Sneak", "Walk to the next zone, unseen if the roll succeeds.", "Stealth"),
    Move.CONCEAL: ("Conceal", "Hide an item on you, until a sharper eye finds it.", "Stealth"),
    Move.STEAL: ("Steal", "Take an item in this zone without being noticed.", "Stealth"),
    Move.FRIENDLY: (
        "Be friendly",
        "Win a foe over, until you attack its side. Best unarmed.",
        "Talk",
    ),
    Move.SCARY: ("Be scary", "Cow a foe, until you are badly hurt. It works best armed.", "Talk"),
    Move.SEDUCTIVE: ("Be seductive", "Charm a foe, who has tastes of its own.", "Talk"),
    Move.DECEPTIVE: ("Be deceptive", "Take a foe in with lies, or with a disguise.", "Talk"),
    Move.REST: ("Rest", "Regain Energy or breath, unless attacked.", "Other"),
    Move.EQUIP: ("Equip", "Pick up, draw or pocket two items, or change what you wear.", "Other"),
    Move.DROP: ("Drop", "Let go of an item, and still act.", "Other"),
    Move.RELEASE: ("Release", "Let go of whoever you hold, and still act.", "Other"),
    Move.RING: ("Ring the bell", "Raise the alarm far and wide.", "Other"),
    Move.YELL: ("Yell", "Call to allies in earshot, and still act.", "Other"),
    Move.UNARMED: ("Unarmed", "With no weapon, and none of its bonuses.", ""),
    Move.EVERYTHING: ("Everything", "Whoever or whatever is attacked in this zone.", ""),
    Move.TO_HAND: ("Take it in hand", "Hold it, ready to use.", ""),
    Move.TO_POCKET: ("Pocket it", "Carry it, leaving the hands free.", ""),
    Move.PUT_ON: ("Put it on", "Clothes and armour can take several turns.", ""),
    Move.TAKE_OFF: ("Take it off", "Clothes and armour can take several turns.", ""),
    Move.BLOCK_INJURY: ("Block an injury", _TORN, ""),
    Move.BLOCK_SEVER: ("Block the loss of a limb", _TORN, ""),
    Move.BLOCK_KO: ("Block the knockout", _TORN, ""),
    Move.BLOCK_KILL: ("Block the killing blow", _TORN, ""),
}
_EFFECTS = {
    Keyword.KO: "knocks the target out",
    Keyword.KILL: "strikes the target down",
    Keyword.SEVER: "takes a limb",
    Keyword.KNOCK: "knocks the target down and stops its move",
    Keyword.PARRY: "cancels the target's action",
    Keyword.DISARM: "knocks an item away",
    Keyword.GRAB: "holds the target, so that it can only try to escape",
    Keyword.THROW: "throws whoever you hold, here or into the next zone",
    Keyword.ESCAPE: "breaks a hold, or gets past a guard",
    Keyword.PREVENT_ALARM: "keeps the target calm while you go on, with a new roll now and then",
    Keyword.DISTRACT: "keeps the target from noticing anything this turn",
    Keyword.SURPRISE: "leaves the target Unready towards you next turn",
    Keyword.DISGUISE: "makes the target take you for a friend",
}


def attack_in_words(boost: Any) -> str:
    """From its keywords, so that a scenario's own attacks are explained too."""
    effects = [text for keyword, text in _EFFECTS.items() if has(boost.keywords, keyword)]
    if not has(boost.keywords, Keyword.UNDAMAGING):
        injuries = f"{1 + boost.devastating} injuries" if boost.devastating else "an injury"
        is_social = has(boost.keywords, Keyword.SOCIAL)
        effects.insert(0, f"deals {injuries}" + " with words alone" * bool(is_social))
    extent = f" It takes in up to {boost.multi_target} targets." * bool(boost.multi_target > 1)
    extent += f" It strikes {boost.multi_attack} times." * bool(boost.multi_attack > 1)
    return f"A hit {' and '.join(effects) or 'does no harm'}.{extent}"
