"""Fixtures for a real Neo4j and a real Redis, each on a free loopback port and shared by the whole run.

`neo4j_server` and `redis_server` have `.address`, `.start()`, `.stop()` and `.kill()`, and keep their port
over a restart. `empty_neo4j` and `empty_redis` give the same objects, running and emptied, to one test.
"""

import os
import shutil

import pytest

from conceptatlas.store.daemon import Daemon, is_listened_on
from conceptatlas.store.neo4j_server import Neo4jServer, missing_programs
from scripts.services.ports import free_port


def require(service, missing):
    if missing:
        reason = f"{service} cannot run here: {' and '.join(missing)} not found"
        if os.environ.get("CI", "").lower() in ("true", "1"):
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)


def write_neo4j(server, query, **parameters):
    """Run any Cypher as the database's owner would, past the product's read-only back end."""
    import neo4j

    auth = (server.username, server.password)
    with neo4j.GraphDatabase.driver(server.address, auth=auth, notifications_min_severity="OFF") as driver:
        return [record.data() for record in driver.execute_query(query, parameters).records]


def clear_neo4j(server):
    server.start()
    delete = "MATCH (n) WITH n LIMIT 5000 DETACH DELETE n RETURN count(*) AS deleted"
    while write_neo4j(server, delete)[0]["deleted"]:
        pass


@pytest.fixture(scope="session", autouse=True)
def java_takes_its_jars_on_trust():
    """Verifying their bytecode is a quarter of Neo4j's start, and the tests start Java some twenty times."""
    with pytest.MonkeyPatch.context() as patch:
        options = "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
        patch.setenv("JAVA_TOOL_OPTIONS", options, prepend=" ")
        yield


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    """Also has `.username`, `.password` and `.port`. Its data survives a restart."""
    require("Neo4j", missing_programs())
    home = tmp_path_factory.mktemp("neo4j")
    server = Neo4jServer(home, free_port(), heap_mb=768, cache_mb=64, quick_start=True)
    try:
        server.start()
        yield server
    finally:
        server.kill()


@pytest.fixture
def empty_neo4j(neo4j_server):
    clear_neo4j(neo4j_server)
    return neo4j_server


class RedisServer:
    """It saves nothing, so a restart loses every queued message: the worst case for the workers."""

    def __init__(self, home):
        self.home = home
        self.port = free_port()
        self.address = f"redis://127.0.0.1:{self.port}/0"
        self._daemon = Daemon(home, "redis")
        self.stop, self.kill = self._daemon.stop, self._daemon.kill

    def client(self):
        import redis

        return redis.Redis.from_url(self.address)

    def start(self, *flags):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._daemon.start([*command, *map(str, flags)], {})
        self._daemon.wait_until(lambda: is_listened_on(self.port))


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    require("Redis", [] if shutil.which("redis-server") else ["redis-server"])
    server = RedisServer(tmp_path_factory.mktemp("redis"))
    server.start()
    yield server
    server.kill()


@pytest.fixture
def empty_redis(redis_server):
    redis_server.start()
    with redis_server.client() as client:
        client.flushall()
    return redis_server
