"""Run Neo4j Community on loopback, from the jars on Maven Central. Needs Java 17 or 21 and Maven, not root.

    python -m scripts.services.neo4j_server start [--home .services/neo4j] [--port 7687]
    python -m scripts.services.neo4j_server stop

The first start takes the password from NEO4J_PASSWORD, or else makes one. Either way it is kept in the
file `password` in the home folder.
"""

import argparse
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from conceptatlas.errors import ServiceError
from conceptatlas.store.maven import MavenJars
from scripts.services.ports import is_listened_on

_JARS = MavenJars("Neo4j", "org.neo4j", "neo4j", "5.26.12", megabytes=120)
USERNAME = "neo4j"
_MAIN_CLASS = "org.neo4j.server.CommunityEntryPoint"
_START_SECONDS = 300
_STOP_SECONDS = 60
_SHORTEST_PASSWORD = 8

_SETTINGS = """\
server.default_listen_address=127.0.0.1
server.default_advertised_address=127.0.0.1
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.advertised_address=127.0.0.1:{port}
server.http.enabled=false
server.https.enabled=false
dbms.security.auth_enabled=true
dbms.security.allow_csv_import_from_file_urls=false
dbms.usage_report.enabled=false
client.allow_telemetry=false
server.bolt.telemetry.enabled=false
server.memory.pagecache.size={cache_mb}m
db.memory.transaction.max={transaction_mb}m
db.transaction.monitor.check.interval=250ms
db.tx_log.preallocate=false
db.tx_log.rotation.retention_policy=keep_none
"""
_OPENED_PACKAGES = ("java.nio", "java.io", "sun.nio.ch")


def missing_programs() -> list[str]:
    needed = ["java"] if _JARS.folder.is_dir() else ["java", "mvn"]
    return [program for program in needed if shutil.which(program) is None]


def fetch_jars() -> Path:
    if missing := missing_programs():
        raise ServiceError(f"Neo4j needs {' and '.join(missing)} on the PATH.")
    return _JARS.fetched()


def _run(command: list[str], folder: Path) -> None:
    environment = os.environ | {"NEO4J_HOME": str(folder), "NEO4J_CONF": str(folder / "conf")}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise ServiceError(f"{command[0]} failed:\n{(done.stdout + done.stderr)[-2000:]}")


@dataclass
class Neo4jServer:
    home: Path
    port: int = 7687
    heap_mb: int = 2048
    cache_mb: int = 1024
    # Compile and plan less: the server starts sooner, and runs slower once it is warm.
    quick_start: bool = False

    def __post_init__(self) -> None:
        self.home = self.home.resolve()
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def address(self) -> str:
        return f"bolt://127.0.0.1:{self.port}"

    @property
    def username(self) -> str:
        return USERNAME

    @property
    def password(self) -> str:
        return (self.home / "password").read_text(encoding="utf-8")

    def start(self, password: str | None = None) -> None:
        """Return once the server answers. The data of an earlier run is kept."""
        if self._process() is not None:
            return
        if is_listened_on(self.port):
            raise ServiceError(f"Port {self.port} is in use. Choose another with --port.")
        self._configure()
        self._set_password(password)
        log_path = self.home / "console.log"
        command = [*self._java(self.quick_start), _MAIN_CLASS, f"--home-dir={self.home}"]
        with log_path.open("wb") as log:
            self._child = subprocess.Popen(
                [*command, f"--config-dir={self.home / 'conf'}"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        (self.home / "pid").write_text(str(self._child.pid))
        deadline = time.monotonic() + _START_SECONDS
        while not is_listened_on(self.port):
            if self._child.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise ServiceError(f"Neo4j did not start:\n{log_path.read_text(errors='replace')[-2000:]}")
            time.sleep(0.1)

    def stop(self) -> None:
        self._end(signal.SIGTERM)
        self.kill()

    def kill(self) -> None:
        """End the server at once, as a crash would."""
        self._end(signal.SIGKILL)
        if self._child is not None:
            self._child.kill()
            self._child.wait()
        (self.home / "pid").unlink(missing_ok=True)

    def _end(self, how: signal.Signals) -> None:
        if (process := self._process()) is not None:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(how)
        deadline = time.monotonic() + _STOP_SECONDS
        while self._process() is not None and time.monotonic() < deadline:
            time.sleep(0.05)

    def _process(self) -> psutil.Process | None:
        """The running server. Its command line is checked, since process ids are used again."""
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            process = psutil.Process(int((self.home / "pid").read_text()))
            if f"--home-dir={self.home}" in process.cmdline():
                return process
        return None

    def _configure(self) -> None:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.home / "conf").mkdir(exist_ok=True)
        settings = _SETTINGS.format(port=self.port, cache_mb=self.cache_mb, transaction_mb=self.heap_mb // 4)
        if self.quick_start:
            settings += "dbms.cypher.min_replan_interval=1h\n"
        (self.home / "conf" / "neo4j.conf").write_text(settings)

    def _set_password(self, password: str | None) -> None:
        stored = self.home / "password"
        if stored.exists():
            if password not in (None, self.password):
                raise ServiceError(f"NEO4J_PASSWORD is not this server's password, which is in {stored}.")
            return
        password = password or secrets.token_hex(16)
        if len(password) < _SHORTEST_PASSWORD:
            raise ServiceError(f"Neo4j needs a password of at least {_SHORTEST_PASSWORD} characters.")
        # An argument file keeps the password out of the process list.
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=self.home) as arguments:
            escaped = password.replace("\\", "\\\\").replace('"', '\\"')
            arguments.write(f'-- "{escaped}"')
            arguments.flush()
            tool = [*self._java(quick_start=True), "org.neo4j.cli.AdminTool"]
            _run([*tool, "dbms", "set-initial-password", f"@{arguments.name}"], self.home)
        stored.touch(mode=0o600)
        stored.write_text(password, encoding="utf-8")

    def _java(self, quick_start: bool) -> list[str]:
        return [
            "java",
            f"-Xmx{self.heap_mb}m",
            "-XX:+UseG1GC",
            *(["-XX:TieredStopAtLevel=1"] if quick_start else []),
            *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED_PACKAGES),
            "-Dfile.encoding=UTF-8",
            "-cp",
            str(fetch_jars() / "*"),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=["fetch", "start", "stop"])
    parser.add_argument("--home", type=Path, default=Path(".services/neo4j"), help="its data and logs")
    parser.add_argument("--port", type=int, default=7687)
    parser.add_argument("--heap-mb", type=int, default=2048)
    parser.add_argument("--cache-mb", type=int, default=1024)
    options = parser.parse_args()
    server = Neo4jServer(options.home, options.port, options.heap_mb, options.cache_mb)
    try:
        if options.action == "fetch":
            print(fetch_jars())
        elif options.action == "stop":
            server.stop()
        else:
            server.start(os.environ.get("NEO4J_PASSWORD") or None)
            print(f"Neo4j is at {server.address}. User: {USERNAME}. Password: in {server.home / 'password'}.")
    except (ServiceError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
