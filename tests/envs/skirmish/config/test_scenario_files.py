"""Scenario files: what a designer can add, each error and warning, and the limits."""

import warnings
from pathlib import Path

import pytest

from salle.envs import InputError, RulesWarning, built_in_games, load_game
from salle.envs.skirmish import terms
from salle.envs.skirmish.terms import Keyword, Slot

pytestmark = [
    pytest.mark.usefixtures("in_tmp"),
    pytest.mark.filterwarnings("error::salle.envs.RulesWarning"),
]

SHIPPED = [name for name in built_in_games() if name.startswith("skirmish")]
HEAD = 'format = 1\nextends = "skirmish:library"\n'
MILL = """
max_turns = 30

[characters]
bandit = { side = "red", zone = "road" }
miller = { side = "blue", zone = "mill" }

[zones]
road = { exits = ["mill"] }
mill = {}
loft = { items = ["sack"] }

[edges]
ladder = { between = ["loft", "mill"], kind = "climb" }

[items]
sack = { kind = "gear" }
flail = { kind = "weapon" }
"""
CARRY = "red.carry=sack; red.carry_to=road"
BURLY = "characters.bandit.traits=burly; traits.burly"


def write(text=MILL, head=HEAD, name="mill.toml"):
    Path(name).write_text(head + text, encoding="utf-8")
    return name


def mill(changes=()):
    """`changes` is a mapping, or `--set` texts with semicolons between them."""
    return load_game(write(), changes.split("; ") if isinstance(changes, str) else changes)


def refusal(load, *arguments):
    with warnings.catch_warnings(action="ignore"), pytest.raises(InputError) as caught:
        load(*arguments)
    return str(caught.value)


def assert_round_trip(game):
    again = load_game(write(game.export(False)["rules.toml"], "", "printed.toml"))
    assert again.rules.tobytes() == game.rules.tobytes()
    assert (again.names, again.settings) == (game.names, game.settings)


def kind_of(game, name):
    rules = game.rules[0]
    return rules["kinds"][rules["kind_of"][game.names.kinds.index(name)]]


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_scenario_prints_and_loads_back_with_no_warning(name):
    assert_round_trip(load_game(name))


def test_a_file_adds_a_weapon_an_armour_a_trait_a_hazard_and_a_character():
    additions = """
        [items.scythe]
        kind = "weapon"
        keywords = ["Sever"]
        bonus = [1, "+4 vs Floury"]
        size = 2

        [items.apron]
        kind = "armour"
        keywords = ["Floury"]
        defence = ["Armour 2", 1]

        [traits.burly]
        devastating = 2
        grants = ["Swim"]

        [hazards.millstone]
        trigger = "Run"
        bonus = 3

        [zones.loft]
        hazards = ["millstone"]

        [characters.reaper]
        side = "blue"
        zone = "loft"
        count = 2
        max_injuries = 7
        items = ["scythe", "apron"]
        traits = ["burly"]
    """
    game = load_game(write(additions, f'format = 1\nextends = "{write()}"\n', "more.toml"))
    rules, scythe, apron = game.rules[0], kind_of(game, "scythe"), kind_of(game, "apron")
    assert game.names.roles == ("bandit", "miller", "reaper", "reaper")
    reaper, bonuses = rules["sheets"][3], scythe["boost"]["bonuses"]
    assert (reaper["side"], reaper["max_injuries"], reaper["start"]["zone"]) == (1, 7, 2)
    assert rules["items"]["slot"][:2].tolist() == [Slot.HAND, Slot.MAIN]
    assert (scythe["weapon"], scythe["bulk"], bonuses["always"]) == (True, 2, 1)
    assert scythe["boost"]["keywords"]["core"] == Keyword.SEVER
    assert bonuses["matchups"][0]["amount"] == 4
    assert bonuses["matchups"][0]["against"]["other"] & apron["keywords"]["other"]
    assert (apron["covers"], apron["protection"]) == (True, 3)
    burly = rules["kinds"][reaper["traits"][0]]
    assert (burly["boost"]["devastating"], burly["grants"]["core"]) == (2, Keyword.SWIM)
    assert rules["zones"]["hazards"][:3].tolist() == [0, 0, 1]
    assert rules["hazards"][0]["boost"]["bonuses"]["always"] == 3
    assert_round_trip(game)


def test_set_changes_a_shipped_scenario_and_adds_to_it():
    zone = load_game("skirmish").names.zones[0]
    changes = ["max_turns=499", "characters.stray.side=Blue", f"characters.stray.zone={zone}"]
    game = load_game("skirmish", changes)
    assert (game.rules[0]["max_turns"], game.names.roles[-1]) == (499, "stray")


def test_set_finds_an_entry_however_it_is_spelt_and_keeps_its_other_keys():
    game = mill("items.FLAIL.bonus=[3, +2 vs Soft]; characters.Bandit.items=Flail")
    assert game.settings["items"]["flail"] == {"kind": "weapon", "bonus": ["3", "+2 vs Soft"]}
    assert kind_of(game, "flail")["boost"]["bonuses"]["always"] == 3


def test_the_last_layer_to_set_a_slot_wins_however_it_is_spelt():
    name = write(MILL + "[profiles.standard.slots]\nHand = 3")
    game = load_game(name, ["profiles.standard.slots.hand=4"])
    assert game.rules[0]["sheets"][0]["slots"][Slot.HAND] == 4


def test_none_is_read_in_any_letter_case():
    game = mill("red.reach=None; red.carry=NONE; zones.road.below=None")
    assert game.rules.tobytes() == mill().rules.tobytes()


@pytest.mark.parametrize("name", ["wait", "red_0", "attack", "a.b", 'a "b"', "<b>&", "café", "7"])
def test_an_odd_name_keeps_actions_distinct_and_loads_back(name):
    game = mill(
        {
            "zones": {name: {"exits": ["road"]}},
            "items": {name: {"kind": "gear"}},
            "characters": {name: {"side": "red", "zone": name, "items": [name]}},
        }
    )
    offset = game.rules[0]["offset"]
    assert len(set(game.action_names)) == offset["barriers"]
    assert game.action_names[offset["items"] - 1].startswith(name)
    assert_round_trip(game)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('extends = "skirmish:library"', "", "extends: missing, and [characters] is for a skirm"),
        ('extends = "skirmish:library"', "", 'write extends = "skirmish:library" for a new map'),
        ("skirmish:library", "library", "Did you mean 'skirmish:library'?"),
        ("format = 1", 'format = "1"', "format: must be 1, not '1'. Write it without quotes."),
        ("format = 1", "format =\N{NO-BREAK SPACE}1", "The line has a no-break space."),
        ("[zones]", "[[zones]]", "zones: must be a table. Write each entry as [zones.NAME]"),
        ("[items]", "[[traits.burly]]\n[items]", "traits.burly: must be a table. Write each"),
        ("[characters]", '[characters]\nside = "red"', "characters.side: must be a table. Write"),
        ("[items]", "[weapons]", 'weapons: unknown key. Write [items.NAME], with kind = "weapon"'),
        ("[zones]", "[zone]", "zone: unknown key. Did you mean 'zones'?"),
        ("mill = {}", "mill = { max_turns = 3 }", "max_turns: unknown key. It belongs at the top"),
        ("mill = {}", "mill = {}\nMill = {}", "zones.Mill: is given twice."),
        ("mill = {}", 'mill = {}\n"" = {}', 'zones."": a name has 1 to 80 printable characters.'),
        ('zone = "road"', 'zone = "raod"', "bandit.zone: unknown zone 'raod'. Did you mean 'road'"),
        (MILL, "", "zones: a scenario needs at least one."),
    ],
)
def test_a_mistake_in_a_file_names_the_file_the_key_and_the_cause(old, new, expected):
    message = refusal(load_game, write((HEAD + MILL).replace(old, new), head=""))
    assert message.startswith("mill.toml: ")
    assert expected in message


ERRORS = {
    'description="\\u001b"': "description: has a character that cannot be printed.",
    "characters.all.side=red": "characters.all: this word has a meaning in objectives.",
    "zones.None.light=1": "zones.None: this word has a meaning in objectives.",
    "items.none.kind=gear": "items.none: this word has a meaning in objectives.",
    "characters.bandti.count=2": "side: missing. It must be one of red, blue. Or did you mean 'ban",
    "characters.bandit.side=green": "side: 'green' is unknown.",
    "characters.bandit.count=0": 'characters: nobody has side = "red".',
    "characters.bandit.count=two": "count: must be a whole number from 0 to 64, not 'two'.",
    f"characters.bandit.legs={10**30}": "legs: must be a whole number from 1 to 12",
    "characters.bandit.items=flial": "items: unknown item 'flial'. Did you mean 'flail'?",
    "characters.bandit.items=flail, sack": "Several names go in a list",
    "characters.bandit.items=none": "unknown item 'none'. For nothing, write [].",
    "characters.bandit.traits=flail": "unknown trait 'flail'. That is one of the [items].",
    "characters.bandit.profile=nobody": "profile: unknown profile 'nobody'.",
    "characters.bandit.expended=flail": "expended: 'flail' is not carried.",
    "characters.bandit.slots.pack=0; characters.bandit.pack=sack": "no slot left for 'sack'.",
    "characters.bandit.slots.hnad=1": "slots.hnad: no item goes there. Did you mean 'hand'?",
    "characters.bandit.slots={hand=1, Hand=2}": "slots.Hand: is given twice.",
    "profiles.a.profile=b; profiles.b.profile=a": "profile: 'a' leads round in a circle.",
    "items.flail.defense=1": "defense: unknown key. Did you mean 'defence'?",
    "items.flail.slots=hands": "flail.slots: unknown slot 'hands'. Did you mean 'hand'?",
    "items.flail.slots=pack": "slots: nothing is active in the pack.",
    "items.flail.slots=mount": 'slots: the mount slot and kind = "mount" go only together.',
    "items.flail.needs=Charge": "flail: needs and enhances are for what is not a weapon.",
    "items.flail.teaches=thresh": "flail.teaches: unknown attack 'thresh'.",
    "items.flail.bonus=1.5": "bonus: 1.5 is no bonus.",
    "items.flail.bonus=51": "bonus: a bonus is from -50 to 50, not 51.",
    "items.flail.bonus=[50, 1]": "bonus: bonuses add up to 51, and the most is 50.",
    "items.flail.defence=[-50, 50, -1]": "defence: bonuses add up to -51, and the most is -50.",
    "items.flail.bonus=+2 vs Soft and Hard": "has several parts.",
    "items.flail.keywords=Devastating (2)": "has a key of its own: devastating = N.",
    "items.flail.keywords=Multi-Attack x2": "has a key of its own: multi_attack = N.",
    "items.flail.keywords=Reach+2": "'Reach+2' has a number, so it belongs in bonus or defence.",
    "items.flail.keywords=Wood, Blunt": "'Wood, Blunt' is several keywords.",
    "items.flail.keywords=Parry": "keywords: only an entry of [attacks] can have Parry.",
    "traits.burly.keywords=Fly": "keywords: unknown key. A trait has grants",
    "zones.road.keywords=Hard": "zones.road.keywords: unknown key. Allowed: terrain",
    "hazards.pit.trigger=[]": "pit.trigger: is empty.",
    "hazards.pit.trigger=Move; hazards.pit.keywords=Grab": "a hazard cannot have Grab.",
    "attacks.attack.standard=false": "attacks: attack, escape and social attack stay standard.",
    "attacks.attack.keywords=Grab": "keywords: the basic attack cannot have Grab.",
    "attacks.grab.keywords=[Grab, Disarm]": "keywords: Grab and Disarm do not combine.",
    "attacks.parry.keywords=Parry": "keywords: an attack with Parry must be Undamaging.",
    "zones.road.hazards=lava": "road.hazards: unknown hazard 'lava'.",
    "zones.road.exits=road": "exits: 'road' cannot lead to itself.",
    "zones.road.at=[1]": "at: must be a list of 2 entries, not [1].",
    "zones.road.terrain=air": "below: missing. An air zone needs a zone to fall into.",
    "zones.road.below=mill": "below: nothing falls through a floor.",
    "zones.road.terrain=water; zones.road.below=mill": 'below water needs terrain = "underwater"',
    "zones.road.terrain=air; zones.road.below=road": "below: leads round in a circle.",
    "zones.mill.terrain=air; zones.mill.below=loft": "can only have a climb, upper zone first.",
    "edges.stair.between=[mill, loft]": "the edge 'ladder' already joins these zones.",
    "edges.ladder.kind=open; edges.ladder.difficulty=5": "difficulty: is for a swim check",
    "red.banned=dance": "banned: unknown verb, attack, item, trait or zone 'dance'.",
    "red.starts_with=luck": "starts_with: unknown item or trait 'luck'.",
    "red.reach=road": "reach: the side already starts there.",
    "red.reach=loft; edges.ladder.kind=drop": "reach: cannot be achieved: no way leads to 'loft'.",
    "red.reach=loft; red.banned=mill": "reach: cannot be achieved: no way leads to 'loft'.",
    "red.carry=sack": "carry_to: missing. carry and carry_to go together.",
    "red.carry=flail; red.carry_to=road": "no character or zone has a 'flail'.",
    f"{CARRY}; red.banned=sack": "carry: cannot be achieved: 'sack' is banned.",
    f"{CARRY}; edges.ladder.kind=drop": "carry: cannot be achieved: no way leads to the 'sack'.",
    f"{CARRY}; red.banned=road": "no way leads from the 'sack' to 'road'.",
    "red.defeat=bandit": "defeat: cannot be achieved: the other side has no 'bandit'.",
    "red.defeat=miller; zones.road.exits=[]": "no way leads to 'miller' in 'mill'.",
    "blue.hold_out=31": "hold_out: cannot be achieved: the game is cut off after 30 turns.",
}


@pytest.mark.parametrize("changes", ERRORS)
def test_an_error_names_its_cause(changes):
    message = refusal(mill, changes)
    assert message.startswith(("--set: ", "mill.toml: "))
    assert ERRORS[changes] in message


def test_pythons_none_is_refused():
    message = refusal(mill, {"profiles.standard.legs": None})
    assert message == "--set: profiles.standard.legs: cannot be None. Leave the key out."


def test_an_error_blames_the_file_that_set_the_key():
    write(MILL.replace('["sack"]', '["sock"]'))
    name = write("max_turns = 9", 'format = 1\nextends = "mill.toml"\n', "short.toml")
    assert refusal(load_game, name).startswith("mill.toml: zones.loft.items: unknown item 'sock'")


def test_wings_make_the_top_of_a_drop_reachable():
    game = mill("red.reach=loft; edges.ladder.kind=drop; characters.bandit.keywords=Fly")
    assert game.rules[0]["sides"][0]["reach"] == game.names.zones.index("loft")


WARNINGS = {
    "items.flail.bonus=+2 vs Sofft": "bonus: nothing has the keyword 'Sofft'. Did you mean 'Soft'?",
    "items.sack.defence=+2 vs Non-Ghostly": "defence: nothing has the keyword 'Ghostly'.",
    "hazards.pit.trigger=Runn": "trigger: nothing has the keyword 'Runn'. Did you mean 'Run'?",
    f"{BURLY}={{needs='Ghostly', bonus=1}}": "needs: nothing has the keyword 'Ghostly'.",
    "attacks.exorcise.only_against=Ghostly": "only_against: nothing has the keyword 'Ghostly'.",
    "items.flail.keywords=Long-Rnage": "nothing matches it. Did you mean 'Long-Range'?",
    "items.sack.keywords=Fly": 'does nothing for the bearer here. Write grants = ["Fly"].',
    "characters.miller.keywords=Unready": 'never ends. To begin off guard, write starts = "unr',
    "items.sack.defence=Armuor 2": "'Armuor' is a new name, so it adds to 'Armour'.",
    f"{BURLY}={{needs='Charge', defence=2}}": "burly.needs: has no effect.",
    "items.flial.kind=weapon": "flial: is new, and nothing uses it. Did you mean 'flail'?",
    "traits.swimer.swim=1": "swimer: is new, and nothing uses it. Did you mean 'swimmer'?",
    "profiles.standrad.legs=4": "is new, and nothing uses it. Did you mean 'standard'?",
    "hazards.smoek.trigger=Move": "is new, and nothing uses it. Did you mean 'smoke'?",
    "attacks.parri.bonus=1": "is new, and nothing uses it. Did you mean 'parry'?",
    "items.flail.size=3; characters.bandit.items=flail": "'flail' can be carried but never used",
    "zones.cellar.light=-2": "zones.cellar: no exit or edge leads to it.",
    "zones.a.exits=b; zones.b.light=1": "zones.a: no way joins it to 'road'.",
    "edges.ladder.defence=3": "defence: has no effect, since the edge's kind is not door or wall.",
    "red.hold_out=9; blue.hold_out=8": "red.hold_out: cannot be achieved: blue holds out first",
    "red.kill=miller; red.banned=coup de grace": "kill: cannot be achieved: coup de grace is ban",
    "red.reach=mill; red.banned=[move, run, charge, sneak]": "every way of moving is banned.",
    f"{CARRY}; red.banned=[equip, steal]": "cannot be achieved: equip and steal are banned",
    f"{CARRY}; red.starts_with=sack": "carry_to: the side starts there with the item",
}


@pytest.mark.parametrize("changes", WARNINGS)
def test_a_warning_names_its_cause(changes):
    with pytest.warns(RulesWarning) as caught:
        mill(changes)
    [message] = [str(each.message) for each in caught]
    assert message.startswith(("--set: ", "mill.toml: "))
    assert WARNINGS[changes] in message


def test_a_new_map_laid_over_a_shipped_one_is_pointed_to_the_library():
    text = "[zones]\nfen = { exits = ['bog'] }\nbog = {}"
    with pytest.warns(RulesWarning, match='zones.fen: .* extends = "skirmish:library"'):
        load_game(write(text, 'format = 1\nextends = "skirmish"\n'))


def numbered(count, entry):
    return {f"n{index}": entry for index in range(count)}


def with_zones(count):
    return {"zones": numbered(count - 3, {"exits": ["road"]})}


def with_doors(count):
    zones = list(numbered(20, {}))
    pairs = [[hub, zone] for hub in ("road", "mill") for zone in zones][:count]
    edges = {" ".join(pair): {"between": pair, "kind": "door"} for pair in pairs}
    return {"zones": numbered(20, {}), "edges": edges}


def with_entries(table, key, count, entry):
    return {table: numbered(count, entry), key: list(numbered(count, entry))}


def with_attacks(count):
    return {"attacks": numbered(count - len(mill().names.attacks), {"standard": True})}


def with_slots(count):
    return {"characters.bandit.slots": numbered(count - len(mill().names.slots), 1)}


def with_carried(count):
    return {"items.sack.slots": "slotless", "characters.bandit.items": ["sack"] * count}


def with_ancestors(count):
    return {f"profiles.n{index}.profile": f"n{index + 1}" for index in range(count - 1)} | {
        f"profiles.n{count - 1}.legs": 4,
        "characters.bandit.profile": "n0",
    }


LIMITS = {
    "characters": (terms.MAX_CHARACTERS, lambda n: {"characters.bandit.count": n - 1}),
    "zones": (terms.MAX_ZONES, with_zones),
    "doors and walls": (terms.MAX_BARRIERS, with_doors),
    "items": (terms.MAX_ITEMS, lambda n: {"zones.loft.items": ["sack"] * n}),
    "kinds of item and trait in play": (
        terms.MAX_KINDS - 1,
        lambda n: with_entries("items", "zones.loft.items", n, {"kind": "gear"}),
    ),
    "attacks in play": (terms.MAX_ATTACKS, with_attacks),
    "items on one character": (terms.MAX_CARRIED, with_carried),
    "traits": (
        terms.MAX_TRAITS,
        lambda n: with_entries("traits", "characters.bandit.traits", n, {}),
    ),
    "kinds of slot": (terms.MAX_SLOTS, with_slots),
    "names of defence bonuses": (
        terms.MAX_DEFENCE_NAMES,
        lambda n: {"items.sack.defence": [f"{chr(65 + index) * 3} 1" for index in range(n)]},
    ),
    "hazards in play": (
        terms.MAX_HAZARDS,
        lambda n: with_entries("hazards", "zones.loft.hazards", n, {"trigger": "Move"}),
    ),
    "profiles based on each other": (16, with_ancestors),
}


@pytest.mark.parametrize("what", LIMITS)
def test_a_limit_can_be_reached_but_not_passed(what):
    most, changes = LIMITS[what]
    assert_round_trip(mill(changes(most)))
    expected = f"there are {most + 1} {what}, and the most is {most}."
    assert refusal(mill, changes(most + 1)).endswith(expected)


def test_the_last_of_the_most_characters_can_be_a_target():
    sides = mill("characters.bandit.count=63; red.defeat=miller").rules[0]["sides"]
    assert sides[0]["to_defeat"] == sides[1]["members"] == -(2**63)


def test_the_limits_of_one_entry():
    most = terms.MAX_MATCHUPS
    game = mill({"items.sack.bonus": ["+1 vs Soft"] * most, "items.sack.multi_attack": 4})
    boost = kind_of(game, "sack")["boost"]
    assert (boost["bonuses"]["count"], boost["multi_attack"]) == (most, terms.MAX_REPEATS)
    message = refusal(mill, {"items.sack.bonus": ["+1 vs Soft"] * (most + 1)})
    assert message.endswith(f"bonus: at most {most} bonuses can depend on a keyword.")
    assert "from 1 to 4, not 5" in refusal(mill, "items.sack.multi_attack=5")


def test_each_keyword_that_is_matched_has_a_bit_up_to_the_limit():
    def matching(count):
        words = list(numbered(count, None))
        return {"hazards.pit.trigger": words, "items.sack.keywords": words}

    most = terms.MAX_MATCHED
    in_library = int(refusal(mill, matching(most)).split("there are ")[1].split()[0]) - most
    bits = int(kind_of(mill(matching(most - in_library)), "sack")["keywords"]["other"])
    assert bits > 0
    assert bits.bit_count() >= most - in_library
    expected = f"there are {most + 1} keywords to match against, and the most is {most}."
    assert refusal(mill, matching(most - in_library + 1)).endswith(expected)


def test_no_blow_can_outgrow_an_observation():
    charms = {"items.sack.devastating": 20, "zones.loft.items": ["sack"] * 12}
    mill(charms | {"unarmed.devastating": 9})
    message = refusal(mill, charms | {"unarmed.devastating": 10})
    assert message.startswith("--set: items.sack.devastating: ")
    assert message.endswith("one blow could deal 251 injuries, and the most is 250.")


def test_a_description_may_have_joined_emoji():
    text = "A fencer \U0001f93a\u200d\u2640\ufe0f"
    assert load_game("skirmish", {"description": text}).settings["description"] == text
