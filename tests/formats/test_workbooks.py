"""A workbook is read as a spreadsheet shows it."""

import io

import openpyxl
import pytest
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Border, GradientFill, PatternFill, Side
from openpyxl.styles.colors import Color
from openpyxl.writer.theme import theme_xml

import solvers
from tests.support import entry_of, problem_of, rejection_of

BLACK = PatternFill("solid", fgColor="FF000000")


def saved(change):
    """A field with a wall down column C, but for its third row."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet = book.active
    sheet["A1"], sheet["E1"], sheet["C1"].fill, sheet["C2"].fill, sheet["E3"].fill = "S", "E", BLACK, BLACK, BLACK
    change(sheet)
    book.save(file)
    return file.getvalue()


def filled(fill):
    return lambda sheet: setattr(sheet["C3"], "fill", fill)


def with_a_dark_theme(sheet):
    sheet.parent.loaded_theme = theme_xml.replace("EEECE1", "101010").encode()
    sheet["C3"].fill = PatternFill("solid", fgColor=Color(theme=2))


@pytest.mark.parametrize(
    ("change", "cost"),
    [
        (lambda sheet: None, 8),
        (with_a_dark_theme, None),
        (filled(PatternFill("solid", fgColor=Color(theme=2))), 8),
        (filled(GradientFill(stop=("000000", "333333"))), None),
        (filled(PatternFill("solid", fgColor=Color(indexed=64))), None),
        (filled(PatternFill("solid", fgColor=Color(indexed=65))), 8),
        (lambda sheet: sheet.merge_cells("C2:C3"), None),
        (lambda sheet: setattr(sheet.column_dimensions["B"], "fill", BLACK), None),
        (lambda sheet: setattr(sheet.row_dimensions[2], "fill", BLACK), None),
    ],
)
def test_a_cell_has_the_fill_that_is_shown(change, cost):
    assert solvers.solve(problem_of(saved(change))).cost == cost


def test_a_formula_with_no_stored_value_is_no_empty_cell():
    assert "formula in C3" in rejection_of(saved(lambda sheet: sheet.cell(3, 3, '=IF(A1="S","#","")')))


def test_a_merged_range_is_held_to_the_limit():
    assert "past the limit" in rejection_of(saved(lambda sheet: sheet.merged_cells.add("F1:XFD900000")))


def test_a_note_beside_the_grid_leaves_its_rows_fills():
    def with_a_note(sheet):
        sheet["C3"].fill, sheet["G2"] = BLACK, "Black is wall"
        sheet["A3"].fill = sheet["F1"].fill = sheet["F2"].fill = sheet["F3"].fill = BLACK

    assert solvers.solve(problem_of(saved(with_a_note), shared={"ignore": "Black is wall"})).cost is None


def dots_on_black(sheet):
    sheet["B3"], sheet["C3"], sheet["C3"].fill = ".", ".", BLACK
    for name in ("A2", "A3", "B1", "B2", "D1", "D2", "D3", "E2"):
        sheet[name] = "."


@pytest.mark.parametrize(
    "change",
    [
        dots_on_black,
        lambda sheet: sheet.conditional_formatting.add("C3", FormulaRule(["ROW()=3"], fill=BLACK)),
        lambda sheet: setattr(sheet["B2"], "border", Border(top=Side("thick"))),
    ],
)
def test_formatting_that_may_show_walls_is_a_doubt(change):
    assert "were not read" in entry_of(saved(change)).doubts[0]
    assert not entry_of(saved(change), shared={"ignore": "formatting"}).doubts
