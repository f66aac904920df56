"""How facts are found: by theme, by person, and in time."""

import pytest

from accounts.tenancy import owner_scope
from contexts.kinds.pages.selectors.topics import fact_topics
from contexts.search.examples import themes
from contexts.search.labels import _theme_keys
from contexts.search.models import Signature
from contexts.search.people import names_in
from contexts.search.query import Tense, tense_of
from contexts.search.relations import relations_meant
from contexts.search.tasks import catch_up_embeddings
from tests.agents import agent_for

OTHERS = [
    *("Born in 1988", "Works at Northlight", "Plays the oboe", "Has a tortoise", "Speaks Polish", "Drives a Saab"),
    *("Likes crime films", "Runs on Sundays", "Uses a Fairphone", "Studied law"),
]


def remember_all(me, statements):
    return [me.remember(statement=statement, since="2020")["id"] for statement in statements]


def snippets(me, query, **options):
    return [found["snippet"] for found in me.search(query=query, **options)["results"]]


def test_a_question_finds_the_fact_of_its_theme_among_few_facts_or_many(me, model):
    me.remember(statement="Lives in Bergen", key="home")
    me.remember(statement="不吃香菜")
    assert snippets(me, "which city") == ["Lives in Bergen"]

    remember_all(me, OTHERS)
    assert snippets(me, "which city")[0] == "Lives in Bergen"


def test_related_names_what_a_fact_outdates_in_other_words_and_no_past_fact(me, model):
    ids = dict(zip(OTHERS, remember_all(me, OTHERS), strict=True))
    me.forget(id=ids["Runs on Sundays"], outcome="ended")

    related = me.remember(statement="Gave up the car and cycles everywhere")["related"]

    assert (len(related), related[0]["text"], related[0]["since"]) == (8, "Drives a Saab", "2020")
    assert ids["Runs on Sundays"] not in [other["id"] for other in related]


def test_related_still_names_a_page_that_says_otherwise(me, model):
    remember_all(me, OTHERS)
    me.put_page(source="career", slug="cv", markdown="I work at Example Ltd as a chemist.")

    assert "career/cv" in [other["id"] for other in me.remember(statement="No longer at Example Ltd")["related"]]


def test_the_present_comes_first_and_the_past_is_marked(me, model):
    remember_all(me, OTHERS)
    old = me.remember(statement="Lives in Lisbon", since="2019")["id"]
    me.remember(statement="Bought a cottage near Porto and has settled in", since="2024-05", replaces=[old])

    now, then = (me.search(query=query)["results"][0] for query in ("Where do I live?", "Where did I live before?"))

    assert (now["snippet"], now["past"], now["date"]) == (
        "Bought a cottage near Porto and has settled in",
        False,
        "2024-05-01",
    )
    assert (then["snippet"], then["past"]) == ("No longer true: Lives in Lisbon", True)
    assert snippets(me, "Lisbon")[0] == "No longer true: Lives in Lisbon"


def test_with_no_model_a_key_leads_from_the_past_fact_to_its_successor(me, no_model):
    me.remember(statement="Lives in Lisbon", key="home", since="2019")
    me.remember(statement="Moved to Porto", key="home", since="2024")

    assert snippets(me, "Where do I live?") == ["Moved to Porto", "No longer true: Lives in Lisbon"]


@pytest.mark.parametrize(
    ("query", "tense"),
    [
        ("Where do I live?", Tense.PRESENT),
        ("What must I do before the trip?", Tense.PRESENT),
        ("How old is Ana?", Tense.PRESENT),
        ("我现在住哪儿", Tense.PRESENT),
        ("Lisbon flat", Tense.UNCLEAR),
        ("What car did I have?", Tense.PAST),
        ("Where did I live before?", Tense.FORMERLY),
        ("What is Ana's old address?", Tense.FORMERLY),
        ("搬家前我住哪里", Tense.FORMERLY),
    ],
)
def test_a_query_has_a_tense(query, tense):
    assert tense_of(query) is tense


@pytest.mark.parametrize(
    ("query", "fact", "names"),
    [
        ("my sister", "Ana: Has a younger sister, Ana", {"Ana"}),
        ("my sister", "Ana: Is the user's sister", {"Ana"}),
        ("my sister", "Ana is my older sister", {"Ana"}),
        ("我妹妹", "My sister's name is Ana Reis", {"Ana Reis"}),
        ("my mother", "Mum: Lives in Leeds", {"Mum"}),
        ("the kids", "Leo: Son Leo is six", {"Leo"}),
        ("我老婆", "妻子叫沈悦，是老师", {"沈悦"}),
        ("我老婆", "沈悦: 沈悦是我的爱人", {"沈悦"}),
        ("my wife", "悦悦: 妻子沈悦，小名悦悦", {"悦悦"}),
        ("我老公", "周岩: 和周岩上个月领了证，他现在是我丈夫", {"周岩"}),
        ("my husband", "Rui: Married Rui in June, so he is now her husband", {"Rui"}),
        ("房东", "吴叔: 现在的房东是吴叔", {"吴叔"}),
        ("我儿子", "长子叫李明", {"李明"}),
        ("the bunny", "Pip: Adopted a rabbit, Pip", {"Pip"}),
        ("my sister", "Ana: Tom's sister is Ana", set()),
        ("my sister", "Ana: Ana often visits her sister", set()),
        ("my sister", "Ana: Ana is my sister-in-law", set()),
        ("my dog", "Leo: Leo is scared of dogs", set()),
        ("我儿子", "小满: 妹妹的儿子叫小满", set()),
    ],
)
def test_a_fact_may_say_who_a_relation_is(query, fact, names):
    assert set(names_in(fact, relations_meant(query))) == names


@pytest.mark.parametrize("mode", ["model", "no_model"])
def test_a_relation_finds_the_facts_under_the_name_only_if_the_introduction_is_visible(me, owner, request, mode):
    request.getfixturevalue(mode)
    me.remember(statement="妻子叫沈悦", entity="沈悦", source="health")
    me.remember(statement="Collects fountain pens", entity="沈悦")
    me.remember(statement="Collects stamps", entity="Tom")

    assert "沈悦: Collects fountain pens" in snippets(me, "我老婆")[:2]
    assert "沈悦: Collects fountain pens" in me.who_am_i(topic="a gift for my wife")["markdown"].split("## Facts")[1]
    if mode == "no_model":
        assert snippets(agent_for(owner, "profile:read"), "我老婆") == []


def test_a_brother_stays_one_when_the_fact_that_introduced_him_ends(me, no_model):
    brother = me.remember(statement="Brother Nuno is at school", entity="Nuno")["id"]
    me.remember(statement="Started an apprenticeship", entity="Nuno", replaces=[brother])

    assert "Nuno: Started an apprenticeship" in snippets(me, "What is my brother doing?")


def test_facts_from_before_there_were_labels_are_classified_by_the_queue(me, owner, model, run_jobs):
    cat = me.remember(statement="Has a ginger cat")["id"]
    given = me.remember(statement="Has a ginger beard", topic="identity")["id"]
    with owner_scope(owner.pk):
        Signature.objects.update(labels=None)
        assert fact_topics(me.access) == {given: "identity"}

    catch_up_embeddings()
    run_jobs(owner, queue="embedding")

    with owner_scope(owner.pk):
        assert fact_topics(me.access) == {cat: "pets", given: "identity"}
    assert me.sources_status(id="profile")["pending_embeddings"] == 0


def test_no_two_themes_share_a_key():
    assert len(set(_theme_keys())) == len(themes())


def test_a_project_is_searched_only_when_named(me, owner, no_model):
    me.remember(statement="Tests run with tox", project="kite")
    agent = agent_for(owner, "profile:read")

    assert (snippets(agent, "tox"), snippets(agent, "tox", project="Kite")) == ([], ["Tests run with tox"])


def test_a_relation_that_has_ended_counts_only_in_a_question_about_the_past(me, no_model):
    me.forget(id=me.remember(statement="Her landlord is Otto", entity="Otto")["id"], outcome="ended")
    me.remember(statement="Keeps pigeons", entity="Otto")

    assert "Otto: Keeps pigeons" in snippets(me, "What was my landlord into?")
    assert "Otto: Keeps pigeons" not in snippets(me, "What is my landlord into?")


@pytest.mark.parametrize(
    ("query", "city"), [("2020年我在哪里工作", "上海"), ("2016年我在哪里工作", "北京"), ("我在哪里工作", "深圳")]
)
def test_a_question_about_a_year_gets_the_fact_that_held_then(me, no_model, query, city):
    for since, place in {"2015": "北京", "2018": "上海", "2023": "深圳"}.items():
        me.remember(statement=f"在{place}工作", key="工作地", since=since)

    assert city in snippets(me, query)[0]


@pytest.mark.parametrize(("possessor", "is_found"), [("Ada", True), ("Tom", False)])
def test_a_relative_is_found_when_facts_call_the_owner_by_name(me, no_model, possessor, is_found):
    remember_all(me, [f"Ada {fact.lower()}" for fact in OTHERS])
    me.remember(statement=f"{possessor}'s sister is Noor")
    me.remember(statement="Noor restores pianos")

    assert ("Noor restores pianos" in snippets(me, "What does my sister do?")) == is_found


def test_an_ex_is_found_by_the_fact_that_has_ended(me, no_model):
    remember_all(me, OTHERS)
    me.forget(id=me.remember(statement="Her husband is Piet")["id"], outcome="ended")

    assert snippets(me, "Who is my ex?")[0] == "No longer true: Her husband is Piet"


@pytest.mark.parametrize("text", ["我目前任职于哪家公司？", "目前女儿在哪里上学？", "当前任务是什么？"])
def test_a_chinese_word_for_now_is_no_word_for_an_ex(text):
    assert (tense_of(text), tense_of("我的前任是谁？")) == (Tense.PRESENT, Tense.FORMERLY)
