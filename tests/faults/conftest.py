import pytest
import specimens


@pytest.fixture(autouse=True)
def furnished(ktlab):
    specimens.furnish(ktlab)
