"""Files with published answers. They are not part of the project; see docs/architecture.md."""

import pytest

import solvers
from tests.formats.readings import cases_in, check_readings
from tests.support import PUBLIC_DATA, Site, needs_public_data

pytestmark = needs_public_data


def test_every_expected_line_gives_its_answer(tmp_path):
    cases = [line.split("\t")[:2] for line in (PUBLIC_DATA / "expected.tsv").read_text("utf-8").splitlines()[1:]]
    lines = [line if answer == "error" else f"{line} expect={answer}" for line, answer in cases]
    lines = [f"{line} algorithms={'astar' if line.startswith('maze') else 'ida-pdb,ida'}" for line in lines]
    for folder in PUBLIC_DATA.iterdir():
        (tmp_path / folder.name).symlink_to(folder)
    printed = Site(tmp_path).run("\n".join(lines), "--pictures", "none", status=2)
    errors = sum(answer == "error" for _, answer in cases)
    assert (
        f"{len(cases) - errors} of {len(cases) - errors} checks passed. {errors} inputs could not be used." in printed
    )
    assert "Traceback" not in printed


@pytest.mark.parametrize("table", ["reading.tsv", "misread.tsv"])
def test_every_file_of_a_list_of_readings_gives_its_answer(tmp_path, table):
    newer = dict(cases_in(PUBLIC_DATA / "levels.tsv"))
    check_readings(
        tmp_path, PUBLIC_DATA, [(given, newer.get(given, answers)) for given, answers in cases_in(PUBLIC_DATA / table)]
    )


@pytest.mark.parametrize(("name", "stride"), [("den312d", 1), ("8room_000", 20), ("random512-10-0", 20)])
def test_astar_and_jps_match_the_published_lengths(name, stride):
    file = PUBLIC_DATA / "movingai" / f"{name}.map.scen"
    lengths = [float(line.split()[-1]) for line in file.read_text().splitlines()[1:] if line.strip()]
    for maze, length in list(zip(solvers.read(file), lengths, strict=True))[::stride]:
        for algorithm in ("astar", "jps"):
            assert solvers.solve(maze, algorithm).cost == pytest.approx(length, abs=0.001)


@pytest.mark.parametrize(("name", "stride"), [("brc997d", 1), ("AR0011SR", 40)])
def test_unsolvable_rows_and_scaled_maps_give_the_published_answers(site, name, stride):
    header, *rows = (PUBLIC_DATA / "movingai" / f"{name}.map.scen").read_text().strip().splitlines()
    (site.folder / f"{name}.map").symlink_to(PUBLIC_DATA / "movingai" / f"{name}.map")
    file, count = site.write("some.scen", "\n".join([header, *rows[::stride]])), len(rows[::stride])
    assert f"{count} of {count} checks passed" in site.run("", file, "--algorithms", "jps", "--pictures", "none")


def test_korfs_100_are_optimal_within_45_million_nodes():
    puzzles = solvers.read(PUBLIC_DATA / "korf" / "korf100_with_ids.txt", "blank-first")
    published = [
        int(line.split("\t")[2]) for line in (PUBLIC_DATA / "korf" / "korf100.tsv").read_text().splitlines()[2:]
    ]
    assert solvers.read(PUBLIC_DATA / "korf" / "korf100.tsv", "blank-first") == puzzles
    assert len(solvers.read(PUBLIC_DATA / "korf" / "korf24.tsv", "blank-first")) == 50
    table = solvers.compare(puzzles, ["ida-pdb"])
    assert table["cost"].tolist() == published and table["generated"].sum() <= 45_000_000
