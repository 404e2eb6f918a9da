"""Rows and columns that could pass for something else."""

import warnings
from pathlib import Path

import pytest

import decklog


@pytest.fixture
def start(store):
    def start(scenario, *lines):
        Path("r.csv").write_text("\n".join(lines), "utf-8")
        with warnings.catch_warnings(record=True) as advice:
            warnings.simplefilter("always", decklog.Advice)
            state = store.new(scenario, "game", roster="r.csv").at().state
        ships = {ship["name"]: ship for ship in state["scenario"]["ships"]}
        return ships, " ".join(str(each.message) for each in advice)

    return start


def test_a_class_heading_may_end_in_a_colon_and_says_whom_it_classes(start):
    lines = "Ship,GRT", "Puck,1065", "Escorts,", "Bluebell,925", "", "Freighters:,", "Delta,3000"
    ships, said = start("hx84", *lines)
    assert (ships["Bluebell"]["class"], ships["Delta"].get("class", "merchant")) == (
        "corvette",
        "merchant",
    )
    assert '"Escorts" (line 3) is taken as the class of Bluebell.' in said


@pytest.mark.parametrize("name", ["38 ships", "Average", "Mean:", "~~Beta~~"])
def test_a_summary_or_a_struck_out_row_does_not_sail(start, name):
    ships, said = start("hx84", "Name,Tons", "Puck,1065", "Delta,3000", f"{name},2030")
    assert name not in ships
    assert "Skipped line 4" in said


def test_main_and_secondary_guns_are_both_mounted_and_a_heading_may_be_spelt_out(start):
    ships, said = start(
        "coronel",
        "Ship;Navy;Tons;Belt;Main guns;Secondary guns;Knots;Hex;Heading",
        "Good Hope;British;14000;6;2 x 9.2;16 x 6;23;0707;South-east",
        "Leipzig;German;3250;0;10 x 4.1;;22;1808;South",
    )
    assert (ships["Good Hope"]["guns"], ships["Good Hope"]["facing"]) == ("2 x 9.2, 16 x 6", "SE")
    assert "centimetres" not in said


def test_guns_in_centimetres_and_ships_without_any_are_pointed_out(start):
    _, said = start(
        "coronel",
        "Ship;Navy;Tons;Belt;Guns;Knots;Hex",
        "Scharnhorst;German;11600;15;8 x 21, 6 x 15;23;1808",
        "Otranto;British;12000;;;17;0707",
    )
    assert "may be in centimetres: Scharnhorst." in said
    assert "no guns, for want of a Guns column or cell: Otranto." in said
    assert "for want of a Belt in inches: Otranto." in said
