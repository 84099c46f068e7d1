"""Everything that touches QGIS."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ICON = ROOT / "resources" / "icons" / "sealane.svg"
