"""Stealth and social keys in scenario files, and entries that share a name with the library's."""

import warnings
from pathlib import Path

import numpy as np
import pytest

from salle.envs import InputError, RulesWarning, load_game, skirmish_v0
from salle.envs.core.layout import BOUND
from salle.envs.skirmish import terms
from salle.envs.skirmish.terms import Keyword, Slot

pytestmark = [
    pytest.mark.usefixtures("in_tmp"),
    pytest.mark.filterwarnings("error::salle.envs.RulesWarning"),
]

PLAIN = """
[characters]
spy = { side = "red", zone = "lane" }
clerk = { side = "blue", zone = "office" }

[zones]
lane = { exits = ["office"] }
office = {}
"""
WITH_A_GONG = PLAIN + '[objects]\ngong = { zone = "office", bell = 20 }\n'
SPY = "characters.spy"
VEST = f"{SPY}.items=leather; {SPY}.concealed=leather"
ARMED = f"{SPY}.items=[sword, leather]"
TAUNT = "attacks.taunt.standard=true; attacks.taunt.keywords"


def write(text, base="skirmish:library", name="spy.toml"):
    Path(name).write_text(f'format = 1\nextends = "{base}"\n{text}', encoding="utf-8")
    return name


def load(changes=(), text=WITH_A_GONG):
    return load_game(write(text), changes.split("; ") if isinstance(changes, str) else changes)


def refusal(changes):
    with warnings.catch_warnings(action="ignore"), pytest.raises(InputError) as caught:
        load(changes)
    return str(caught.value)


def assert_round_trip(game):
    Path("printed.toml").write_text(game.export(False)["rules.toml"], encoding="utf-8")
    assert load_game("printed.toml").rules.tobytes() == game.rules.tobytes()


def concealed(game):
    flags = game.rules[0]["items"]["concealed"]
    return [kind for kind, flag in zip(game.names.kinds, flags, strict=False) if flag]


ERRORS = {
    f"{SPY}.concealed=daggar": "concealed: unknown item 'daggar'. Did you mean 'dagger'?",
    f"{SPY}.concealed=true": "concealed: must be a list, not true.",
    f"{SPY}.concealed=dagger": "spy.concealed: 'dagger' is not carried by 'spy'.",
    f"{SPY}.concealed=dagger; red.starts_with=sword": "'dagger' is not carried by 'spy'.",
    f"profiles.mole.concealed=letter; {SPY}.profile=mole": "profiles.mole.concealed: 'letter' is",
    f"{SPY}.pockets=dagger; {SPY}.concealed=[dagger, dagger]": "more often than it is carried",
    f"{SPY}.items=dagger; {SPY}.concealed=dagger": "it is in the hand, and not in pockets or worn.",
    f"{SPY}.pack=dagger; {SPY}.concealed=dagger": "it is in the pack",
    f"{SPY}.items=horse; {SPY}.concealed=horse": "cannot conceal 'horse': it is a mount.",
    f"{SPY}.items=gill charm; {SPY}.concealed=gill charm": "it grants keywords or Social Defence",
    f"{SPY}.items=[mail, jerkin]; {SPY}.traits=layered; {SPY}.concealed=mail": "several layers",
    f"{SPY}.starts=hidden": "starts: 'hidden' is unknown.",
    f"{SPY}.familiarity=5": "familiarity: must be a whole number from 0 to 4, not 5.",
    f"{SPY}.gender=Female": "gender: unknown key. Put Male or Female among its keywords.",
    f"{SPY}.peaceful=true": "peaceful: unknown key. It is for a whole side",
    f"{SPY}.prefers=Male, Female": "'Male, Female' is several keywords.",
    "traits.sly.stealth=3": 'stealth: unknown key. A trait or gear adds to it with needs = ["Stea',
    "items.dagger.concealed=true": "concealed: unknown key. A character lists what it hides",
    "items.dagger.conceal=21": "conceal: must be a whole number from -20 to 20, not 21.",
    "items.livery.social_defence=Rank 2": "social_defence: 'Rank 2' is no bonus.",
    "zones.office.off_limits=true": "off_limits: names the one side that trespasses there",
    "zones.office.off_limits=spy": "off_limits: 'spy' is unknown.",
    "red.off_limits=office": "red.off_limits: unknown key. Each zone names the side",
    "zones.office.bell=20": "bell: unknown key. Write [objects.NAME]",
    "objects.gong=20": "objects.gong: must be a table.",
    "objects.desk.defence=3": "desk.zone: missing.",
    "objects.gong.zone=ofice": "gong.zone: unknown zone 'ofice'. Did you mean 'office'?",
    "objects.gong.bell=true": "bell: must be a whole number from 0 to 50, not true.",
    "edges.Gong.between=[lane, office]; edges.Gong.kind=door": "a door or a wall has this name.",
    "attacks.distract.manners=scarry": "manners: unknown manner 'scarry'. Did you mean 'scary'?",
    "attacks.distract.manners=none": "unknown manner 'none'. Allowed: friendly",
    "attacks.knock.manners=scary": "manners: is for a social attack. Add Social to its keywords.",
    "attacks.social attack.manners=[]": "manners: is empty. Ban the attack instead.",
    "attacks.social attack.keywords=Weak": "'social attack' must have Social.",
    "attacks.social attack.keywords=[Social, Parry, Undamaging]": "basic attack cannot have Parry.",
    "attacks.attack.keywords=Social": "'attack' must not have Social.",
    f"{TAUNT}=[Social, Knock]; attacks.taunt.manners=scary": "a social attack cannot have Knock.",
    "attacks.social attack.keywords=[Social, Knock]": "a social attack cannot have Knock.",
    f"{TAUNT}=[Social, Undamaging, Parry, Distract]": "Parry and Distract do not combine.",
    "rulings.alert_turns=0": "alert_turns: must be a whole number from 1 to 500, not 0.",
    "profiles.standard.replace=true": "replace: the standard profile can only be changed.",
}


@pytest.mark.parametrize("changes", ERRORS)
def test_an_error_names_its_cause(changes):
    message = refusal(changes)
    assert message.startswith(("--set: ", "spy.toml: "))
    assert ERRORS[changes] in message


WARNINGS = {
    "traits.sly.grants=Sneak": "grants: 'Sneak' is no ability",
    f"{SPY}.keywords=Scary": "keywords: 'Scary' is no ability",
    f"{SPY}.keywords=Hidden": "'Hidden' hides nobody.",
    "items.sword.keywords=Scary": "keywords: 'Scary' does nothing in a normal attack.",
    "traits.sly.adds=Distract": "adds: 'Distract' does nothing in a normal attack.",
    "items.towel.keywords=Stealth": 'For a bonus, give a trait or gear needs = ["Stealth"]',
    "items.towel.keywords=Disguise": "'Disguise' does nothing here. Write disguise = N.",
    "items.mail.keywords=Loud": 'Write grants = ["Loud"].',
    "items.horse.conceal=2": "conceal: has no effect.",
    f"{TAUNT}=Distract": "'Distract' does nothing in a normal attack. A social one needs Social",
    f"{TAUNT}=[Social, Scary]": 'To limit the attack, write manners = ["scary"].',
    f"{TAUNT}=[Social, Knock]": "cannot have Knock, so this is a normal one.",
    f"{TAUNT}=[Social, Undamaging]": "keywords: a hit does nothing.",
    f"{TAUNT}=Social; attacks.taunt.manners=[]": "has Social but no manners",
    "traits.orator.adds=Knock": "'Knock' does nothing in a social attack",
    "traits.sneaky.bonus=3": "bonus: goes to normal attacks only.",
    "traits.sly.bonus=+3 vs Stealth": 'bonus: "vs" is matched against the target, which never',
    "traits.wary.defence=+3 vs Social": "which lack 'Social'. Write social_defence.",
    "traits.wary.social_defence=+3 vs Sharp": "no social attack or stealth action has 'Sharp'.",
    "traits.wary.social_defence=+3 vs Seductiv": "Did you mean 'Seductive'?",
    "traits.orator.bonus=+3 vs Metal": "bonus: a Social Defence lacks 'Metal'",
    "traits.stealthy.devastating=1": "devastating: has no effect. Only bonus adds",
    f"{SPY}.prefers=Femal": "prefers: no character has 'Femal'. Did you mean 'Female'?",
    f"profiles.fop.prefers=Rich; {SPY}.profile=fop": "profiles.fop.prefers: no character has",
    f"{SPY}.counts_as=Mael": "'Mael' is no gender, and nothing matches it. Did you mean 'Male'?",
    f"{SPY}.species=human; characters.clerk.species=humans": "is a mismatch with 'human'.",
    "objects.alarm bell.zone=lane": "cannot be rung. Give it a loudness",
    "zones.office.off_limits=blue; characters.clerk.starts=calm": "the side that trespasses there",
    "edges.pit={between=['lane', 'office'], kind='gap', height=2}": "height: has no effect",
    "red.banned=[move, run, charge]": "can still move, since sneak is not banned.",
}


@pytest.mark.parametrize("changes", WARNINGS)
def test_a_warning_names_its_cause(changes):
    with pytest.warns(RulesWarning) as caught:
        load(changes)
    [message] = [str(each.message) for each in caught]
    assert message.startswith(("--set: ", "spy.toml: "))
    assert WARNINGS[changes] in message


@pytest.mark.parametrize(
    "changes",
    [
        f"{ARMED}; items.sword.keywords=[Steel, Loud]; items.leather.keywords=[Hide, Scaly]",
        f"{TAUNT}=[Social, Knock]; attacks.taunt.manners=[]",
        f"{ARMED}; items.leather.keywords=Hide; items.sword.bonus=+1 vs Hide",
        f"{ARMED}; {SPY}.keywords=Scary; items.sword.bonus=-2 vs Scary",
        f"{SPY}.keywords=Rich; characters.clerk.prefers=[Rich, Female]",
        f"{SPY}.counts_as=[Male, Rich]; traits.orator.bonus=+2 vs Rich",
        f"{SPY}.traits=[orator, watchful]; traits.orator.adds=Distract; "
        "traits.watchful.social_defence=[1, +2 vs Sneak]",
        "edges.pit={between=['lane', 'office'], kind='gap', difficulty=12}",
    ],
)
def test_a_sound_use_gets_no_warning(changes):
    assert_round_trip(load(changes))


def test_a_skill_can_need_the_keyword_of_one_social_attack():
    game = load(f"{TAUNT}=[Social, Jibe]; traits.wit={{needs='Jibe', bonus=2}}; {SPY}.traits=wit")
    rules = game.rules[0]
    assert rules["kinds"][rules["sheets"][0]["traits"][0]]["subtle"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [("items=[]", ["dagger"]), ("pockets=cudgel", []), ("pockets=[letter, dagger]", ["dagger"])],
)
def test_a_profiles_concealed_item_goes_with_the_list_that_had_it(changes, expected):
    assert concealed(load(f"{SPY}.profile=thief; {SPY}.{changes}")) == expected


def test_a_concealed_item_can_be_banned():
    assert load(VEST).intervene(0, ban=["leather"]).names.kinds == ()


def test_a_gift_that_sends_a_concealed_item_to_a_pocket_leaves_it_concealed():
    assert concealed(load(VEST).intervene(0, give=["mail"])) == ["leather"]


@pytest.mark.parametrize(
    ("changes", "intervention"),
    [
        (f"{VEST}; {SPY}.traits=layered", {"give": ["mail"]}),
        (f"{VEST}; {SPY}.slots.pocket=0", {"give": ["mail"]}),
        (f"{SPY}.items=[maul, dagger]; {SPY}.concealed=dagger", {"ban": ["maul"]}),
    ],
)
def test_an_intervention_that_shows_a_concealed_item_only_warns(changes, intervention):
    game = load(changes)
    with pytest.warns(RulesWarning, match="unconcealed. After red's banned and starts_with"):
        assert concealed(game.intervene(0, **intervention)) == []


def test_an_inherited_object_can_be_removed():
    game = load("objects.gong.zone=None")
    assert (game.names.barriers, game.rules[0]["bells"]) == ((), 0)


def test_objects_share_a_limit_with_doors_and_walls():
    def bells(count):
        return {"objects": {f"n{n}": {"zone": "lane", "bell": 1} for n in range(count - 1)}}

    most = terms.MAX_BARRIERS
    assert load(bells(most)).rules[0]["bells"] == 2**most - 1
    assert refusal(bells(most + 1)).endswith(f"doors, walls and objects, and the most is {most}.")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("sign", [1, -1])
def test_the_most_extreme_numbers_fit_the_engine_and_an_observation(sign):
    def most(way, keyword):
        return [50 * way, *[f"{50 * way:+} vs {keyword}"] * terms.MAX_MATCHUPS]

    charm = {"needs": ["Social", "Stealth"], "bonus": most(sign, "Animal")}
    charm["social_defence"] = most(-sign, "Animal")
    gear = {"kind": "gear", "slots": "slotless", "conceal": 20 * sign, "disguise": 20}
    traits = {f"n{n}": charm for n in range(terms.MAX_TRAITS)}
    sheet = {"traits": list(traits), "items": ["charm"] * terms.MAX_CARRIED, "yells": True}
    sheet |= {"social_defence": -20 if sign > 0 else 99, "max_injuries": 99, "starts": "calm"}
    rulings = "alert_bonus fight_noise loud_noise crowd_penalty appearance_modifier most_disguise"
    game = load(
        {
            "rulings": dict.fromkeys(rulings.split(), 20) | {"alert_turns": 500},
            "items.charm": charm | gear,
            "traits": traits,
            "profiles.standard": sheet,
            "objects.gong.bell": 50,
            "zones.lane.off_limits": "blue",
            "red.banned": ["equip", "drop", "disarm"],
            "blue.banned": ["equip", "drop", "disarm"],
            "max_turns": 15,
        }
    )
    env, luck = skirmish_v0.env(game), np.random.default_rng(0)
    env.reset(seed=0)
    for _ in env.agent_iter():
        seen, _, terminated, truncated, _ = env.last()
        assert np.abs(seen["observation"]).max() <= BOUND
        is_over = terminated or truncated
        env.step(None if is_over else luck.choice(np.flatnonzero(seen["action_mask"])))


COINED = """
[profiles.{thief}]
{replace}
items = ["{towel}", "{livery}"]
traits = ["{stealthy}"]

[items.{towel}]
{replace}
kind = "weapon"

[items.{livery}]
{replace}
kind = "armour"
defence = 2

[traits.{stealthy}]
{replace}
defence = 2

[characters.rogue]
side = "red"
zone = "lane"
profile = "{thief}"
"""
TAKEN = {name: name for name in ("thief", "towel", "livery", "stealthy")}


@pytest.mark.parametrize("unrelated", ["", "[rulings]\nhide_bonus = 1\n"])
def test_an_entry_changes_the_librarys_whatever_else_the_file_has(unrelated):
    with warnings.catch_warnings(action="ignore"):
        game = load(text=PLAIN + COINED.format(replace="", **TAKEN) + unrelated)
        assert_round_trip(game)
    assert game.settings["profiles"]["thief"]["pockets"] == ["dagger"]
    assert game.settings["traits"]["stealthy"] == {"needs": ["Stealth"], "bonus": 3, "defence": 2}


def test_with_replace_an_entry_is_as_if_it_had_a_name_of_its_own():
    game = load(text=PLAIN + COINED.format(replace="replace = true", **TAKEN))
    own_names = {name: f"my_{name}" for name in TAKEN}
    renamed = load(text=PLAIN + COINED.format(replace="", **own_names))
    assert game.rules.tobytes() == renamed.rules.tobytes()
    assert_round_trip(game)


@pytest.mark.parametrize("name", ["finery", "livery", "towel", "jewel"])
@pytest.mark.parametrize("kind", ["weapon", "armour", "clothing", "gear"])
def test_a_file_opens_whatever_kind_it_makes_of_a_library_item(name, kind):
    with warnings.catch_warnings(action="ignore"):
        game = load(f"{SPY}.items={name}", text=f"{PLAIN}[items.{name}]\nkind = '{kind}'")
    assert game.names.kinds == (name,)


def test_a_file_that_extends_a_replaced_entry_changes_that_one():
    base = write(PLAIN + "[items.towel]\nkind = 'weapon'\nbonus = 2\nreplace = true", name="a.toml")
    game = load_game(write("[items.Towel]\nkind = 'gear'", base))
    assert game.settings["items"]["towel"] == {"kind": "gear", "bonus": 2, "replace": True}


def test_a_change_to_a_social_attack_keeps_its_manners():
    game = load(text=PLAIN + "[attacks.distract]\nbonus = 2")
    assert game.rules[0]["attacks"][game.names.attacks.index("distract")]["manners"]


def test_replace_drops_the_inherited_keys():
    game = load(f"items.sword={{replace=true, kind='gear'}}; {SPY}.items=sword")
    assert game.rules[0]["items"][0]["slot"] == Slot.POCKET
    assert_round_trip(game)


@pytest.mark.parametrize("name", ["distract", "disguise", "prevent alarm", "social parry", "taunt"])
@pytest.mark.parametrize("keywords", ['["Knock"]', '["Social", "Knock"]'])
def test_an_attack_that_acts_on_the_body_is_a_normal_one(name, keywords):
    with warnings.catch_warnings(action="ignore"):
        game = load(text=f"{PLAIN}[attacks.'{name}']\nstandard = true\nkeywords = {keywords}")
        assert_round_trip(game)
    attack = game.rules[0]["attacks"][game.names.attacks.index(name)]
    assert not attack["manners"]
    assert attack["boost"]["keywords"]["core"] & Keyword.KNOCK


def test_a_ban_and_a_gift_can_name_the_files_own_things():
    text = "Ring = { exits = ['lane'] }\n[traits.finery]\ndefence = 1\n"
    game = load(text=f"{PLAIN}{text}[red]\nbanned = 'Ring'\nstarts_with = 'finery'")
    side = game.rules[0]["sides"][0]
    assert (side["banned_zones"], side["banned_moves"]) == (1 << 2, 0)
    assert (game.names.kinds, game.rules[0]["sheets"][0]["trait_count"]) == ((), 1)


def test_a_file_can_have_sixteen_attacks_of_its_own():
    game = load(text=PLAIN + "".join(f"[attacks.n{n}]\nstandard = true\n" for n in range(16)))
    assert {f"n{n}" for n in range(16)} <= set(game.names.attacks)
