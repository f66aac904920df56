from concurrent.futures import ThreadPoolExecutor

import httpx2

from tests.agents import RestAgent, grant_key
from tests.support.pgbouncer import pgbouncer


def test_the_web_process_works_through_a_pooler_in_transaction_mode(services, start_live, owner, stranger):
    keys = {user.handle: grant_key(user, "*:write")[1] for user in (owner, stranger)}

    def converse(number):
        handle = list(keys)[number % 2]
        agent = RestAgent(http, keys[handle])
        answers = [
            agent.remember(statement=f"Owns bicycle {number} of {handle}"),
            agent.search(query="bicycle"),
            agent.who_am_i(),
        ]
        return handle, answers

    with (
        pgbouncer(services) as url,
        start_live(DATABASE_URL=url, ONESELF_EMBEDDING_MODEL="off") as live,
        httpx2.Client(base_url=live.url, trust_env=False, timeout=60) as http,
        ThreadPoolExecutor(3) as threads,
    ):
        conversations = list(threads.map(converse, range(20)))

    for handle, answers in conversations:
        (other,) = keys.keys() - {handle}
        assert [answer for answer in answers if "error" in answer] == []
        assert f"of {handle}" in str(answers[1])
        assert other not in str(answers)
