import shutil
import tempfile
from pathlib import Path

import pytest

from pacgrade.sandbox import modes


def usable(request):
    if request.param != "portable" and (obstacle := modes.obstacle(request.param)):
        pytest.skip(obstacle)
    return request.param


any_mode = pytest.fixture(usable, scope="module", params=modes.MODES, name="any_mode")
confined_mode = pytest.fixture(usable, scope="module", params=["landlock", "user"], name="confined_mode")


@pytest.fixture
def open_folder():
    """A folder that every user may read and write, so that only the sandbox can close it."""
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o777)
    yield folder
    shutil.rmtree(folder)
