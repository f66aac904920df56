"""What someone does on the way to an account."""

import re

from tests.cast import PASSWORD


def sign_up(client, handle, **fields):
    form = {"username": handle, "email": f"{handle}@example.com", "password1": PASSWORD, **fields}
    return client.post("/accounts/signup/", form)


def link_in(mail):
    return re.search(r"https://oneself\.example(/accounts/\S+)", mail.body)[1]


def sign_in(client, login, password=PASSWORD):
    return client.post("/accounts/login/", {"login": login, "password": password})


def choose_password(client, link, password):
    return client.post(client.get(link).url, {"password1": password, "password2": password})


def handle_in(client):
    """The handle that the client is signed in with, if any."""
    response = client.get("/app/account/")
    return response.context["user"].handle if response.status_code == 200 else None
