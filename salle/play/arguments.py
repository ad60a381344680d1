"""The arguments of `play` and `replay`."""

from argparse import ArgumentParser
from collections.abc import Callable


def add_parsers(command: Callable[..., ArgumentParser]) -> None:
    play = command("play", "play against an agent, in a browser or in the terminal")
    play.add_argument("game", metavar="GAME")
    play.add_argument("--opponent", metavar="AGENT", default="adept", help="(adept)")
    play.add_argument("--side", help="yours: player_0 or player_1, red or blue (the first)")
    play.add_argument("--adviser", metavar="AGENT", default="master", help="gives hints (master)")
    play.add_argument("--seed", type=int, help="for the same cards and dice again")
    play.add_argument("--replays", "--out", metavar="DIR", help="save each game there")
    _add_ways_to_show(play)

    replay = command("replay", "watch a saved game, or write it as text, GIF or HTML", False)
    replay.add_argument("file", metavar="FILE")
    replay.add_argument("--view", default="all", help="a side, to show only what it knew (all)")
    replay.add_argument("--out", metavar="FILE", help="write a .txt, .gif or .html file instead")
    replay.add_argument("--overwrite", action="store_true", help="replace that file if it exists")
    replay.add_argument(
        "--verify", action="store_true", help="check that today's engine plays it the same way"
    )
    _add_ways_to_show(replay)


def _add_ways_to_show(parser: ArgumentParser) -> None:
    parser.add_argument("--terminal", action="store_true", help="in text, as over SSH")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    parser.add_argument("--port", type=int, help="on 127.0.0.1 (any that is free)")
