"""Graphs as people have them, held against networkx."""

import io
import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import solvers
from solvers.kinds.reading.shared_options import parse_shared
from tests.support import problem_of, read, rejection_of


def matrix(graph):
    return nx.to_pandas_adjacency(graph).astype(int)


def npy(graph):
    np.save(file := io.BytesIO(), matrix(graph).to_numpy())
    return file.getvalue()


def xlsx(graph):
    pd.DataFrame.to_excel(matrix(graph), file := io.BytesIO())
    return file.getvalue()


def edges(pattern):
    return lambda graph: "\n".join(pattern.format(*edge) for edge in graph.edges(data="weight"))


def neighbours(pattern, joint):
    def line(graph, node):
        return f"{node}: " + joint.join(pattern.format(head, known["weight"]) for head, known in graph[node].items())

    return lambda graph: "\n".join(line(graph, node) for node in graph)


WRITERS = {
    "edges": lambda graph: edges("{} {} {}")(graph) + "\nEND OF INPUT",
    "edges after counts": lambda graph: f"{len(graph)} {graph.size()}\n" + edges("{}\t{}\t{}")(graph),
    "edges with commas": edges("{}, {}, {}"),
    "edges with units": lambda graph: "from,to,distance\n" + edges("{},{},{} km")(graph),
    "neighbours": neighbours("{} {}", ", "),
    "neighbours in brackets": neighbours("{}({})", " "),
    "neighbours as pairs": neighbours("({}, {})", ", "),
    "matrix with labels": lambda graph: matrix(graph).to_csv(),
    "matrix with its rows sorted": lambda graph: matrix(graph).sort_index(ascending=False).to_csv(),
    "matrix as printed": lambda graph: matrix(graph).replace(0, -1).to_string(),
    "matrix with empty cells": lambda graph: matrix(graph).astype(str).replace("0", "").to_csv(sep=";"),
    "matrix in a workbook": xlsx,
    "dot": lambda graph: nx.nx_pydot.to_pydot(graph).to_string(),
    "graphml": lambda graph: "\n".join(nx.generate_graphml(graph)),
    "gml": lambda graph: "\n".join(nx.generate_gml(graph)),
}
UNLABELLED = {
    "matrix": lambda graph: matrix(graph).replace(0, np.inf).to_csv(header=False, index=False),
    "matrix after its size": lambda graph: f"{len(graph)}\n" + matrix(graph).to_csv(header=False, index=False, sep=" "),
    "matrix as an array": lambda graph: f"adjacency = {matrix(graph).to_numpy().tolist()}",
    "matrix from NumPy": npy,
}


def edges_of(site, content, options):
    (site.folder / "g.dat").write_bytes(content if isinstance(content, bytes) else content.encode())
    (problem,) = solvers.read(site.write("list.txt", f"graph g.dat {options}"))
    network = problem.network
    return {
        (network.names[tail], network.names[head], cost)
        for tail, head, cost in zip(network.tails, network.heads, network.costs)
    }


@pytest.mark.parametrize("form", [*WRITERS, *UNLABELLED])
def test_each_form_gives_the_edges_that_were_written(site, form):
    for seed in range(6):
        chance, graph = random.Random(seed), nx.gnm_random_graph(7, 14, seed, directed=True)
        graph.add_edge(0, 6)
        nx.set_edge_attributes(graph, {edge: chance.randint(1, 30) for edge in graph.edges}, "weight")
        names = ["Ash", "B", "Cove_2", "D", "Elm", "Fen", "Zoë"] if seed % 2 and form in WRITERS else "0123456"
        graph = nx.relabel_nodes(graph, dict(enumerate(names)))
        found = edges_of(site, (WRITERS | UNLABELLED)[form](graph), f"start={names[0]} goal={names[6]}")
        assert found == set(graph.edges(data="weight")), seed


def test_dot_has_subgraphs_defaults_ports_and_directions(site):
    text = """// roads
    digraph { a -> b; edge [label=2]; subgraph cluster { b:n -> "c d" -> e [label=3] }
    e -> {a b}; e -> f [dir=back] }"""
    with pytest.raises(solvers.InputError, match="from 'a' to 'b' has no label"):
        edges_of(site, text, "start=a goal=e")
    wanted = {("a", "b", 1), ("b", "c d", 3), ("c d", "e", 3), ("e", "a", 2), ("e", "b", 2), ("f", "e", 2)}
    assert edges_of(site, text.replace("label", "weight"), "start=a goal=e") == wanted


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("from,to,distance\nS,A,1 km\nA,G,900 m", "'900 m', under 'distance'"),
        ("from,to,distance\nS,A,near\nA,G,far", "'near', under 'distance'"),
        ("1: 2 4\n2: 3 1\n3:", "may be neighbours, or neighbours with their costs"),
        ("4 3\n1 2\n2 3\n3 4", "or the counts"),
        ("S 46.17 21.3\nS A 1\nA G 1", "is no edge"),
        ("S,A,n/a\nA,B,1\nB,G,2", "'n/a' is no cost"),
        ("graph { a -- }", "DOT file cannot be read"),
        ("<html><p>S A 1</p></html>", "no form"),
    ],
)
def test_what_may_be_read_two_ways_is_refused(site, text, cause):
    with pytest.raises(solvers.InputError, match=cause):
        edges_of(site, text, "start=S goal=G")


@pytest.mark.parametrize(
    "text", ["0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0", ",0,1,2,3\n0,0,1,0,0\n1,0,0,1,0\n2,0,0,0,1\n3,0,0,0,0"]
)
def test_a_square_with_a_diagonal_of_zeros_is_no_maze_until_the_user_says_so(text):
    assert "format=matrix" in rejection_of(text)
    assert solvers.solve(solvers.parse(text, options="format=matrix start=0 goal=3")[0]).cost == 3
    assert read(text, shared=parse_shared("format=numbers"))[0].problem.kind == "maze"


def test_a_long_licence_may_precede_a_dimacs_graph(site):
    assert edges_of(site, "c licence\n" * 9000 + "p sp 2 1\na 1 2 5", "start=1 goal=2") == {("1", "2", 5)}


def test_an_accent_is_the_same_however_it_is_typed():
    (graph,) = solvers.parse("S -> Caf\u00e9 1\nCafe\u0301 -> G 1\nstart G", options="start=S goal=Cafe\u0301")
    assert len(graph.network.names) == 3 and solvers.solve(graph).cost == 1


@pytest.mark.parametrize("written", ['xlabel="{}"', "label=<{}>", 'label="w={}"', 'label="${}"'])
def test_the_number_that_is_written_on_an_edge_is_its_cost(site, written):
    text = f"digraph {{ a -> b [{written.format(2)}, weight=5]; b -> c [{written.format(3)}] }}"
    assert edges_of(site, text, "start=a goal=c") == {("a", "b", 2), ("b", "c", 3)}


@pytest.mark.parametrize(
    ("text", "mend"),
    [
        ("1 2 7\n1 3 9\n2 3 10\n2 4 15\n3 4 11", "format=edges"),
        ("inf,4,9\n4,inf,2\n9,2,inf", "format=matrix"),
        ("A,B,C\n0,0,1\n1,0,1\n1,0,0", "format=numbers"),
        ("from,to,km,weight_limit\nA,B,1,40\nB,C,2,40", "Head one column cost"),
        ("from,to,road,time\nA,B,66,1:30\nB,C,40,0:45", "Head one column cost"),
    ],
)
def test_a_file_that_may_be_a_graph_is_asked_about(text, mend):
    assert mend in rejection_of(text)


@pytest.mark.parametrize("labels", ["123", "012", "SAG"])
@pytest.mark.parametrize("heading", ["", "node"])
@pytest.mark.parametrize("place", [0, 2, 3])
def test_a_matrix_is_the_same_wherever_its_column_of_labels_stands(tmp_path, labels, heading, place):
    rows = [list(labels), list("015"), list("101"), list("510")]
    for row, label in zip(rows, [heading, *labels]):
        row.insert(place, label)
    file = tmp_path / "roads.csv"
    file.write_text("".join(",".join(row) + "\n" for row in rows))
    graph = problem_of(f'graph "{file}" start={labels[0]} goal={labels[2]}'.encode())
    assert {(node, cost) for _, node, cost in graph.successors(graph.start)} == {(labels[1], 1), (labels[2], 5)}
