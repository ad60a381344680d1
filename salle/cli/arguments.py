"""The commands' arguments and help."""

from argparse import SUPPRESS, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable
from typing import Any

from salle.play.arguments import add_parsers as add_play_and_replay
from salle.version import VERSION

_NAMES = """\
GAME is a built-in or generated game (see `salle rules`) or your own rules file.
AGENT is one of:
  a bot          random, greedy, tactician; in the duel aggressive and defensive;
                 in the skirmish brawler, wrestler, archer, defender, sneak, charmer
  search         a bot that looks ahead; search:BUDGET sets its games per decision
  a level        novice, adept or master: trained players that come with Salle;
                 master:0.3 lies between novice (0) and master (1)
  a policy       its file, or its run folder; FOLDER@module:Class for your own network
  module:object  your own: a function strategy(view), an object with
                 act(observation) or act_batch, or a MaskablePPO model"""


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="salle",
        description="Train opponents for tabletop combat, score them, and study the rules.",
        epilog=f"Start with: salle study duel\n\n{_NAMES}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"salle {VERSION}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str, takes_rules: bool = True) -> ArgumentParser:
        sub = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=_NAMES if takes_rules else None,
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        sub.add_argument("--json", action="store_true", help="print the result as one JSON value")
        if takes_rules:
            sub.add_argument(
                "--set",
                action="append",
                default=[],
                metavar="KEY=VALUE",
                help="change a rule, such as fighter.hit_points=20; may be repeated",
            )
        return sub

    study = command("study", "find the tactics that dominate a game, and write a report")
    study.add_argument("game", metavar="GAME")
    study.add_argument("--quick", action="store_true", help="with bots alone, in under a minute")
    study.add_argument(
        "--watch", action="store_true", help="take a quick look whenever the rules are saved"
    )
    study.add_argument("--games", type=int, metavar="N", help="against each bot (up to 10,000)")
    _add_training_options(study, "for the whole study (3.5 for a duel, 7.5 for a skirmish)")
    _add_scheduler(study)
    _add_design_commands(command)

    train = command("train", "train one policy on one or more rule sets")
    train.add_argument("games", metavar="GAME", nargs="+")
    _add_training_options(train, "how long to train (3)")
    train.add_argument("--settings", metavar="FILE", help="hyperparameters, in TOML")
    train.add_argument(
        "--setting",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change one, such as learning_rate=1e-3; may be repeated",
    )
    train.add_argument("--seeds", type=int, metavar="N", help="make N runs, and plot them together")
    train.add_argument("--network", metavar="module:Class", help="train a torch module of your own")

    suite = command("suite", "score an agent on 30 rule sets that no level trained on", False)
    suite.add_argument("game", metavar="GAME", help="duel or skirmish")
    suite.add_argument("agent", metavar="AGENT")
    suite.add_argument(
        "--games", type=int, metavar="N", help="for each rule set (400 duels, 80 skirmishes)"
    )
    suite.add_argument("--seed", type=int, default=0)
    suite.add_argument("--out", metavar="DIR", help="also write suite.json and suite.csv")

    match = command("match", "score one agent against another")
    match.add_argument("game", metavar="GAME")
    match.add_argument("agent", metavar="AGENT", help="the one whose result is given")
    match.add_argument("opponent", metavar="AGENT", help="its opponent")
    match.add_argument("--games", type=int, default=2000, metavar="N", help="in pairs (2000)")
    match.add_argument("--seed", type=int, default=0)
    match.add_argument("--out", metavar="DIR", help="also write the result to DIR/match.json")
    match.add_argument("--trajectories", metavar="FILE", help="save every decision as NPZ")
    match.add_argument("--replays", metavar="DIR", help="save the first games there, to watch")
    match.add_argument("--replay-games", type=int, metavar="N", help="how many to save (10)")
    test = match.add_argument_group("stopping early")
    test.add_argument(
        "--sprt", action="store_true", help="stop once the result is clear, or at --games"
    )
    test.add_argument("--h0", type=float, metavar="SCORE", help="this much is not better (0.5)")
    test.add_argument("--h1", type=float, metavar="SCORE", help="this much is better (0.55)")
    test.add_argument("--alpha", type=float, metavar="P", help="risk of a wrong 'better' (0.05)")
    test.add_argument("--beta", type=float, metavar="P", help="risk of a wrong 'not better' (0.05)")

    tournament = command("tournament", "play every agent against every other, and rate them")
    tournament.add_argument("game", metavar="GAME")
    tournament.add_argument("agents", metavar="AGENT", nargs="*", help="two or more (the bots)")
    tournament.add_argument(
        "--games", type=int, default=2000, metavar="N", help="for each pairing (2000)"
    )
    tournament.add_argument("--seed", type=int, default=0)
    tournament.add_argument("--out", metavar="DIR", help="also write JSON, CSV and an HTML page")
    _add_scheduler(tournament)

    matchups = command("matchups", "play every build against every other, or search for the best")
    matchups.add_argument("game", metavar="GAME")
    matchups.add_argument("--player", metavar="AGENT", help="who plays both sides (tactician)")
    matchups.add_argument(
        "--games", type=int, metavar="N", help="for each pairing (4000 duels, fewer skirmishes)"
    )
    matchups.add_argument(
        "--budget", type=float, metavar="N", help="search for builds of this cost, and judge prices"
    )
    _add_budget(matchups, "first fit master, or --player, to all the pairings for this long")
    matchups.add_argument("--seed", type=int, default=0)
    matchups.add_argument("--out", metavar="DIR", help="also write JSON, CSV and an HTML page")

    add_play_and_replay(command)

    exploit = command("exploit", "train a counter to an agent, to see how exploitable it is")
    exploit.add_argument("game", metavar="GAME")
    exploit.add_argument("agent", metavar="AGENT")
    _add_budget(exploit, "how long to train (3)")
    exploit.add_argument("--games", type=int, metavar="N", help="for the result (up to 20,000)")
    exploit.add_argument("--seed", type=int, default=0)
    exploit.add_argument(
        "--exact",
        action="store_true",
        help="solve a small game such as duel:pocket; trains too if given a budget",
    )
    exploit.add_argument("--out", metavar="DIR", help="keep the counter's policy and the result")

    export = command("export", "write a policy as ONNX, to run without Salle")
    export.add_argument("game", metavar="GAME")
    export.add_argument("agent", metavar="AGENT", help="a level, a policy file or a run folder")
    export.add_argument("--out", metavar="DIR", help="or FILE.onnx (exported, exported-2, ...)")
    export.add_argument("--seed", type=int, default=0, help="for the sample positions")

    levels = command("levels", "train a novice, an adept and a master for some rules")
    levels.add_argument("game", metavar="GAME", help="duel or skirmish remakes Salle's own")
    levels.add_argument("levels", metavar="LEVEL", nargs="*", help="(all three)")
    levels.add_argument("--out", metavar="DIR", default="runs/levels", help="(runs/levels)")
    levels.add_argument("--scale", type=float, default=1.0, help="multiplies the training (1)")
    _add_device(levels)

    rules = command("rules", "list the built-in games, or check one and print it in full")
    rules.add_argument("game", metavar="GAME", nargs="?")
    rules.add_argument("--out", metavar="DIR", help="write rules.toml, and a duel's cards.csv")
    rules.add_argument(
        "--picture", metavar="FILE.png", help="draw the map, with who can see and hit whom at first"
    )

    for writer in (match, tournament, matchups, suite, exploit, export, levels, rules):
        writer.add_argument("--overwrite", action="store_true", help="replace files that exist")

    bench = command("bench", "measure speed beside other libraries", takes_rules=False)
    bench.add_argument(
        "figures",
        metavar="FIGURE",
        nargs="*",
        help="start, batch, pgx, rlcard, threads, pettingzoo, self-play, sb3, large-batch, "
        "skirmish-batch, smax, magent, vector, float16, skirmish-large-batch, "
        "skirmish-threads, skirmish-pettingzoo, skirmish-scale, heist-batch (the default); growth, "
        "study, strength, skirmish-start, skirmish-study, skirmish-strength, heist-strength, "
        "ballroom-strength, held-out-strength, master, master-held-out, skirmish-master, "
        "skirmish-master-habits, skirmish-master-held-out; or all",
    )
    bench.add_argument("--seconds", type=float, default=1.5, help="for each turn (1.5)")
    bench.add_argument("--rounds", type=int, default=5, help="turns for Salle and the peer (5)")
    return parser


def _add_design_commands(command: Callable[[str, str], ArgumentParser]) -> None:
    compare = command("compare", "show what a change of rules does to balance and tactics")
    compare.add_argument("old", metavar="OLD")
    compare.add_argument("new", metavar="NEW", nargs="?", help="--set changes this one (OLD)")

    sweep = command("sweep", "measure balance, length and a tactic's worth as a setting varies")
    sweep.add_argument("game", metavar="GAME")
    sweep.add_argument("setting", metavar="KEY=a,b,c", help="or KEY=least..most, in whole numbers")

    tune = command("tune", "search settings for rules that meet your goals, and write them")
    tune.add_argument("game", metavar="GAME")
    tune.add_argument("settings", metavar="KEY=least..most", nargs="+", help="or KEY=a,b,c")
    tune.add_argument("--trials", type=int, default=16, metavar="N", help="(16)")

    check = command("check", "test a game against your goals; exits with 0 only if all pass")
    check.add_argument("game", metavar="GAME")
    check.add_argument("--strict", action="store_true", help=SUPPRESS)  # as every check is

    repeated: dict[str, Any] = {"action": "append", "default": []}
    for parser in (compare, sweep):
        parser.add_argument(
            "--tactic", metavar="NAME", help="measure this one; may be repeated", **repeated
        )
    for parser in (tune, check):
        example = "add to the file's [goals], as first_mover=0.48..0.52 or max_worth=0.15"
        parser.add_argument("--goal", metavar="KEY=VALUE", help=example, **repeated)
    for parser, minutes, files in (
        (compare, "3.5 for a duel, 7.5 for a skirmish", "also write compare.json there"),
        (
            sweep,
            "for each value, 0.9 in a duel and 1.9 in a skirmish",
            "also write a page of curves",
        ),
        (tune, "7 for a duel, 15 for a skirmish", "for the rules and tune.json (runs/tuned, ...)"),
        (check, "2.6 for a duel, 5.6 for a skirmish", "also write check.json there"),
    ):
        _add_budget(parser, f"for it all ({minutes})")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--out", metavar="DIR", help=files)
        parser.add_argument("--overwrite", action="store_true", help="replace files that exist")
        _add_scheduler(parser)


def _add_scheduler(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="share the work on a Dask cluster (local cores)"
    )


def _add_device(parser: ArgumentParser) -> None:
    parser.add_argument("--device", default="auto", help="cpu, cuda, ... (a GPU if there is one)")


def _add_budget(parser: ArgumentParser, minutes_help: str) -> None:
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument("--minutes", type=float, help=minutes_help)
    budget.add_argument("--steps", type=int, help="train for this many decisions: reproducible")
    _add_device(parser)


def _add_training_options(parser: ArgumentParser, minutes_help: str) -> None:
    _add_budget(parser, minutes_help)
    parser.add_argument("--seed", type=int)
    parser.add_argument("--out", metavar="DIR", help="the run folder (a new one under runs/)")
    parser.add_argument("--trainer", choices=["ppo", "sb3"], help="self-play PPO, or MaskablePPO")
    parser.add_argument(
        "--opponent",
        action="append",
        default=[],
        metavar="AGENT",
        help="train against this agent; may be repeated",
    )
    parser.add_argument(
        "--init",
        metavar="AGENT",
        help="start from this policy's weights; a study starts from a level, or 'nothing'",
    )
    parser.add_argument("--resume", action="store_true", help="carry on the run in the folder")
    parser.add_argument(
        "--overwrite", action="store_true", help="replace its run, once this has finished"
    )
