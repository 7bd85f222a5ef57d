import pytest

from tests.support.factories import signed_in


@pytest.fixture
def supervisor(people):
    return people.supervisor


@pytest.fixture
def client(supervisor):
    return signed_in(supervisor)
