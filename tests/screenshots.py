"""The README's pictures, of the demo account. `scripts/screenshots` runs this; the suite does not."""

from pathlib import Path

from django.core.management import call_command

from accounts.models import User

FOLDER = Path(__file__).parent.parent / "docs" / "images"


def test_take_the_screenshots(open_page):
    call_command("demo", "ada-example")
    ada = User.objects.get(handle="ada-example")

    FOLDER.mkdir(exist_ok=True)
    for name, path, theme in [
        ("about-me", "", "light"),
        ("inbox", "inbox/", "light"),
        ("agents", "connections/", "dark"),
    ]:
        page = open_page(ada, color_scheme=theme, viewport={"width": 1200, "height": 780}, device_scale_factor=1.5)
        assert page.goto(f"/app/{path}", wait_until="networkidle").ok
        page.screenshot(path=FOLDER / f"{name}.png", caret="initial")
