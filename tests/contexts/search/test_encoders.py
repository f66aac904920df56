import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from huggingface_hub.utils import _runtime

from accounts.models import Job
from contexts.search.embedding import embed_query
from contexts.search.encoders import EncoderUnavailable, download, local
from contexts.search.encoders.local import LocalEncoder
from contexts.search.encoders.remote import RemoteEncoder
from contexts.search.tasks import catch_up_embeddings


class Endpoint(BaseHTTPRequestHandler):
    """Answers as a larger model would: the real vectors, turned round and padded to 512 dimensions."""

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], asked["model"]))
        if len(asked["input"]) > self.server.batch_limit:
            return self.answer(413, "too many")
        vectors = self.server.model.encode(asked["input"], urgent=False)
        data = [{"index": index, "embedding": [0] * 128 + row[::-1].tolist()} for index, row in enumerate(vectors)]
        return self.answer(*self.server.fault or (200, json.dumps({"data": self.server.arrange(data)})))

    def do_HEAD(self):
        self.server.requests.append(self.path)
        self.server.may_answer.wait()
        self.answer(403, "")

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(model):
    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.model, server.requests, server.fault, server.may_answer = model, [], None, threading.Event()
        server.batch_limit, server.arrange = 64, lambda rows: rows[::-1]
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.may_answer.set()
        server.shutdown()


@pytest.fixture
def use_endpoint(settings, server):
    def use():
        settings.ONESELF_EMBEDDING_URL = f"{server.url}/v1/"
        settings.ONESELF_EMBEDDING_MODEL = "larger"
        settings.ONESELF_EMBEDDING_KEY = "secret"

    return use


def wait_for_downloads():
    for thread in threading.enumerate():
        if thread.name == "model-download":
            thread.join()


def test_any_length_of_text_gives_a_unit_vector(model):
    for text in ("tea", "😀𒀀", "很长的话 " * 2000):
        assert np.linalg.norm(embed_query(text)) == pytest.approx(1, abs=1e-5)


def test_with_embedding_off_there_is_no_vector(no_model):
    assert embed_query("tea") is None


def test_a_download_blocks_no_caller_and_is_tried_again_after_a_failure(server, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(local, "FIRST_RETRY_SECONDS", 0)
    encoder = LocalEncoder(cache=tmp_path, source=server.url)
    for attempt in (1, 2):
        server.may_answer.clear()
        with pytest.raises(EncoderUnavailable, match="not been downloaded"):
            encoder.encode(["tea"], urgent=True)
        server.may_answer.set()
        wait_for_downloads()

        assert caplog.text.count("ONESELF_MODEL_SOURCE") == attempt
    assert set(server.requests) == {f"/{download.REPOSITORY}/resolve/{download.REVISION}/config.json"}


@pytest.mark.parametrize(("files", "complaint"), [([], "is missing"), (download.SHA256, "is damaged")])
def test_a_folder_with_the_wrong_files_is_refused_and_left_alone(tmp_path, files, complaint):
    for name in files:
        (tmp_path / name).write_text("{}")

    with pytest.raises(EncoderUnavailable, match=complaint):
        LocalEncoder(cache=tmp_path / "cache", source=str(tmp_path)).prepare()

    assert all((tmp_path / name).exists() for name in files)
    assert not (tmp_path / "cache" / "models" / download.MODEL_NAME).exists()


def test_search_keeps_working_through_a_change_of_model(me, owner, server, use_endpoint, run_jobs):
    for statement in ("Drives a blue Volvo", "Allergic to peanuts", "Lives in Lisbon"):
        me.capture_fragment(content=statement, type="moment")

    use_endpoint()

    assert me.sources_status(id="notes")["pending_embeddings"] == 3
    assert [found["snippet"] for found in me.search(query="Volvo")["results"]] == ["Drives a blue Volvo"]

    catch_up_embeddings()
    run_jobs(owner, queue="embedding")

    assert me.sources_status(id="notes")["pending_embeddings"] == 0
    assert me.search(query="what car does she have")["results"][0]["snippet"] == "Drives a blue Volvo"
    assert set(server.requests) == {("/v1/embeddings", "Bearer secret", "larger")}


@pytest.mark.parametrize(
    "fault", [(500, "no"), (200, "<html>"), (200, '{"data": []}'), (200, '{"data": [{"index": 0, "embedding": [0]}]}')]
)
def test_a_broken_endpoint_leaves_keywords_and_loses_no_work(me, owner, server, use_endpoint, run_jobs, caplog, fault):
    use_endpoint()
    server.fault = fault
    me.capture_fragment(content="Drives a blue Volvo", type="moment")

    answer = me.search(query="Volvo")
    run_jobs(owner, queue="embedding")

    assert (len(answer["results"]), answer["keywords_only"]) == (1, True)
    assert Job.objects.filter(owner=owner, queue="embedding").exists()
    assert "ONESELF_EMBEDDING_URL" in caplog.text
    assert "Volvo" not in caplog.text


def test_batches_shrink_to_what_the_endpoint_takes(server):
    texts = [f"tea {number}" for number in range(7)]
    expected = RemoteEncoder(url=server.url, model="larger", key="").encode(texts, urgent=False)
    server.batch_limit = 2
    encoder = RemoteEncoder(url=server.url, model="larger", key="")

    assert np.array_equal(encoder.encode(texts, urgent=False), expected)

    server.batch_limit = 0
    with pytest.raises(EncoderUnavailable, match="answered 413"):
        encoder.prepare()


@pytest.mark.parametrize(
    "arrange",
    [
        lambda rows: [{"embedding": row["embedding"]} for row in rows],
        lambda rows: [{name: value for name, value in row.items() if value} for row in rows[::-1]],
    ],
    ids=["no index", "no index of 0"],
)
def test_rows_without_an_index_are_matched_to_their_texts(server, arrange):
    encoder, texts = RemoteEncoder(url=server.url, model="larger", key=""), ["tea", "bicycle", "rain"]
    expected = encoder.encode(texts, urgent=False)
    server.arrange = arrange

    assert np.array_equal(encoder.encode(texts, urgent=False), expected)


def test_a_download_from_a_mirror_does_not_use_the_hubs_xet_storage(server, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_XET", False)
    server.may_answer.set()
    with pytest.raises(EncoderUnavailable, match="from the mirror"):
        download.install(tmp_path / "model", source=server.url)

    assert not _runtime.is_xet_available()
