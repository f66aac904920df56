from datetime import UTC, datetime

import pytest
from django.template.loader import render_to_string
from django.test import Client
from django.utils import timezone, translation

from oneself_site.templatetags.interface import when


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    translation.deactivate()


def test_a_chosen_language_wins_over_the_browsers(signed_in, owner):
    assert "时区" in signed_in.get("/app/account/", headers={"accept-language": "zh-CN"}).text

    response = signed_in.post("/app/account/", {"language": "zh-hans", "time_zone": "Asia/Tokyo"}, follow=True)
    assert "你的设置已保存" in response.text
    assert response["Content-Language"] == "zh-hans"
    owner.refresh_from_db()
    assert owner.time_zone == "Asia/Tokyo"


def test_an_unknown_time_zone_is_refused(signed_in):
    assert "Select a valid choice" in signed_in.post("/app/account/", {"time_zone": "Mars/Olympus"}).text


def test_a_visitor_switches_language_by_a_link(client, db):
    assert not client.get("/").cookies
    assert client.get("/accounts/language/zh-hans/?next=//elsewhere.example").url == "/"
    assert "你是谁" in client.get("/").text


def test_a_date_is_shown_in_the_readers_time_zone():
    with timezone.override("Asia/Shanghai"):
        assert ">March 2, 2020</time>" in when(datetime(2020, 3, 1, 20, tzinfo=UTC))


@pytest.mark.parametrize("name", ["400", "403", "403_csrf", "404", "429", "500", "503"])
def test_an_error_page_needs_no_request_or_database(name):
    assert "Go to the home page" in render_to_string(f"{name}.html")


def test_an_expired_form_says_so(db):
    assert "This form has expired" in Client(enforce_csrf_checks=True).post("/accounts/login/").text


def test_same_as_my_browser_wins_over_an_earlier_language_link(signed_in):
    signed_in.get("/accounts/language/zh-hans/")

    response = signed_in.post("/app/account/", {"language": "", "time_zone": "UTC"}, follow=True)

    assert (response["Content-Language"], "Your preferences are saved" in response.text) == ("en", True)
