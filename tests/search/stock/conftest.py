from functools import partial

import pytest

from tests.search.stock.importing import run_import


@pytest.fixture
def load(db, tmp_path):
    return partial(run_import, tmp_path)
