"""Deciding on suggestions with the inbox's own buttons."""

import re

from django.urls import reverse


def press_accept(client, *ids):
    """Returns a function that presses the Undo which the inbox then offers."""
    shown = client.post(reverse("changes:decide"), {"accept": "", "chosen": ids}, follow=True)
    step = re.search(r'name="step" value="(\w+)"', shown.text)[1]
    return lambda: client.post(reverse("changes:take_back"), {"step": step})
