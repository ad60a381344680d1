"""Every rule in the manual has a test of its own.

A rule is a list item or table row that opens with a bold name. A test claims one with
`@pytest.mark.rule("Its name")`. The tests are read rather than collected, so that the answer does
not depend on which of them were selected.
"""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = {"duel": "duel.md", "skirmish": "skirmish-*.md"}

CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
RULE = re.compile(r"^ *(?:[-*+] |\d+\. |\|) *\*\*([^*\n]+?)\.?\*\*", re.MULTILINE)
SKIPS = {"skip", "skipif", "xfail", "importorskip"}


def problems_with(game, root=ROOT):
    pages = sorted((root / "docs").glob(PAGES[game]))
    listed, claimed = Counter(), set()
    if not pages:
        yield f"no page matches {PAGES[game]}"
    for page in pages:
        text = CODE.sub("code", page.read_text("utf-8"))
        names = RULE.findall(text)
        listed.update(names)
        if not names:
            yield f"{page.name} lists no rules"
        for line in RULE.sub("", text).splitlines():
            if "**" in line:
                yield f"{page.name} has bold that names no rule: {line.strip()}"
    yield from (f"'{name}' is listed twice" for name, count in listed.items() if count > 1)

    for path in sorted((root / "tests/envs" / game).rglob("test_*.py")):
        module = ast.parse(path.read_text("utf-8"))
        unread = {node for node in ast.walk(module) if is_claim(node)}
        for test, is_skipped in collect(module):
            claims = [node for node in test.decorator_list if is_claim(node)]
            unread -= set(claims)
            where = f"{path.name}::{test.name}"
            if len(claims) > 1:
                yield f"{where} claims more than one rule"
            if claims and is_skipped:
                yield f"{where} claims a rule but may be skipped or fail"
            for name in map(name_in, claims):
                claimed.add(name)
                if name not in listed:
                    yield f"{where} claims '{name}', which is not listed"
        for line in sorted(node.lineno for node in unread):
            yield f"{path.name}:{line} has a claim that is not on a test"
    yield from (f"'{name}' has no test" for name in listed if name not in claimed)


def is_claim(node):
    return isinstance(node, ast.Call) and ast.unparse(node.func).endswith("mark.rule")


def name_in(claim):
    """Anything but one literal is given as written, and so matches no rule."""
    match claim:
        case ast.Call(args=[ast.Constant(name)], keywords=[]):
            return name
    return ast.unparse(claim)


def collect(scope, is_skipped=False, skipping=frozenset(SKIPS)):
    """Each test of a module or a class, and whether a skip or an xfail can reach it."""
    for node in scope.body:
        if isinstance(node, ast.Assign) and mentions(skipping, node.value):
            skipping |= set(map(ast.unparse, node.targets))  # an alias, or a list of cases
            is_skipped |= "pytestmark" in skipping or mentions({"importorskip"}, node.value)
        elif not isinstance(node, ast.FunctionDef | ast.ClassDef):
            is_skipped |= mentions(SKIPS, node)
    for node in scope.body:
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            yield node, is_skipped or mentions(skipping, node)
        elif isinstance(node, ast.ClassDef) and node.name.startswith("Test"):
            is_marked = any(mentions(skipping, mark) for mark in node.decorator_list)
            yield from collect(node, is_skipped or is_marked, skipping)


def mentions(names, tree):
    words = (getattr(node, "attr", None) or getattr(node, "id", None) for node in ast.walk(tree))
    return not names.isdisjoint(words)


@pytest.mark.parametrize("game", PAGES)
def test_every_listed_rule_has_a_test_of_its_own(game):
    problems = list(problems_with(game))
    assert not problems, "\n".join(problems)


class TestTheCheck:
    PAGE = "- **Lunge.** It hits.\n"
    CLAIM = '@pytest.mark.rule("Lunge")\n'
    TEST = "def test_it(): pass\n"
    CLASS = f"class TestIt:\n    {CLAIM}    {TEST}"

    @pytest.fixture
    def check(self, tmp_path):
        def problems(pages=(self.PAGE,), tests=self.CLAIM + self.TEST, folder="skirmish"):
            files = {f"docs/skirmish-{n}.md": page for n, page in enumerate(pages)}
            for name, text in (files | {f"tests/envs/{folder}/test_a.py": tests}).items():
                (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / name).write_text(text, "utf-8")
            return list(problems_with("skirmish", tmp_path))

        return problems

    @pytest.mark.parametrize(
        "page", [PAGE, "  12. **Lunge.** It hits.", "| **Lunge** | It hits |", PAGE + "`2**3`"]
    )
    @pytest.mark.parametrize("tests", [CLAIM + TEST, CLASS])
    def test_a_listed_and_claimed_rule_passes(self, check, page, tests):
        assert check([page], tests) == []

    def test_a_rule_without_a_test_fails(self, check):
        assert check([self.PAGE, "- **Duck.** It misses."]) == ["'Duck' has no test"]

    def test_a_claim_among_the_other_games_tests_does_not_count(self, check):
        assert check(folder="duel") == ["'Lunge' has no test"]

    def test_a_test_that_claims_two_rules_fails(self, check):
        tests = '@pytest.mark.rule("Duck")\n' + self.CLAIM + self.TEST
        assert check([self.PAGE, "- **Duck.** It misses."], tests) == [
            "test_a.py::test_it claims more than one rule"
        ]

    @pytest.mark.parametrize("claimed", ['"Lung"', '"Lunge", "Duck"', "NAME", ""])
    def test_a_claim_of_anything_but_one_listed_name_fails(self, check, claimed):
        unlisted, untested = check(tests=f"@pytest.mark.rule({claimed})\n{self.TEST}")
        assert unlisted.endswith("which is not listed")
        assert untested == "'Lunge' has no test"

    @pytest.mark.parametrize("holder", ["def helper(): pass", "class TestIt: pass"])
    def test_a_claim_that_is_not_on_a_test_fails(self, check, holder):
        assert check(tests=self.CLAIM + holder) == [
            "test_a.py:1 has a claim that is not on a test",
            "'Lunge' has no test",
        ]

    @pytest.mark.parametrize(
        "tests",
        [
            "@pytest.mark.skip\n" + CLAIM + TEST,
            CLAIM + "@pytest.mark.skipif(True, reason='')\n" + TEST,
            CLAIM + "@pytest.mark.xfail\n" + TEST,
            CLAIM + "def test_it(): pytest.skip()",
            "@pytest.mark.skip\n" + CLASS,
            CLAIM + TEST + "pytestmark = [pytest.mark.xfail]",
            "pytest.skip(allow_module_level=True)\n" + CLASS,
            "torch = pytest.importorskip('torch')\n" + CLAIM + TEST,
            "later = pytest.mark.skip\n@later\n" + CLAIM + TEST,
            "CASES = [pytest.param(1, marks=pytest.mark.xfail)]\n"
            "@pytest.mark.parametrize('n', CASES)\n" + CLAIM + TEST,
        ],
    )
    def test_a_claim_by_a_test_that_need_not_pass_fails(self, check, tests):
        assert check(tests=tests) == ["test_a.py::test_it claims a rule but may be skipped or fail"]

    def test_a_test_that_claims_nothing_may_be_skipped(self, check):
        other = "later = pytest.mark.skip\n@later\ndef test_other(): pass\n"
        assert check(tests=other + self.CLAIM + self.TEST) == []

    @pytest.mark.parametrize("pages", [[PAGE + PAGE], [PAGE, PAGE]])
    def test_a_name_listed_twice_in_a_game_fails(self, check, pages):
        assert check(pages) == ["'Lunge' is listed twice"]

    def test_a_page_without_rules_fails(self, check):
        assert check([self.PAGE, "- It misses."]) == ["skirmish-1.md lists no rules"]

    def test_a_game_without_pages_fails(self, check):
        assert check([], self.TEST) == ["no page matches skirmish-*.md"]

    def test_bold_that_names_no_rule_fails(self, check):
        assert check([self.PAGE + "A **Duck** misses."]) == [
            "skirmish-0.md has bold that names no rule: A **Duck** misses."
        ]
