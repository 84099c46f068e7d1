"""The engine. It imports neither Qt nor QGIS."""

VERSION = "0.1.0"
