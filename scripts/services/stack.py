"""Neo4j, Redis, two workers and the API on loopback: the compose file's services without Docker.

    python -m scripts.services.stack start [--home .services] [--atlas atlas]
    python -m scripts.services.stack stop

The file `env` in the home folder holds the addresses and passwords: `source` it, and commands use the stack.
"""

import argparse
import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from conceptatlas.errors import ServiceError
from conceptatlas.store.daemon import Daemon, is_listened_on
from conceptatlas.store.neo4j_server import Neo4jServer
from scripts.services.ports import free_port

COMMAND = [sys.executable, "-m", "conceptatlas_api"]


@dataclass
class Stack:
    home: Path
    atlas: Path
    neo4j_port: int = 7687
    api_port: int = 8000
    workers: int = 2

    def __post_init__(self) -> None:
        self.home, self.atlas = self.home.resolve(), self.atlas.resolve()
        self.neo4j = Neo4jServer(self.home / "neo4j", self.neo4j_port)
        self._daemons: dict[str, Daemon] = {}

    def start(self) -> dict[str, str]:
        """Returns the environment for commands. What is running already is left running."""
        self.start_servers()
        environment = self.environment()
        lines = [f"export {name}={shlex.quote(value)}\n" for name, value in environment.items()]
        (self.home / "env").touch(mode=0o600)
        (self.home / "env").write_text("".join(lines))
        self.start_workers()
        return environment

    def start_servers(self) -> None:
        if shutil.which("redis-server") is None:
            raise ServiceError("The stack needs redis-server on the PATH.")
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.neo4j.start(os.environ.get("NEO4J_PASSWORD") or None)
        self.start_redis()

    def start_redis(self) -> None:
        port, _ = self._redis_access()
        self.daemon("redis").start(["redis-server", str(self.home / "redis.conf")], {})
        self.daemon("redis").wait_until(lambda: is_listened_on(int(port)))

    def start_workers(self) -> None:
        environment = self.environment()
        for number in range(1, self.workers + 1):
            self.daemon(f"worker-{number}").start([*COMMAND, "worker"], environment)
        check = [*COMMAND, "worker", "--check"]
        self.daemon("worker-1").wait_until(
            lambda: not subprocess.run(check, env=os.environ | environment, capture_output=True).returncode
        )

    def start_api(self) -> None:
        """With no atlas yet, the example one is built first, through the stack."""
        environment = self.environment()
        ready = (self.atlas / "generations").exists()
        prepared = subprocess.run([*COMMAND, "publish" if ready else "demo"], env=os.environ | environment)
        if prepared.returncode:
            raise ServiceError("The API was not started. The rest of the stack is running.")
        self.daemon("api").start(
            [*COMMAND, "serve", "--host", "127.0.0.1", "--port", str(self.api_port)], environment
        )
        self.daemon("api").wait_until(lambda: bool(self.pages()))

    def pages(self) -> str:
        """The address that the API printed, with its token."""
        printed = re.search(r"at (http://\S+)", (self.home / "api.log").read_text(encoding="utf-8"))
        return printed[1] if printed else ""

    def environment(self) -> dict[str, str]:
        port, password = self._redis_access()
        return {
            "CONCEPTATLAS_ATLAS": str(self.atlas),
            "CONCEPTATLAS_GRAPH": self.neo4j.address,
            "CONCEPTATLAS_BROKER": f"redis://:{password}@127.0.0.1:{port}/0",
            "NEO4J_USERNAME": self.neo4j.username,
            "NEO4J_PASSWORD": self.neo4j.password,
        }

    def stop(self) -> None:
        for record in sorted(self.home.glob("*.pid"), key=lambda path: path.stem == "redis"):
            self.daemon(record.stem).stop()
        self.neo4j.stop()

    def daemon(self, name: str) -> Daemon:
        return self._daemons.setdefault(name, Daemon(self.home, name))

    def _redis_access(self) -> tuple[str, str]:
        """On a free port, since a system's own Redis often has the usual one."""
        path = self.home / "redis.conf"
        if not path.exists():
            path.touch(mode=0o600)
            path.write_text(
                f'bind 127.0.0.1\nport {free_port()}\nrequirepass {secrets.token_hex(16)}\nsave ""\n'
            )
        settings = dict(line.split(" ", 1) for line in path.read_text().splitlines())
        return settings["port"], settings["requirepass"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=["start", "stop"])
    parser.add_argument("--home", type=Path, default=Path(".services"), help="data, logs and passwords")
    parser.add_argument("--atlas", type=Path, default=Path(os.environ.get("CONCEPTATLAS_ATLAS", "atlas")))
    parser.add_argument("--neo4j-port", type=int, default=7687)
    parser.add_argument("--api-port", type=int, default=8000)
    options = parser.parse_args()
    stack = Stack(options.home, options.atlas, options.neo4j_port, options.api_port)
    try:
        if options.action == "stop":
            stack.stop()
            return
        stack.start()
        stack.start_api()
    except (ServiceError, OSError) as error:
        sys.exit(str(error))
    print(f"\nThe pages are at {stack.pages()} and Neo4j is at {stack.neo4j.address}.")
    print(f"For commands to use the stack: source {options.home / 'env'}")


if __name__ == "__main__":
    main()
