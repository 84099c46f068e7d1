import pytest
import torch


@pytest.fixture(autouse=True, scope="package")
def one_thread():
    """These networks are too small to gain from threads, and crawl with them on a busy machine."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)
