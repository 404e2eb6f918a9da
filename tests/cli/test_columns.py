from decklog.render.columns import in_columns


def test_columns_line_up_whatever_the_script():
    rows = [("Name", "Flag"), ("那智", "ijn"), ("Bre\N{COMBINING ACUTE ACCENT}tagne", "fr")]
    assert in_columns(rows) == [
        ["Name      Flag"],
        ["那智      ijn "],
        ["Bre\N{COMBINING ACUTE ACCENT}tagne  fr  "],
    ]


def test_the_widest_column_is_folded_to_fit_and_loses_nothing():
    assert in_columns([("Jervis Bay", "armed merchant cruiser")], 22) == [
        ["Jervis Bay  armed     ", "            merchant  ", "            cruiser   "]
    ]
    assert in_columns([("Scharnhorst", "on fire")], 17) == [
        ["Scharnhorst  on  ", "             fire"]
    ]
    assert in_columns([("Scharnhorst", "31")], 8) == [["Scha  31", "rnho    ", "rst     "]]


def test_a_terminal_too_narrow_for_the_table_still_gets_all_of_it():
    assert in_columns([("那智", "two\nlines")], 1) == [
        ["那  tw", "智  o ", "    li", "    ne", "    s "]
    ]
