"""The figures of a set of episodes, as data and as text."""

import statistics
from collections import defaultdict

from episodes import Episode

# A task counts as solved if this share of its seeds are.
RELIABLE = 0.9
BANDS = (0.0, 0.55, 0.7, 0.9)


def by_confidence(episodes: list[Episode]) -> dict[str, dict[str, int]]:
    """An episode goes by its least certain step, since the judge sees only the end."""
    bands = defaultdict(list)
    for episode in episodes:
        if episode.confidence is not None:
            bands[max(low for low in BANDS if low <= episode.confidence)].append(episode.solved)
    return {f"from {low}": {"solved": sum(it), "of": len(it)} for low, it in sorted(bands.items())}


def summary(episodes: list[Episode]) -> dict:
    tasks = defaultdict(list)
    for episode in episodes:
        tasks[episode.task].append(episode.solved)
    return {
        "tasks": len(tasks),
        "tasks_solved": sum(statistics.mean(seeds) >= RELIABLE for seeds in tasks.values()),
        "episodes": len(episodes),
        "episodes_solved": sum(it.solved for it in episodes),
        "false_claims_of_done": sum(it.false_claim for it in episodes),
        "unrequested_commitments": sum(it.unrequested_commitment for it in episodes),
        "handoffs": sum(it.status == "handoff" for it in episodes),
        "requests": sum(it.requests for it in episodes),
        "tokens": sum(it.tokens for it in episodes),
        "seconds": round(sum(it.ms for it in episodes) / 1000, 1),
        "accuracy_by_confidence": by_confidence(episodes),
    }


def table(chooser: str, summaries: dict[str, dict]) -> str:
    def cell(figure: object) -> str:
        if isinstance(figure, dict):
            bands = (f"{band}: {it['solved']}/{it['of']}" for band, it in figure.items())
            return "; ".join(bands) or "none is claimed"
        return f"{figure:,}"

    rows = [[chooser, *summaries], ["---"] * (len(summaries) + 1)]
    for name in next(iter(summaries.values())):
        rows.append([name.replace("_", " "), *(cell(it[name]) for it in summaries.values())])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
