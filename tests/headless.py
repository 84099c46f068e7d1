"""Loaded with `-p` before pytest-qgis starts QGIS, which aborts where there is no display."""

import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PROJ_NETWORK"] = "OFF"
