"""Each command: call the library, and return its result with the same in words."""

import json
import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import salle.eval
from salle.agents.levels import LEVELS
from salle.cli import design_text, result_text, study_text
from salle.envs import Game, InputError, built_in_games, load_game
from salle.envs.errors import RunError
from salle.envs.files.output import Content, Outputs, next_free_folder
from salle.envs.generation.names import generated_name
from salle.envs.playbook import playbook_of
from salle.envs.registry import FAMILIES, variant
from salle.eval import MatchResult, SuiteResult, TournamentResult
from salle.eval.design.watching import watch
from salle.play.commands import play as play
from salle.play.commands import replay as replay

if TYPE_CHECKING:
    from salle.eval.design.commands.results import Judgement

Answer = tuple[Any, str]

_TRAINING_OPTIONS = "minutes steps seed out trainer opponent init device resume overwrite"
_DESIGN_OPTIONS = "minutes steps seed out overwrite device scheduler"
_MATCHUPS_OPTIONS = "player games seed budget minutes steps device overwrite"
_EXPLOIT_OPTIONS = "minutes steps games seed exact out overwrite device"


class PartialAnswerError(Exception):
    """A command failed, but has an answer to print first."""

    def __init__(self, answer: Answer, reason: BaseException):
        self.answer, self.reason = answer, reason


def study(arguments: Namespace) -> Answer:
    options = _training_options(arguments) | {
        name: getattr(arguments, name) for name in ("scheduler", "games")
    }
    if arguments.watch:
        _watch(arguments, options)
    report = salle.eval.study(
        arguments.game, overrides=arguments.set, quick=arguments.quick, **options
    )
    return report, study_text.study(variant(report["rules"]), report)


def _watch(arguments: Namespace, options: dict[str, Any]) -> None:
    if arguments.json:
        raise InputError("--watch has no last result, so it cannot go with --json.")
    for report, moved in watch(arguments.game, arguments.set, **options):
        game = variant(report["rules"])
        print(study_text.study(game, report), end="\n\n")
        if moved is not None:
            table = design_text.movements(game, list(moved.items())) or "Nothing moved clearly."
            print(f"Since the last look:\n{table}\n")
        sys.stdout.flush()


def compare(arguments: Namespace) -> Answer:
    if not (arguments.new or arguments.set):
        raise InputError("Name the NEW rules, or give a --set to compare with.")
    from salle.eval.design.commands.differences import load_to_compare  # slow to import

    old = load_game(arguments.old)
    new = load_to_compare(arguments.new or old, arguments.set)
    result = salle.eval.compare(old, new, tactics=arguments.tactic, **_design_options(arguments))
    return _unless_unmeasured(result, design_text.compare(new, result))


def sweep(arguments: Namespace) -> Answer:
    from salle.eval.design.commands.differences import load_to_vary  # slow to import

    game = load_to_vary(arguments.game, arguments.set, arguments.setting)
    options = _design_options(arguments)
    result = salle.eval.sweep(game, arguments.setting, tactics=arguments.tactic, **options)
    return _unless_unmeasured(result, design_text.sweep(game, result, arguments.out))


def tune(arguments: Namespace) -> Answer:
    from salle.eval.design.commands.differences import load_to_vary  # slow to import

    game = load_to_vary(arguments.game, arguments.set, arguments.settings)
    options = _design_options(arguments) | {"trials": arguments.trials}
    result = salle.eval.tune(game, arguments.settings, arguments.goal, **options)
    return _unless_missed(result, design_text.tune(result), result["check"])


def check(arguments: Namespace) -> Answer:
    game = load_game(arguments.game, arguments.set)
    result = salle.eval.check(game, arguments.goal, **_design_options(arguments))
    return _unless_missed(result, design_text.check(result), result)


def train(arguments: Namespace) -> Answer:
    from salle.training.process_group import is_under_torchrun  # slow to import

    games = [load_game(game, arguments.set) for game in arguments.games]
    is_shared = is_under_torchrun()
    options: dict[str, Any] = _training_options(arguments) | {
        "settings": salle.training.Settings.read(arguments.settings, arguments.setting),
        "network": arguments.network,
    }
    if arguments.seeds is not None:
        if is_shared:
            raise InputError("--seeds cannot go with torchrun. Start a run for each --seed.")
        runs = salle.training.train_seeds(games, arguments.seeds, **options)
        return runs, result_text.seeds(runs)
    run = salle.training.train(games, distributed=is_shared, **options)
    if is_shared and int(os.environ["RANK"]):
        raise SystemExit  # the first process answers for all
    return run, result_text.run(run)


def suite(arguments: Namespace) -> Answer:
    options = {name: getattr(arguments, name) for name in ("games", "seed", "out", "overwrite")}
    result = salle.eval.suite(arguments.game, arguments.agent, **options)
    return _unless_faulty(result, result_text.suite(result))


def match(arguments: Namespace) -> Answer:
    game = load_game(arguments.game, arguments.set)
    chosen = {name: getattr(arguments, name) for name in ("h0", "h1", "alpha", "beta")}
    test = {name: value for name, value in chosen.items() if value is not None}
    if test and not arguments.sprt:
        raise InputError(f"--{next(iter(test))} goes with --sprt.")
    if arguments.replay_games is not None and arguments.replays is None:
        raise InputError("--replay-games goes with --replays.")
    paths = [Path(arguments.out, "match.json")] if arguments.out else []
    outputs = Outputs(paths, arguments.overwrite)
    result = salle.eval.match(
        game,
        arguments.agent,
        arguments.opponent,
        arguments.games,
        arguments.seed,
        sprt=arguments.sprt and salle.eval.Sprt(**test),
        trajectories=arguments.trajectories,
        faults="forfeit",
        replays=arguments.replays,
        overwrite=arguments.overwrite,
        **({} if arguments.replay_games is None else {"replay_games": arguments.replay_games}),
    )
    outputs.write(dict.fromkeys(paths, json.dumps(result, indent=1)))
    saved = f"\nTrajectories: {arguments.trajectories}" if arguments.trajectories else ""
    if replays := result.get("replays"):
        saved += (
            f"\nReplays: {len(replays)}. Watch one with: salle replay {shlex.quote(replays[0])}"
        )
    return _unless_faulty(result, result_text.match(game, result) + saved)


def tournament(arguments: Namespace) -> Answer:
    game, out = load_game(arguments.game, arguments.set), arguments.out or None
    try:
        result = salle.eval.tournament(
            game,
            arguments.agents or None,
            arguments.games,
            arguments.seed,
            out,
            arguments.scheduler,
            overwrite=arguments.overwrite,
        )
    except KeyboardInterrupt as stop:
        if not (kept := getattr(stop, "salle_result", None)):
            raise
        raise PartialAnswerError((kept, result_text.tournament(game, kept)), stop) from None
    page = f"\nPage: {Path(out, 'tournament.html')}" if out else ""
    return _unless_faulty(result, result_text.tournament(game, result) + page)


def matchups(arguments: Namespace) -> Answer:
    game, out = load_game(arguments.game, arguments.set), arguments.out or None
    options = {name: getattr(arguments, name) for name in _MATCHUPS_OPTIONS.split()}
    result = salle.eval.matchups(game, out=out, **options)
    page = f"\nPage: {Path(out, 'matchups.html')}" if out else ""
    return result, result_text.matchups(game, result) + page


def exploit(arguments: Namespace) -> Answer:
    game = load_game(arguments.game, arguments.set)
    options = {name: getattr(arguments, name) for name in _EXPLOIT_OPTIONS.split()}
    result = salle.eval.exploit(game, arguments.agent, **options)
    return result, result_text.exploit(game, result)


def export(arguments: Namespace) -> Answer:
    game = load_game(arguments.game, arguments.set)
    out = arguments.out or next_free_folder(Path("exported"))
    result = salle.agents.export(
        arguments.agent, game, out, arguments.seed, overwrite=arguments.overwrite
    )
    return result, result_text.export(result)


def levels(arguments: Namespace) -> Answer:
    made = salle.training.make_levels(
        load_game(arguments.game, arguments.set) if arguments.set else arguments.game,
        arguments.levels or LEVELS,
        out=arguments.out,
        scale=arguments.scale,
        overwrite=arguments.overwrite,
        device=arguments.device,
        progress=True,
    )
    rows = [(level, f"{each['steps']:,} steps", each["policy"]) for level, each in made.items()]
    return made, result_text.columns(rows)


def rules(arguments: Namespace) -> Answer:
    if arguments.game is None:
        if arguments.set or arguments.out or arguments.picture:
            raise InputError("Name a GAME to go with --set, --out or --picture.")
        listed = {name: load_game(name).settings["description"] for name in built_in_games()}
        generated = [
            (generated_name(family, "N"), f"A random {family} for each whole number N from 0 up")
            for family in FAMILIES
        ]
        return listed, result_text.columns([*listed.items(), *generated])
    game = load_game(arguments.game, arguments.set)
    if not (arguments.out or arguments.picture):
        return game.settings, game.export(separate_tables=False)["rules.toml"].rstrip()
    texts = game.export(True) if arguments.out else {}
    files: dict[Path, Content] = {Path(arguments.out, name): text for name, text in texts.items()}
    if arguments.picture:
        files[Path(arguments.picture)] = _picture(game, Path(arguments.picture))
    Outputs(files, arguments.overwrite).write(files)
    return game.settings, f"Wrote {' and '.join(map(str, files))}"


def _picture(game: Game, path: Path) -> bytes:
    if path.suffix.lower() != ".png":
        raise InputError(f"--picture writes a PNG, so give {path.name} the ending .png.")
    if not (opening := playbook_of(game).opening()):
        raise InputError(f"--picture draws a map, and a {game.family} has none.")
    return opening.png


def bench(arguments: Namespace) -> Answer:
    chosen = {"names": arguments.figures} if arguments.figures else {}
    result = salle.eval.bench(**chosen, seconds=arguments.seconds, rounds=arguments.rounds)
    rows = [("What", "Figure", "")]
    for figure in result["figures"]:
        detail = f"{figure['low']:.3f}-{figure['high']:.3f}" if "low" in figure else ""
        if "ratios" in figure:
            rates = figure["steps_per_second"], figure["peer_steps_per_second"]
            detail = f"{rates[0]:,.0f} and {rates[1]:,.0f} steps/s"
            if all(games := (figure["games_per_second"], figure["peer_games_per_second"])):
                detail += f"; {games[0]:,.0f} and {games[1]:,.0f} games/s"
            if "orders_per_second" in figure:
                detail += f"; {figure['orders_per_second']:,.0f} whole orders/s"
        rows.append((figure["what"], f"{figure['value']:.3g} {figure['unit']}", detail))
    return result, result_text.columns(rows)


def _training_options(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in _TRAINING_OPTIONS.split()} | {
        "progress": True
    }


def _design_options(arguments: Namespace) -> dict[str, Any]:
    given = {name: getattr(arguments, name) for name in _DESIGN_OPTIONS.split()}
    return {name: value for name, value in given.items() if value is not None}


def _unless_missed(result: Any, text: str, check: "Judgement") -> Answer:
    if check["outcome"] != "pass":
        raise PartialAnswerError((result, text), RunError(design_text.missed(check)))
    return result, text


def _unless_unmeasured(result: Any, text: str) -> Answer:
    if result["budget_needed"]:
        raise PartialAnswerError((result, text), RunError("There is not enough evidence."))
    return result, text


def _unless_faulty(result: MatchResult | TournamentResult | SuiteResult, text: str) -> Answer:
    """An illegal move is bad input, and an agent's own error is a failure."""
    if not (faults := result["faults"]):
        return result, text
    names = ", ".join(dict.fromkeys(fault["agent"] for fault in faults))
    error = InputError if all(fault["kind"] == "refused" for fault in faults) else RunError
    raise PartialAnswerError((result, text), error(f"Games were forfeited by {names}."))
