import pytest

from tests.cast import make_user
from tests.grants.oauth.program import caller
from tests.publicsite.people import public_page, publish


@pytest.fixture(autouse=True)
def _without_embeddings(no_model):
    pass


@pytest.fixture
def moderator(db):
    return caller(make_user("mo", is_staff=True))


@pytest.fixture
def administrator(db):
    return caller(make_user("root", is_staff=True, is_superuser=True))


@pytest.fixture
def visitor(db):
    return caller()


@pytest.fixture
def home(owner, me):
    """The path of a profile with the pages `about` and `offer`."""
    public_page(me, "about", "Keeps bees on the roof of a library.")
    public_page(me, "offer", "Send one coin today and get ten coins back tomorrow.", front="title: Free coins\n")
    return publish(owner)
