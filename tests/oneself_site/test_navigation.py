import pytest

from oneself_site.navigation import navigation_for


def test_there_are_at_most_seven_places_even_for_a_moderator(owner):
    owner.is_staff = True

    navigation = navigation_for(owner, "/app/")

    assert len([*navigation.places, navigation.account]) <= 7
    assert "Moderation" in navigation.account.screens.values()


@pytest.mark.parametrize(
    ("path", "place", "screen"),
    [
        ("/app/", "About me", "Facts"),
        ("/app/facts/correct/", "About me", "Facts"),
        ("/app/choices/choice_1/", "About me", "Choices"),
        ("/app/import/", "Pages and files", "Import"),
        ("/app/activity/undo/3/", "Agents", "Activity"),
        ("/app/inbox/sug_1/", "Inbox", None),
    ],
)
def test_an_address_marks_its_place_and_its_screen(owner, path, place, screen):
    navigation = navigation_for(owner, path)

    assert navigation.current.label == place
    assert navigation.current.screens.get(navigation.current_screen) == screen
