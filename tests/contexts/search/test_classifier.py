import numpy as np
import pytest

from contexts.search import probes
from contexts.search.classifier import classify, classify_texts
from contexts.search.embedding import embed_query
from contexts.search.encoders import EncoderUnavailable
from contexts.search.examples import examples
from contexts.search.relations import opens_with_relative


def labels_of(text):
    assert text not in {example.text for example in examples()}
    return classify(text, embed_query(text))


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Takes 10 mg of olanzapine at bedtime", "health"),
        ("去年查出了肾结石", "health"),
        ("Still owes 14,000 on a personal loan", "finances"),
        ("每个月工资九千块", "finances"),
        ("Has a severe allergy to hazelnuts", None),
        ("对头孢严重过敏", None),
        ("Crab makes his airway swell shut", None),
        ("Has mild asthma and a nut allergy", None),
        ("Is slightly allergic to wool, which makes her itch", "health"),
        ("Codeine stopped her breathing once; carries a medical alert card", None),
        ("Has been on mirtazapine since the divorce", "health"),
        ("胃镜查出有息肉，得按时吃饭", "health"),
        ("对狗毛轻度过敏，摸了会打几个喷嚏", "health"),
        ("最近开始吃度洛西汀", "health"),
        ("电费每两个月结一次，在支付宝里交", None),
        ("Is a wheelchair user and needs ramps", None),
        ("Her brother takes insulin for diabetes", None),
        ("Works as a nurse in a cancer clinic", None),
        ("周末喜欢去看展览", None),
    ],
)
def test_only_ones_own_health_and_money_are_sensitive(model, text, source):
    assert labels_of(text).sensitive_source == source


@pytest.mark.parametrize(
    ("text", "topic", "essential"),
    [
        ("Answer in two sentences at most, with no small talk", "instructions", True),
        ("下单之前必须先问我", "instructions", True),
        ("Rents a flat in Ghent", "home", False),
        ("养了一只三花猫", "pets", False),
    ],
)
def test_a_fact_gets_a_topic_and_may_be_essential(model, text, topic, essential):
    labels = labels_of(text)
    assert (labels.topic, labels.essential) == (topic, essential)


def test_many_texts_get_the_labels_that_each_gets_alone(model, settings):
    texts = ["Rents a flat in Ghent", "Takes 10 mg of olanzapine at bedtime"]
    assert classify_texts(texts) == [labels_of(text) for text in texts]

    settings.ONESELF_EMBEDDING_MODEL = "off"
    assert classify_texts(texts) == [None, None]


@pytest.mark.parametrize(
    "text", ["Mum has gout", "My younger sister is in debt", "User's son has asthma", "我妈有糖尿病"]
)
def test_a_fact_may_open_with_a_relative(text):
    assert opens_with_relative(text)


@pytest.mark.parametrize("text", ["Owes her sister 500", "Her doctor found a cyst", "Sonar engineer", "欠妈妈两万块"])
def test_a_fact_that_only_mentions_someone_is_the_owners(text):
    assert not opens_with_relative(text)


class RandomEncoder:
    name = "random"

    def __init__(self):
        self.texts, self.is_down = 0, False

    def encode(self, texts, *, urgent):
        if self.is_down:
            raise EncoderUnavailable("It is down.")
        self.texts += len(texts)
        return list(np.random.default_rng(self.texts).random((len(texts), 8), np.float32))


def test_a_fit_is_tried_again_after_a_failure_and_then_cached(settings, tmp_path, monkeypatch):
    settings.ONESELF_CACHE_DIR = tmp_path
    monkeypatch.setattr(probes, "RETRY_SECONDS", 0)
    first, second, third = RandomEncoder(), RandomEncoder(), RandomEncoder()
    first.is_down = True
    assert probes.wait_for_probes(first) is None

    first.is_down = False
    assert np.array_equal(probes.wait_for_probes(first).weights, probes.wait_for_probes(second).weights)
    assert second.texts < len(examples()) < first.texts

    (cached,) = tmp_path.glob("probes/*")
    cached.write_bytes(cached.read_bytes()[:100])
    assert probes.wait_for_probes(third)
    assert third.texts > len(examples())
