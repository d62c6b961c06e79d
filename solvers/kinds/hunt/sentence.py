"""A hunt's outcome in words."""

from solvers.kinds.hunt.records import HuntRow, setting_of
from solvers.reports.words import counted


def hunt_sentence(rows: list[HuntRow], swept: str) -> str:
    featured = [row for row in rows if row["featured"] and not row["left_out"]]
    rates = ", ".join(f"{row['rabbit']} {row['rabbit_wins'] / row['games']:.1%}" for row in featured)
    where = f" with {swept}={setting_of(featured[0], swept)}" if swept else ""
    return f"The rabbit's wins in {counted(featured[0]['games'], 'game')}{where}: {rates}."
