"""Which way is upstream, at any place in a zone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyproj
import shapely
from scipy.ndimage import uniform_filter1d
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree, Voronoi

from ..base.words import say
from ..geo.geodesy import bearing_deg, distance_m, to_xyz, wrap_deg

_STRAIGHT_DEG = 20  # a waterway that strays less from its chord needs no centreline
_ALONG_DEG = 75  # a bearing farther than this from a line's chord does not say which end is upstream
_POINTS = 500
_BANK_POINTS = 20_000
WIDEST_DEG = 90  # the plane in which a zone's shape is measured tears on the far side of the Earth


@dataclass(frozen=True)
class Upstream:
    """A centreline that runs upstream, or one bearing for the whole zone, or the reason why there is neither."""

    line: shapely.LineString | None = None
    bearing: float | None = None
    problem: str = ""

    def at(self, xyz: np.ndarray) -> np.ndarray:
        """The upstream bearing at these places; NaN if it is unknown."""
        if self.line is None:
            return np.full(len(xyz), np.nan if self.bearing is None else self.bearing, np.float32)
        index, bearings = self._pieces
        return np.asarray(bearings[index.query(xyz)[1]])

    @cached_property
    def _pieces(self) -> tuple[KDTree, np.ndarray]:
        lon, lat = shapely.get_coordinates(shapely.segmentize(self.line, shapely.length(self.line) / _POINTS)).T
        points, bearings = to_xyz(lon, lat), bearing_deg(lon[:-1], lat[:-1], lon[1:], lat[1:])
        return KDTree((points[1:] + points[:-1]) / 2), bearings.astype(np.float32)


def upstream_of(area: shapely.Geometry, up_bearing: float | None, drawn: shapely.LineString | None) -> Upstream:
    if up_bearing is None:
        return Upstream(drawn) if drawn is not None else Upstream(problem=say("no upstream direction is set"))
    line = drawn if drawn is not None else from_shape(area)
    if line is None or (drawn is None and _is_straight(line)):
        return Upstream(bearing=up_bearing)
    off = abs(wrap_deg(_chord_deg(line) - up_bearing))
    if _ALONG_DEG < off < 180 - _ALONG_DEG:
        return Upstream(problem=say("the upstream bearing points across the zone, not from one end to the other"))
    return Upstream(shapely.remove_repeated_points(line if off < 90 else line.reverse()))


def is_too_wide(area: shapely.Geometry) -> bool:
    west, south, east, north = area.bounds
    return bool(max(east - west, north - south) > WIDEST_DEG)


def from_shape(area: shapely.Geometry) -> shapely.LineString | None:
    """The middle of a long zone: the longest path along its medial axis. None for any other shape."""
    if is_too_wide(area):
        return None
    plane = pyproj.Proj(proj="aeqd", lon_0=area.centroid.x, lat_0=area.centroid.y, ellps="WGS84", over=True)
    flat = shapely.transform(area, plane, interleaved=False)
    # The buffer joins pieces that all but touch, as a chart's do.
    flat = flat.simplify(flat.length / 20_000).buffer(10, quad_segs=2)
    if flat.geom_type != "Polygon":
        return None
    flat = shapely.Polygon(flat.exterior)
    width_m = 2 * flat.area / flat.length
    if not 10 * width_m <= flat.length <= _BANK_POINTS * width_m:
        return None
    step_m = max(width_m / 4, flat.length / _BANK_POINTS)
    path = _longest_medial_path(flat, step_m)
    # The axis ends in two corners of the zone, where it says nothing about the waterway.
    along = np.arange(0.75 * width_m, path.length - 0.75 * width_m, step_m)
    if len(along) < 8:
        return None
    points = shapely.get_coordinates(shapely.line_interpolate_point(path, along))
    points[1:-1] = uniform_filter1d(points, 3, axis=0)[1:-1]
    smooth = shapely.LineString(points).simplify(width_m / 100)
    if smooth.buffer(2 * width_m).intersection(flat).area < 0.9 * flat.area:
        return None
    return shapely.transform(smooth, lambda x, y: plane(x, y, inverse=True), interleaved=False)


def _longest_medial_path(area: shapely.Polygon, step_m: float) -> shapely.LineString:
    bank = shapely.line_interpolate_point(area.exterior, np.arange(0, area.length, step_m))
    # Along a straight bank, thousands of points on one line take Qhull minutes.
    diagram = Voronoi(shapely.get_coordinates(bank) + np.random.default_rng(0).normal(0, step_m / 1000, (len(bank), 2)))
    nodes, edges = diagram.vertices, np.array(diagram.ridge_vertices)
    inside = shapely.contains_xy(area, *nodes.T)
    edges = edges[(edges >= 0).all(axis=1) & inside[edges].all(axis=1)]
    lengths = np.linalg.norm(nodes[edges[:, 0]] - nodes[edges[:, 1]], axis=1) + 1e-9
    graph = coo_array((lengths, edges.T.astype(np.int32)), shape=(len(nodes), len(nodes))).tocsr()
    # In a tree, the node farthest from any node is one end of the longest path.
    end = np.argmax(np.where(inside, KDTree(diagram.points).query(nodes)[0], 0))
    for _ in range(2):
        reach, previous = dijkstra(graph, directed=False, indices=end, return_predecessors=True)
        end = np.argmax(np.where(np.isfinite(reach), reach, -1))
    path = [end, end]
    while previous[path[-1]] >= 0:
        path.append(previous[path[-1]])
    return shapely.LineString(nodes[path])


def _chord_deg(line: shapely.LineString) -> float:
    return float(bearing_deg(*line.coords[0][:2], *line.coords[-1][:2]))


def _is_straight(line: shapely.LineString) -> bool:
    lon, lat = shapely.get_coordinates(line).T
    legs = lon[:-1], lat[:-1], lon[1:], lat[1:]
    stray = np.abs(wrap_deg(bearing_deg(*legs) - _chord_deg(line)))
    return bool(stray[distance_m(*legs) > 0].max() < _STRAIGHT_DEG)
