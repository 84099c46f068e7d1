"""A throwaway route method, for core/routes/methods: every voyage follows the first."""

from sealane.core.routes.paths import Found, Route


def find(search, settings, progress):
    voyages = search.paths.whole()
    return Found([Route(search.paths.shapes(voyages)[0], voyages)], voyages[:0])
