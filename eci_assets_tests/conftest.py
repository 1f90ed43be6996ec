import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["eci_assets_tests.browser", "eci_assets_tests.lakes"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    if not os.environ.get("ECI_DATA"):
        pytest.skip("ECI_DATA does not name a folder with the public data sets")
    return Path(os.environ["ECI_DATA"]).resolve()
