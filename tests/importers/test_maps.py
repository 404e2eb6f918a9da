import json
from pathlib import Path

import pytest
from PIL import Image

import decklog
from decklog import BadInput

HEAD = """system = "invasion"
title = "Mine"
capital = "Bree"
garrisons = [{ side = "invader", town = "Ayr", troops = "20 light infantry" }]
[map]
"""
IN_MILES = "name,x,y\nAyr,0,0\nBree,30,0\nCray,30,40\n"


def scenario(keys, **files):
    for name, content in files.items():
        text = content if isinstance(content, str) else json.dumps(content)
        Path(name.replace("_", ".")).write_text(text, "utf-8")
    Path("mine.toml").write_text(HEAD + keys, "utf-8")
    return "mine.toml"


def route(path, to="Cray"):
    found = decklog.ask(path, "route", from_="Ayr", to=to).data
    return found["miles"], found["across_country"], found["via"]


def shapes(kind, *coordinates, names=()):
    features = [
        {
            "type": "Feature",
            "properties": {"Name": name},
            "geometry": {"type": kind, "coordinates": at},
        }
        for at, name in zip(coordinates, names or [None] * len(coordinates), strict=True)
    ]
    return {"type": "FeatureCollection", "features": features}


def test_geojson_may_be_copied_from_a_forum_but_not_be_empty():
    points = shapes("Point", [0, 0], [30, 0], [30, 40], names=["**Ayr**", "Bree", "Cray"])
    keys = 'units = "miles"\ntowns = "t.geojson"'
    pasted = route(scenario(keys, t_geojson=f"```json\n{json.dumps(points)}\n```\n"))
    assert pasted == route(scenario('towns = "t.csv"', t_csv=IN_MILES))
    with pytest.raises(BadInput, match=r"t\.geojson is empty"):
        route(scenario(keys, t_geojson="\n"))


def test_towns_and_roads_in_toml_csv_or_geojson_give_the_same_map():
    points = shapes("Point", [0, 0], [30, 0], [30, 40], names=["Ayr", "Bree", "Cray"])
    line = shapes("LineString", [[0, 0], [30, 0], [30, 40]])
    inline = 'towns = [{name="Ayr",x=0,y=0}, {name="Bree",x=30,y=0}, {name="Cray",x=30,y=40}]\n'
    for keys, files in (
        (inline + 'roads = [{ towns = ["Ayr", "bree", "Cray"] }]', {}),
        (
            'towns = "t.csv"\nroads = "r.csv"',
            {"t_csv": IN_MILES, "r_csv": "From;To\nAyr;Bree\nBree;Cray"},
        ),
        (
            'units = "miles"\ntowns = "t.geojson"\nroads = "r.geojson"',
            {"t_geojson": points, "r_geojson": line},
        ),
    ):
        assert route(scenario(keys, **files)) == (70, 0, ["Bree"])


@pytest.mark.parametrize(
    "towns",
    [
        "name,lat,lon\nAyr,51,-1\nBree,52,-1\n",
        "Town;Latitude;Longitude;Population\nAyr;51,0° N;1,0° W;5\nBree;52;−1;6\n",
        "name,lon,lat\nAyr,179.5,0\nBree,-179.5,0\n",
    ],
)
def test_a_degree_of_a_great_circle_is_69_miles(towns):
    assert route(scenario('towns = "t.csv"', t_csv=towns), "Bree")[0] == pytest.approx(
        69.1, abs=0.05
    )


def test_a_winding_road_may_give_its_own_length():
    path = scenario(
        'towns = "t.csv"\nroads = [{ from = "Ayr", to = "Bree", miles = 36.5 }]', t_csv=IN_MILES
    )
    assert route(path, "Bree") == (36.5, 0, [])


@pytest.mark.parametrize(("gap", "joined"), [(1.4, True), (4, False)])
def test_roads_whose_ends_nearly_meet_are_joined_and_a_town_cut_off_is_named(store, gap, joined):
    lines = shapes(
        "MultiLineString", [[[0.5, 0.5], [10, 0], [40, 0]], [[15, gap], [15, 40], [29, 40]]]
    )
    path = scenario('towns = "t.csv"\nroads = "r.geojson"', t_csv=IN_MILES, r_geojson=lines)
    assert (route(path)[1] == 0) == joined
    told = list(store.new(path, "mine").log())[-1].text
    assert ("Cut off from the main roads, and reached across country: Cray." in told) != joined


def test_a_town_over_the_water_is_named_and_a_road_to_it_left_out(store):
    coast = shapes(
        "Polygon",
        [[[-1, -9], [50, -9], [50, 9], [-1, 9]]],
        [[[20, 30], [40, 30], [40, 50], [20, 50]]],
    )
    ferry = shapes("LineString", [[30, 0], [30, 40]])
    keys = 'towns = "t.csv"\ncoast = "c.geojson"\nroads = "r.geojson"\n'
    path = scenario(keys, t_csv=IN_MILES + "Dour,0,5\n", c_geojson=coast, r_geojson=ferry)
    campaign = store.new(path, "mine")
    assert list(campaign.log())[-1].text.splitlines()[1:] == [
        "1 road over the sea left out.",
        "Cut off by the sea from the other towns: Cray.",
    ]
    assert campaign.at().state["scenario"]["beaches"] == ["Dour"]


def test_a_large_map_joins_neighbours_and_still_crosses_open_country_in_a_straight_line():
    grid = "".join(f"T{x} {y},{x * 7 + y % 3},{y * 7 + 1}\n" for x in range(12) for y in range(12))
    assert route(scenario('towns = "t.csv"', t_csv=IN_MILES + grid)) == (50, 50, [])


def test_plain_miles_over_a_scanned_picture_that_the_log_then_holds(store, elsewhere):
    Image.new("RGB", (4_000, 3_000), "tan").save("scan.png")
    path = scenario('towns = "t.csv"\npicture = "scan.png"\npicture_width = 80', t_csv=IN_MILES)
    copy = elsewhere.import_log(store.new(path, "mine").export("log"))
    Path("scan.png").unlink()
    scene = copy.at().scene
    assert (scene.width, scene.height) == (8_000, 6_000)
    assert 'href="data:image/jpeg;base64,/9j/' in copy.at().svg()


@pytest.mark.parametrize(
    ("keys", "files", "why"),
    [
        ('towns = "t.csv"', {"t_csv": IN_MILES + 'Dour,"1,200",0'}, "could be read two ways"),
        ("", {}, "map.towns: this is needed"),
        ('towns = "gone.csv"', {}, "map.towns: there is no file"),
        (
            'towns = "t.csv"',
            {"t_csv": "name,lat,lon\nAyr,51,-1\nBree,95,0"},
            "t.csv, line 3, lat: expected a decimal from -90 to 90",
        ),
        (
            'towns = "t.csv"',
            {"t_csv": "name,lat,lon\nAyr,51,-1\nBree,NaN,0"},
            "t.csv, line 3, lat: expected a decimal",
        ),
        (
            'towns = "t.csv"',
            {"t_csv": "name,lat,lon\nAyr,51,-1\nBree,52,"},
            "line 3: this town needs lat and lon",
        ),
        (
            'towns = "t.csv"',
            {"t_csv": IN_MILES + "ayr,1,1"},
            'line 5: there is already a town called "ayr"',
        ),
        (
            'towns = "t.csv"\nroads = "r.csv"',
            {"r_csv": "from,to\nAyr,Brie"},
            'r.csv, line 2: .* Did you mean "Bree"',
        ),
        (
            'towns = "t.csv"\nroads = [{from="Ayr",to="Bree",miles=20}]',
            {},
            r"map.roads\[1\]: .* shorter than their 30 miles",
        ),
        ('towns = "t.csv"\nroads = "r.geojson"', {"r_geojson": "{"}, "r.geojson is not valid JSON"),
        (
            'towns = "t.csv"\nroads = "r.geojson"',
            {"r_geojson": shapes("Point", [0, 0])},
            "has no LineString",
        ),
        (
            'towns = "t.csv"\nroads = "r.geojson"',
            {"r_geojson": shapes("LineString", [[0, 0], ["a", 1]])},
            "feature 1: .* not a pair",
        ),
        (
            'towns = "t.csv"\ncoast = "c.geojson"',
            {"c_geojson": shapes("Polygon", [[[-5, -5], [35, -5], [35, 5], [-5, 5]]])},
            "Cray is in the sea",
        ),
        (
            'towns = "t.csv"\npicture = "t.csv"\npicture_width = 50',
            {},
            "cannot be read as a picture",
        ),
        ('towns = "t.csv"\npicture = "t.csv"', {}, "map.picture_width: this is needed"),
    ],
)
def test_a_bad_map_names_its_file_and_place_and_nothing_is_written(store, keys, files, why):
    with pytest.raises(BadInput, match=why):
        store.new(scenario(keys, **{"t_csv": IN_MILES} | files), "mine")
    assert not store.path.exists()


def test_a_march_follows_the_shore_round_a_bay():
    bay = [[0, 0], [50, 0], [50, 50], [40, 50], [40, 10], [10, 10], [10, 50], [0, 50]]
    files = {
        "t_csv": "name,x,y\nAyr,5,45\nBree,45,45\nCray,45,30",
        "c_geojson": shapes("Polygon", [bay]),
    }
    path = scenario('towns = "t.csv"\ncoast = "c.geojson"', **files)
    Path(path).write_text('beaches = ["Ayr"]\n' + Path(path).read_text())
    assert route(path, "Bree")[0] == pytest.approx(100.7, abs=2)


def test_the_player_is_told_of_columns_and_roads_that_were_not_used(run):
    files = {
        "t_csv": IN_MILES,
        "r_csv": "from,to,km\nAyr,Bree,80",
        "r_geojson": shapes("LineString", [[0, 0], [0, 99]]),
    }
    ran = run(
        "new",
        scenario('towns = "t.csv"\nroads = ["r.csv", "r.geojson"]', **files),
        "--name",
        "mine",
    )
    assert ran.err == 'r.csv: These columns are not used: "km".\n'
    assert "1 road cut short or left out" in ran.out
