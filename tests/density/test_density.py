import numpy as np
import pyproj
import pytest
import rasterio
import shapely
from fleet import Fleet, rows_of, straight
from hypothesis import given
from hypothesis import strategies as st

from sealane.core.base.errors import UserError
from sealane.core.cli import execute
from sealane.core.geo.grid import spread


def hours(waters, *flags):
    """The ship-hours in each cell of both bands, from the area that the cell has on the ellipsoid."""
    waters.outcome = waters.run("density", "density.tif", *flags)
    with rasterio.open(waters.study / "density.tif") as raster:
        density, earth = raster.read().astype(float), pyproj.Geod(ellps="WGS84")
        to_degrees = pyproj.Transformer.from_crs(raster.crs, 4326, always_xy=True)
        row, column = np.unravel_index(density[0].argmax(), density[0].shape)
        corners = raster.xy(row + np.array([0, 0, 1, 1]), column + np.array([0, 1, 1, 0]), offset="ul")
    return density * abs(earth.polygon_area_perimeter(*to_degrees.transform(*corners))[0]) / 1e6


def hours_sailed(study):
    voyages = rows_of(study / "voyages.gpkg", "voyages")
    return sum((row["end_time"] - row["start_time"]).total_seconds() for row in voyages) / 3600


@given(st.lists(st.one_of(st.integers(-300, 900).map(lambda n: n / 97), st.integers(-2, 8)), min_size=4, max_size=4))
def test_a_leg_is_shared_as_its_length_within_each_cell(corners):
    start, end = np.array(corners, float).reshape(2, 1, 2)
    grid = np.zeros((5, 6))
    spread(grid, start, end, np.array([1.0]))
    # A hair towards the far corner decides a leg that runs along the edge of two cells.
    leg = shapely.LineString(np.concatenate([start, end]) + 1e-9)
    rows, columns = np.indices(grid.shape)
    cells = shapely.box(columns, rows, columns + 1, rows + 1)
    within = shapely.length(cells & leg) / leg.length if leg.length else shapely.contains_xy(cells, *leg.coords[0])
    assert grid == pytest.approx(within.astype(float), abs=1e-6)


@pytest.mark.parametrize(("lon", "lat"), [(4, 0), (10, 78), (180, -17), (-74, 40)])
def test_the_raster_sums_to_the_hours_sailed_anywhere(tmp_path, lon, lat):
    random, waters = np.random.default_rng(3), Fleet(tmp_path, lon, lat)
    for _ in range(12):
        waters.ship(straight(*random.uniform(-4000, 4000, (2, 2)), 21), every_s=random.integers(40, 90, 20))
    found = hours(waters.load())
    assert max(found.shape) < 500
    assert found[0].sum() == pytest.approx(hours_sailed(waters.study), rel=1e-5) and found[0].sum() > 4


def test_a_sparse_and_a_dense_reporter_give_the_same_even_density(tmp_path):
    waters = Fleet(tmp_path).ship(straight((-1000, 50), (1000, 50), 2), every_s=300)
    waters.ship(straight((-1000, 1050), (1000, 1050), 101), every_s=3).load().run("density", "d.tif", "--cell-m", 100)
    with rasterio.open(waters.study / "d.tif") as raster:
        places = waters.degrees([(x, y) for x in range(-950, 1000, 100) for y in (50, 1050)])
        points = np.column_stack(pyproj.Transformer.from_crs(4326, raster.crs, always_xy=True).transform(*places.T))
        # 15 s in each hectare.
        assert np.array(list(raster.sample(points))) == pytest.approx(15 / 3600 / 0.01, rel=2e-3)


def test_unobserved_legs_are_in_the_first_band_only_and_gaps_in_neither(tmp_path):
    waters = Fleet(tmp_path).ship(straight((0, 0), (0, 12_000), 7), every_s=[240, 900, 240, 7200, 240, 240]).load()
    assert hours(waters).sum(axis=(1, 2)) * 3600 == pytest.approx([1860, 960], rel=1e-5)
    assert waters.outcome["unseen_hours"] == pytest.approx(0.25)


def test_rest_types_period_and_area(tmp_path):
    waters = Fleet(tmp_path).ship(straight((-3000, 0), (3000, 0), 21), kind=80).ship([(500, 500)] * 61, knots=0)
    waters.ship(straight((0, -1000), (0, 1000), 11), kind=60).load()
    east = waters.degrees([(1500, 0)])[0, 0]
    for flags, minutes in {
        (): 30,
        ("--stopped",): 90,
        ("--ship-types", "tanker"): 20,
        ("--start", "2020-09-14T00:02:30", "--end", "2020-09-14T00:15:30"): 13 + 7.5,
        (f"--bbox={east},51.99,4.1,52.01", "--cell-m", 2): 5,
    }.items():
        assert 60 * hours(waters, *flags)[0].sum() == pytest.approx(minutes, abs=0.03), flags


def test_the_whole_world_keeps_a_leg_over_the_date_line_at_its_edges(tmp_path):
    waters = Fleet(tmp_path)
    for lon in (-120, -60, 0, 60, 120, 179.97):
        waters.ship([((lon + step / 200 + 180) % 360 - 180, 10) for step in range(13)], in_degrees=True)
    found = hours(waters.load(), "--cell-m", 5000)[0]
    assert found.sum() == pytest.approx(6 * 12 / 60, rel=1e-4) and (found > 0).sum() < 20


def test_too_fine_a_grid_and_no_traffic_are_refused_and_the_earlier_raster_stays(tmp_path):
    waters = Fleet(tmp_path).ship(straight((0, 0), (9000, 9000), 41)).load()
    waters.run("density", "density.tif")
    before = (waters.study / "density.tif").read_bytes()
    for flags, cause in {
        ("--cell-m", 1): "over the limit of 50,000,000: set 'Cell size' .* to 2 m or more",
        ("--ship-types", "tug"): "no ship of the chosen types",
        ("--bbox", "5,53,5.1,53.1"): "No ship of the chosen types sailed in that area",
        ("--start", "2021-01-01"): "no AIS in that period",
    }.items():
        with pytest.raises(UserError, match=cause):
            waters.run("density", "density.tif", *flags)
    assert (waters.study / "density.tif").read_bytes() == before


@pytest.mark.parametrize("name", ["new-york-week.csv.gz", "us-coast-day.csv.gz"])
def test_real_traffic_sums_to_the_hours_sailed(real_data, tmp_path, name):
    waters = Fleet(tmp_path)
    execute(["voyages", str(real_data / "noaa" / name), "-o", str(waters.study)])
    assert hours(waters)[0].sum() == pytest.approx(hours_sailed(waters.study), rel=1e-5)
