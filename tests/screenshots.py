"""The README's screenshots, of the demo account. `scripts/screenshots` runs this; the suite does not."""

from pathlib import Path

from django.core.management import call_command

from accounts.models import User

FOLDER = Path(__file__).parent.parent / "docs" / "images"


def test_take_the_screenshots(open_page, model, run_jobs):
    call_command("demo", "ada-example")
    ada = User.objects.get(handle="ada-example")
    run_jobs(ada, queue="embedding")

    FOLDER.mkdir(exist_ok=True)
    for name, path, theme, height in [
        ("about-me", "", "light", 1500),
        ("inbox", "inbox/", "light", 780),
        ("agents", "connections/", "dark", 780),
    ]:
        page = open_page(ada, color_scheme=theme, viewport={"width": 1200, "height": height}, device_scale_factor=1.5)
        assert page.goto(f"/app/{path}", wait_until="networkidle").ok
        page.screenshot(path=FOLDER / f"{name}.png", caret="initial")
