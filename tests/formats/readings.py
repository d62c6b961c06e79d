"""Runs a table of inputs and their answers. An answer is costs, a status, error:TEXT or fails:TEXT."""

from tests.support import Site


def cases_in(table):
    return [line.split("\t")[:2] for line in table.read_text("utf-8").splitlines()[1:]]


def check_readings(tmp_path, data, cases):
    for folder in data.iterdir():
        (tmp_path / folder.name).symlink_to(folder)
    site = Site(tmp_path)
    files = [site.write(f"line-{number}.txt", given).name for number, (given, _) in enumerate(cases)]
    files = [given if (tmp_path / given).is_file() else file for file, (given, _) in zip(files, cases)]
    printed = site.run("", *files, "--pictures", "none", "--algorithms", "astar", status=2).splitlines()
    for file, (given, answers) in zip(files, cases):
        column = "steps" if "arrow-symbol" in given else "cost"  # its line counts the 5 moves, which cost 9
        costs = ",".join(row[column] or row["status"] for row in site.rows() if row["source"].startswith(f"{file}:"))
        said = [line for line in printed if f"{file}:" in line and (file != given or "named at" not in line)]
        errors, failures = (
            "".join(line.partition(sort)[2] for line in said) for sort in (": error: ", ": check failed: ")
        )
        complaints = {"error": errors, "fails": errors + failures}
        found = set() if errors or failures else {costs, "solved" if costs.isdigit() else ""}
        assert any(
            answer in found or (complaints.get(answer[:5]) and answer[6:] in complaints[answer[:5]])
            for answer in answers.split(" or ")
        ), (given, costs, said)
