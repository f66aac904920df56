from collections import defaultdict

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
