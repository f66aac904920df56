from collections import defaultdict

from accounts.work import background

done = defaultdict(list)


@background()
def note(owner_id, key):
    done[owner_id].append(key)


@background()
def ask_again(owner_id, key):
    ask_again.enqueue(owner_id)


@background()
def fail(owner_id, key):
    raise ZeroDivisionError
