import pytest

from eci_assets.cli.main import main
from eci_assets_tests.report.lakes import incidents


@pytest.fixture(scope="session")
def incident_lake(tmp_path_factory):
    lake = incidents().publish(tmp_path_factory.mktemp("it's a [lake]"))
    assert main(["report", "--lake", str(lake.root)]) == 0
    return lake
