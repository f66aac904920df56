"""Runs in mem0's environment: one JSON request a line in, one answer a line out.

It times mem0 from inside, so that mem0 pays for no transport but that of the embedding.
"""

import json
import sys
import time

from fastembed import SparseTextEmbedding
from mem0 import Memory
from spacy.lang.en.stop_words import STOP_WORDS


def serve(config: dict, folder: str) -> None:
    memory = Memory.from_config(config)
    if config["vector_store"]["provider"] == "qdrant":
        # Its keyword search downloads only a stop list, and turns itself off when it cannot.
        memory.vector_store._bm25_encoder = SparseTextEmbedding(
            "Qdrant/bm25", specific_model_path=folder, stopwords=STOP_WORDS
        )
    added = {}
    print("ready", flush=True)
    for request in map(json.loads, sys.stdin):
        owner, found = request["owner"], []
        started = time.perf_counter()
        if "query" in request:
            found = memory.search(request["query"], top_k=request["limit"], filters={"user_id": owner})["results"]
        elif "delete" in request:
            for stored in added.pop((owner, request["delete"]), []):
                memory.delete(stored["id"])
        else:
            answer = memory.add(request["content"], user_id=owner, metadata={"note": request["id"]}, infer=False)
            added[owner, request["id"]] = answer["results"]
        milliseconds = 1000 * (time.perf_counter() - started)
        print(json.dumps([[hit["metadata"]["note"] for hit in found], milliseconds]), flush=True)


if __name__ == "__main__":
    serve(json.loads(sys.argv[1]), sys.argv[2])
