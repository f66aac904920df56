from django.urls import include, path

from contexts.web.pages.views import editor, facts, history, lists, page, search, sources, timeline

app_name = "pages"

_one_page = [
    path("", page.read, name="read"),
    path("edit/", editor.edit, name="edit"),
    path("move/", page.move, name="move"),
    path("visibility/", page.set_visibility, name="visibility"),
    path("pin/", page.pin, name="pin"),
    path("tags/", page.change_tags, name="tags"),
    path("delete/", page.delete, name="delete"),
    path("restore/", history.restore, name="restore"),
    path("history/", history.history, name="history"),
    path("history/<str:hash>/", history.version, name="version"),
    path("history/<str:hash>/revert/", history.revert, name="revert"),
]

urlpatterns = [
    path("app/pages/", lists.page_list, name="list"),
    path("app/pages/new/", editor.new, name="new"),
    path("app/pages/preview/", editor.preview, name="preview"),
    path("app/pages/trash/", lists.trash, name="trash"),
    path("app/pages/sources/", sources.source_list, name="sources"),
    path("app/pages/<str:source>/<str:slug>/", include(_one_page)),
    path("app/sources/<str:name>/describe/", sources.describe, name="describe_source"),
    path("app/sources/<str:name>/delete/", sources.delete, name="delete_source"),
    path("app/sources/<str:name>/restore/", sources.restore, name="restore_source"),
    path("app/facts/end/", facts.end, name="end_fact"),
    path("app/facts/bring-back/", facts.bring_back, name="bring_back_fact"),
    path("app/facts/always/", facts.always, name="set_always"),
    path("app/facts/keep-filed/", facts.keep_filed, name="keep_filed_fact"),
    path("app/facts/unfile/", facts.unfile, name="unfile_fact"),
    path("app/facts/confirm/", facts.confirm, name="confirm_fact"),
    path("app/facts/correct/", facts.correct, name="correct_fact"),
    path("app/facts/move/", facts.move, name="move_fact"),
    path("app/facts/forget/", facts.forget_fact, name="forget_fact"),
    path("app/timeline/", timeline.timeline, name="timeline"),
    path("app/timeline/correct/", timeline.correct, name="correct_entry"),
    path("app/timeline/remove/", timeline.remove, name="remove_entry"),
    path("app/search/", search.search_everything, name="search"),
]
