"""The shape of a hunt's results.json."""

from typing import TypedDict

from solvers.reports.words import counted


class HuntRow(TypedDict):
    """One setting and one contestant."""

    size: int
    bushes: int
    distance: int
    rounds: int
    fox: str
    rabbit: str
    left_out: str  # the factor that this five-factor rabbit does without
    featured: bool
    games: int
    rabbit_wins: int
    interval: list[float]
    median_rounds: float
    early_captures: int
    lost_starts: int
    captures_by_round: list[int]
    captures_by_cell: list[int]
    sample_games: dict[str, list[int]]


class SampleGame(TypedDict):
    game: int
    player: str
    won: bool
    bushes: list[int]
    fox: list[int]  # its cell after each round
    rabbit: list[int]
    in_sight: list[int]


class HuntResults(TypedDict):
    format: int
    kind: str
    key: str
    seed: int
    swept: str
    weights: dict[str, float]
    rows: list[HuntRow]
    samples: list[SampleGame]


def setting_of(row: HuntRow, option: str) -> int | str:
    """The value of an option that may be swept."""
    return {"size": row["size"], "bushes": row["bushes"], "distance": row["distance"], "rounds": row["rounds"]}.get(
        option, row["fox"]
    )


def hunt_sentence(rows: list[HuntRow], swept: str) -> str:
    featured = [row for row in rows if row["featured"] and not row["left_out"]]
    rates = ", ".join(f"{row['rabbit']} {row['rabbit_wins'] / row['games']:.1%}" for row in featured)
    where = f" with {swept}={setting_of(featured[0], swept)}" if swept else ""
    return f"The rabbit's wins in {counted(featured[0]['games'], 'game')}{where}: {rates}."
