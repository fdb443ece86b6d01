import json
from concurrent.futures import ThreadPoolExecutor

from conceptatlas import Atlas
from tests.api.servers import serving

ANSWERS = {
    "first_coherent": 3,
    "second_coherent": 2,
    "related": 3,
    "first_helps_second": 3,
    "second_helps_first": 1,
}


def judge_next(client, judge, answers=ANSWERS):
    first, second = (topic["id"] for topic in client.json("/judging/next", judge=judge)["topics"])
    body = {"judge": judge, "first": first, "second": second, "answers": answers}
    response = client.post("/api/v1/judgments", json=body)
    assert response.status_code == 201
    return response.json


def test_each_judge_goes_through_the_same_pairs_at_their_own_pace(own_client):
    opening = own_client.json("/judging/next", judge="Ada")
    judge_next(own_client, "Ada")
    following = own_client.json("/judging/next", judge=" ada ")
    assert (opening["judged"], following["judged"]) == (0, 1)
    assert following["topics"] != opening["topics"]
    assert own_client.json("/judging/next", judge="Bo") == opening


def test_an_unclear_topic_voids_the_last_three_answers(own_client):
    stored = judge_next(own_client, "Ada", ANSWERS | {"second_coherent": 1})["answers"]
    assert list(stored.values()) == [3, 1, None, None, None]


def test_answers_on_the_topics_of_an_earlier_model_are_not_filed_under_the_new_ones(own_client):
    body = {
        "judge": "Ada",
        "first": "t1",
        "second": "t2",
        "answers": ANSWERS,
        "topic_model": "an earlier one",
    }
    assert "rebuilt" in own_client.post("/api/v1/judgments", json=body).json["error"]["message"]
    assert own_client.json("/judgments")["items"] == []


def test_a_judge_who_agrees_with_the_atlas_gives_its_method_a_precision_of_one(own_client, own_atlas):
    edges = own_atlas.cypher(
        "MATCH (a:Topic)-[e:DEPENDS_ON]->(b:Topic) RETURN b.id AS first, a.id AS second, e.method AS method"
    )
    for edge in edges:
        body = {"judge": "Ada", "first": edge["first"], "second": edge["second"], "answers": ANSWERS}
        assert own_client.post("/api/v1/judgments", json=body).status_code == 201
    scores = {each["method"]: each["all"] for each in own_client.json("/judging/report")["methods"]}
    assert scores[edges[0]["method"]] == {"judged": len(edges), "precision": 1, "recall": 1, "f1": 1}


def test_judgments_survive_a_rebuild(own_client, own_atlas):
    for judge in ("Ada", "Bo") * 10:
        judge_next(own_client, judge)
    before = own_client.json("/judging/report")
    assert (before["judges"], before["agreement"][0]["correlation"]) == ({"Ada": 10, "Bo": 10}, 1)
    Atlas.build(own_atlas.path, dependency_method="cross-entropy").close()
    assert own_client.json("/info")["generation"] == 2
    after = own_client.json("/judging/report")
    # The methods' edges, and so the sample and the scores, follow the build. The judgments do not.
    for report in (before, after):
        del report["methods"], report["sampled_pairs"]
    assert after == before


def test_judges_who_write_at_once_through_several_workers_lose_nothing(own_atlas):
    bodies = [
        {"judge": f"judge {number}", "first": "t1", "second": "t2", "answers": ANSWERS}
        for number in range(60)
    ]
    with serving(own_atlas.path, workers=2) as server, ThreadPoolExecutor(12) as pool:
        statuses = [status for status, _ in pool.map(lambda body: server.ask("/judgments", body), bodies)]
    assert statuses == [201] * 60
    lines = (own_atlas.path / "judgments.jsonl").read_text().splitlines()
    assert sorted(json.loads(line)["judge"] for line in lines) == sorted(body["judge"] for body in bodies)
