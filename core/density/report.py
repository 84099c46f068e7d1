"""Density in a report."""

from typing import Any

import numpy as np
import rasterio
from matplotlib.colors import BoundaryNorm, ListedColormap
from rasterio.warp import Resampling, reproject, transform_bounds

from ..base.palette import density_colours
from ..drawing.figures import picture
from ..drawing.maps import PAGE_SHAPES, PIXELS, Window
from ..drawing.sheet import MapSheet, Page, Section
from ..geo.dateline import unwrapped
from ..geo.geodesy import DEGREE_M


class DensitySection(Section):
    def map(self, page: Page) -> str | None:
        """The window of the study's map, or the raster's own where that is smaller. None if no leg was observed."""
        limits, window = self.record["classes"], page.window
        if not limits:
            return None
        with rasterio.open(self.path) as raster:
            west, south, east, north = unwrapped(transform_bounds(raster.crs, "EPSG:4326", *raster.bounds))
            own = Window.around((west, south, east, north), PAGE_SHAPES)
            if self.record["settings"]["bbox"] or own.east - own.west < window.east - window.west:
                window = own
            density = np.zeros((round(PIXELS * window.shape), PIXELS), np.float32)
            # About the window's own meridian, so that the date line is no edge.
            half, crs = (window.east - window.west) / 2, f"+proj=longlat +datum=WGS84 +pm={window.middle}"
            grid = rasterio.Affine(
                2 * half / PIXELS, 0, -half, 0, (window.south - window.north) / len(density), window.north
            )
            is_finer = raster.res[0] < DEGREE_M * abs(grid.e)
            resampling = Resampling.average if is_finer else Resampling.nearest
            empty_cells_count = {"src_nodata": -1, "dst_nodata": -1}
            target = {"dst_transform": grid, "dst_crs": crs, "resampling": resampling}
            reproject(rasterio.band(raster, 2), density, **target, **empty_cells_count)
        sheet = MapSheet(window, page.chart)
        colours = ListedColormap(density_colours(len(limits) + 1))
        style: Any = {"extent": window.extent, "aspect": sheet.axes.get_aspect(), "interpolation": "none"}

        norm = BoundaryNorm([0, *limits, 2 * limits[-1]], colours.N)
        image = sheet.axes.imshow(np.ma.masked_less_equal(density, 0), colours, norm, **style)
        bar: Any = {"location": "bottom", "shrink": 0.6, "aspect": 40, "pad": 0.01, "format": "{x:,g}"}
        sheet.figure.colorbar(image, ticks=limits, label="Ship-hours per km²", **bar)
        return picture(sheet.figure)


section = DensitySection
