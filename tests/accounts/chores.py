from collections import defaultdict

from accounts.errors import Unavailable
from accounts.jobs import background

done = defaultdict(list)


@background(name="tests.note")
def note(owner_id, key):
    done[owner_id].append(key)


@background(name="tests.ask_again")
def ask_again(owner_id, key):
    ask_again.enqueue(owner_id)


@background(name="tests.fail")
def fail(owner_id, key):
    raise ZeroDivisionError


@background(name="tests.need_storage")
def need_storage(owner_id, key):
    raise Unavailable("Storage is down.")


@background(name="tests.wait_in_line", queue="tests")
def wait_in_line(owner_id, key):
    """No worker takes this queue, so its messages stay in Redis."""
