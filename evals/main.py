"""Measures `act` on whole tasks, judged only by each task's own state."""

import argparse
import dataclasses
import json
import sys
from concurrent.futures import ThreadPoolExecutor

import apps
import miniwob
import report
import shop
from episodes import Episode, Task, play_all, variables_for

SUITES = {"miniwob": miniwob.tasks, "shop": shop.tasks, "apps": apps.tasks}


def seeds(text: str) -> range:
    first, _, last = text.partition("-")
    if not (first + last).isdecimal() or not first or int(first) > int(last or first):
        raise argparse.ArgumentTypeError("give a number, or a range such as 1-10")
    return range(int(first), int(last or first) + 1)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/eval", description=__doc__)
    parser.add_argument("--suite", choices=SUITES, help="default: all")
    parser.add_argument("--chooser", choices=["oracle", "jev", "chat"], default="oracle")
    parser.add_argument("--seeds", type=seeds, default="1", metavar="A-B", help="for miniwob")
    parser.add_argument("--only", metavar="NAME", help="one task, or several with commas")
    parser.add_argument("--json", action="store_true", help="print every episode")
    parser.add_argument("--verbose", action="store_true", help="show what the oracle is shown")
    return parser.parse_args()


def chosen_tasks(suite: str | None, only: str | None) -> list[Task]:
    tasks = [task for name, listed in SUITES.items() if suite in (None, name) for task in listed()]
    names = only.split(",") if only else [task.name for task in tasks]
    for name in {*names} - {task.name for task in tasks}:
        why = miniwob.LEFT_OUT.get(name)
        sys.exit(f"eval: {name} is left out. {why}" if why else f"eval: there is no task {name}.")
    return [task for task in tasks if task.name in names]


def main() -> None:
    given = arguments()
    if given.chooser != "oracle":
        variables_for(given.chooser)

    def run(task: Task) -> list[Episode]:
        # Only MiniWoB's pages differ by seed.
        its_seeds = given.seeds if task.suite == "miniwob" else given.seeds[:1]
        episodes = list(play_all(task, its_seeds, given.chooser, given.verbose))
        for it in episodes:
            if not it.solved:
                print(f"{it.task}, seed {it.seed}: {it.cause}", file=sys.stderr, flush=True)
        return episodes

    tasks = chosen_tasks(given.suite, given.only)
    with ThreadPoolExecutor(1 if given.verbose else 2) as pool:
        results = list(pool.map(run, [task for task in tasks if task.suite != "apps"]))
    # These share a screen and a database.
    results += [run(task) for task in tasks if task.suite == "apps"]
    episodes = [episode for result in results for episode in result]
    by_suite = {suite: [it for it in episodes if it.suite == suite] for suite in SUITES}
    summaries = {suite: report.summary(its) for suite, its in by_suite.items() if its}
    if given.json:
        listed = [dataclasses.asdict(episode) for episode in episodes]
        whole = {"chooser": given.chooser, "suites": summaries, "episodes": listed}
        print(json.dumps(whole | {"left_out": miniwob.LEFT_OUT}))
    else:
        print(report.table(given.chooser, summaries))
    # A model's misses are a measurement. The oracle's are a regression.
    sys.exit(given.chooser == "oracle" and not all(episode.solved for episode in episodes))


if __name__ == "__main__":
    main()
