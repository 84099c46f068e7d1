"""The runs that made a study, and the copies that it keeps of the polygons that limited them."""

import hashlib
import shutil
from pathlib import Path

import numpy as np
import shapely

from ..base.study import Load, Manifest, Study
from ..files.gis import Layer, write_layer
from ..geo.area import Area

AREAS = "import-areas"


def loads_of(manifest: Manifest) -> list[Load]:
    """Version 0.1.0 kept only its last run's settings, and no copy of the polygons."""
    files, settings = [record["path"] for record in manifest["inputs"]], manifest["settings"]
    return manifest.get("loads") or [{"files": files, "settings": settings, "area": settings.get("area") or ""}]


def inherited_area(study: Study, earlier: Manifest | None) -> Path | None:
    return study.folder / name if earlier and (name := loads_of(earlier)[-1]["area"]) else None


def keep_area(area: Area, draft: Study, earlier: Study | None) -> str:
    """The copy's path within the study; empty without polygons."""
    if earlier and (earlier.folder / AREAS).is_dir():
        shutil.copytree(earlier.folder / AREAS, draft.folder / AREAS)
    if not area.polygons:
        return ""
    path = draft.folder / AREAS / f"{hashlib.sha256(area.polygons).hexdigest()[:8]}.gpkg"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        shape = shapely.multipolygons(shapely.get_parts(shapely.from_wkb(area.polygons)))
        write_layer(path, "areas", Layer("MultiPolygon", np.array([shape]), {}))
    return f"{AREAS}/{path.name}"
