"""A hunt's folder: its page with the charts and the player, and a page for each sample game."""

from typing import Literal

import numpy as np
from PIL import Image, ImageDraw

from solvers.kinds.hunt.model import FACTORS, FOXES, RABBITS, Hunt
from solvers.kinds.hunt.records import HuntRow, SampleGame, hunt_sentence, setting_of
from solvers.kinds.hunt.statistics import EARLY_ROUNDS, wilson_interval
from solvers.reports import palette
from solvers.reports.charts.chart import Axis, Lines, Series, with_light_copies
from solvers.reports.charts.plots import heat_map
from solvers.reports.charts.templated import bar_chart, line_chart
from solvers.reports.images import gif, palette_of, picture, png, thumbnail
from solvers.reports.pages import render
from solvers.reports.recordings import as_script
from solvers.reports.subject import Files, Listed

_GRASS, _BUSH, _FOX, _RABBIT, _SIGHT, _INK = range(6)
_PALETTE = palette_of([palette.GRASS, palette.BUSH, palette.FOX, palette.RABBIT, palette.SIGHT, palette.INK])
_MOST_FRAMES = 201
_MOST_TABLE_ROUNDS = 2000


def draw_hunt(hunt: Hunt, listed: Listed, rows: list[HuntRow], games: list[SampleGame], pictured: bool) -> Files:
    """`games` holds the sample games, on the featured setting's fields."""
    size = hunt.settings[hunt.featured].size
    played = [row for row in rows if not row["left_out"]]
    featured = [row for row in played if row["featured"]]
    files = {"thumbnail.png": thumbnail(_frames(games[0], size, [0])[0])}
    common = {"root": "../", "hunt": hunt, "listed": listed, "size": size}
    firsts: dict[str, SampleGame] = {}
    if pictured:
        files |= _charts(hunt, rows, featured)
        files["games.js"] = as_script("hunt", {"size": size, "games": games})
        for game in games:
            firsts.setdefault(f"{game['player']}-{'won' if game['won'] else 'lost'}", game)
    for stem, game in firsts.items():
        frames = _frames(game, size, list(range(len(game["fox"])))[-_MOST_FRAMES:])
        files |= {
            f"{stem}.gif": gif(list(map(np.asarray, frames)), _PALETTE, [160] * len(frames)),
            f"{stem}.png": png(frames[0]),
        }
        limits = {"most_frames": _MOST_FRAMES, "most_rounds": _MOST_TABLE_ROUNDS}
        files[f"{stem}.html"] = render("game.html", **common, stem=stem, game=game, **limits)
    files["index.html"] = render(
        "hunt.html",
        **common,
        files=set(files),
        rows=played,
        featured=featured,
        ablation=[row for row in rows if row["featured"] and row["rabbit"] == "five-factor"],
        games=firsts,
        sentence=hunt_sentence(rows, hunt.swept),
        rabbits=RABBITS,
        foxes=FOXES,
        factors=FACTORS,
        early_rounds=EARLY_ROUNDS,
    )
    return files


def _frames(game: SampleGame, size: int, rounds: list[int]) -> list[Image.Image]:
    side = max(6, min(40, 400 // size))
    ground = np.full(size * size, _GRASS, np.uint8)
    ground[game["bushes"]] = _BUSH
    field, frames = picture(ground.reshape(size, size).repeat(side, 0).repeat(side, 1), _PALETTE), []
    for round_ in rounds:
        frames.append(field.copy())
        draw, reach = ImageDraw.Draw(frames[-1]), side * 0.42
        (fox_y, fox_x), (y, x) = (
            (np.array(divmod(game[who][round_], size)) + 0.5) * side - 0.5 for who in ("fox", "rabbit")
        )
        if game["in_sight"][round_]:
            draw.line((fox_x, fox_y, x, y), _SIGHT, max(1, side // 7))
        draw.rectangle((x - reach * 0.85, y - reach * 0.85, x + reach * 0.85, y + reach * 0.85), _RABBIT, _INK)
        draw.polygon(
            [(fox_x, fox_y - reach), (fox_x + reach, fox_y + reach), (fox_x - reach, fox_y + reach)], _FOX, _INK
        )
    return frames


def _rate_bars(rows: list[HuntRow], names: list[str]) -> bytes:
    rates = [row["rabbit_wins"] / row["games"] for row in rows]
    colours = [palette.colour_of(row["rabbit"]) for row in rows]
    return bar_chart(names, colours, rates, [f"{rate:.1%}" for rate in rates], Axis("games won", percent=True))


def _charts(hunt: Hunt, rows: list[HuntRow], featured: list[HuntRow]) -> Files:
    charts = {
        "wins.svg": _rate_bars(featured, [row["rabbit"] for row in featured]),
        "lengths.svg": _length_chart(featured),
    }
    for row in featured:
        captures = np.reshape(row["captures_by_cell"], (row["size"], row["size"]))
        charts[f"captures-{row['rabbit']}.svg"] = heat_map(captures, "captures")
    if ablation := [row for row in rows if row["featured"] and row["rabbit"] == "five-factor"]:
        names = [f"without {row['left_out']}" if row["left_out"] else "all five" for row in ablation]
        charts["factors.svg"] = _rate_bars(ablation, names)
    if hunt.swept:
        charts["sweep-wins.svg"] = _sweep_chart(hunt, rows, "rabbit_wins", "games won")
        charts["sweep-early.svg"] = _sweep_chart(hunt, rows, "early_captures", f"caught within {EARLY_ROUNDS} rounds")
    return with_light_copies(charts)


def _length_chart(featured: list[HuntRow]) -> bytes:
    """A histogram of every game's length. The last bin holds the games that the rabbit won."""
    rounds = featured[0]["rounds"]
    width = -(-rounds // 40)
    starts, series = np.arange(0, rounds, width), []
    for row in featured:
        counts = np.add.reduceat(row["captures_by_round"], starts)
        counts[-1] += row["rabbit_wins"]
        shares = (counts / row["games"]).tolist()
        series.append(Series(row["rabbit"], palette.colour_of(row["rabbit"]), [*starts, rounds], [*shares, shares[-1]]))
    return line_chart(
        Lines(series, Axis(f"rounds played, in bins of {width}"), Axis("share of games", percent=True), stepped=True)
    )


def _sweep_chart(hunt: Hunt, rows: list[HuntRow], count: Literal["rabbit_wins", "early_captures"], label: str) -> bytes:
    """Its values stand evenly apart, so that each has its tick."""
    values = list(dict.fromkeys(setting_of(row, hunt.swept) for row in rows))
    values = values if hunt.swept == "fox" else sorted(values)
    series, names = [], list(map(str, values))
    for rabbit in hunt.rabbits:
        own = [row for row in rows if row["rabbit"] == rabbit and not row["left_out"]]
        own.sort(key=lambda row: values.index(setting_of(row, hunt.swept)))
        low, high = zip(*(wilson_interval(row[count], row["games"]) for row in own))
        rates = [row[count] / row["games"] for row in own]
        series.append(Series(rabbit, palette.colour_of(rabbit), range(len(own)), rates, low, high))
    return line_chart(Lines(series, Axis(hunt.swept, names=names), Axis(label, percent=True), marked=True))
