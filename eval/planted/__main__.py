"""python -m salle.eval.planted: how many planted faults a study finds."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from salle.eval.planted.cases import CASES, SOUND, UNSEEN
from salle.eval.planted.trial import try_case


def main() -> None:
    parser = ArgumentParser(prog="python -m salle.eval.planted", description=__doc__)
    parser.add_argument(
        "names", metavar="CASE", nargs="*", help=f"of {', '.join(CASES)} (the unseen and the sound)"
    )
    parser.add_argument("--quick", action="store_true", help="try the quick look instead")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies each study's time")
    parser.add_argument(
        "--longer", type=float, default=2.0, help="studies' time, to confirm alarms"
    )
    parser.add_argument("--out", type=Path, default=Path("runs/planted"), metavar="DIR")
    arguments, results = parser.parse_args(), []
    if unknown := [name for name in arguments.names if name not in CASES]:
        parser.error(f"there is no case '{unknown[0]}'")
    for name in arguments.names or [case.name for case in (*UNSEEN, *SOUND)]:
        results.append(
            try_case(CASES[name], arguments.out, arguments.quick, arguments.scale, arguments.longer)
        )
        print(f"{name}: {_in_words(results[-1])}", flush=True)
    faults = [each["found"] for each in results if "found" in each]
    false_alarms = sum(len(each.get("false_alarms", ())) for each in results)
    mended = f" Mended {sum(each.get('mended', 0) for each in results)}." * (not arguments.quick)
    print(f"Found {sum(map(bool, faults))} of {len(faults)}.{mended} False alarms: {false_alarms}.")


def _in_words(marks: dict[str, Any]) -> str:
    if "found" not in marks:
        return f"alarms {marks['alarms']}, of which false {marks['false_alarms']}"
    if not (found := marks["found"]):
        return "missed"
    mended = {True: ", which mends it", False: ", which does not mend it", None: ""}
    fix = f"{' '.join(found['try'])}{mended[marks.get('mended')]}" if found["try"] else "none"
    return "{verdict}, {effect:.2f} ({low:.2f} to {high:.2f}); fix: ".format(**found) + fix


if __name__ == "__main__":
    main()
