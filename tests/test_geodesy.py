import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod

from sealane.core.files import gis
from sealane.core.geo import geodesy


@given(st.floats(-180, 180), st.floats(-85, 85), st.floats(0, 359), st.floats(10, 200_000))
def test_distance_and_bearing_agree_with_proj(lon, lat, bearing, metres):
    lon2, lat2, _ = Geod(ellps="WGS84").fwd(lon, lat, bearing, metres)
    assert geodesy.distance_m(lon, lat, lon2, lat2) == pytest.approx(metres, rel=1e-5)
    assert abs(geodesy.wrap_deg(geodesy.bearing_deg(lon, lat, lon2, lat2) - bearing)) < 0.01


@given(st.floats(-179.9, 179.9), st.floats(-89, 89))
def test_xyz_round_trip(lon, lat):
    assert geodesy.to_lonlat(geodesy.to_xyz(lon, lat)) == pytest.approx((lon, lat), abs=1e-9)


def test_a_line_over_the_date_line_stays_short():
    lon = np.array([179.99, -179.99, 10.0, 11.0])
    over, plain = gis.track_lines(lon, np.zeros(4), np.array([0, 2, 4]))
    assert over.length == pytest.approx(0.02)
    assert list(plain.coords) == [(10, 0), (11, 0)]
