import pytest
from ais.ships import Importer


@pytest.fixture
def load(tmp_path):
    return Importer(tmp_path)
