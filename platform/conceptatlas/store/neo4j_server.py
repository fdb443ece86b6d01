"""Neo4j Community on loopback, from the jars on Maven Central. It needs Java and Maven, and no root."""

import json
import logging
import os
import secrets
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from conceptatlas.errors import InputError, ServiceError
from conceptatlas.store.daemon import Daemon, is_free, is_listened_on
from conceptatlas.store.files import replace_text
from conceptatlas.store.maven import MavenJars

log = logging.getLogger("conceptatlas")

_JARS = MavenJars("Neo4j", "org.neo4j", "neo4j", "5.26.12", megabytes=120)
_BROWSER = MavenJars("Neo4j-Browser", "org.neo4j.client", "neo4j-browser", "5.24.0", megabytes=15)
_SHORTEST_PASSWORD = 8
QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
# On few cores, Java's compiler and collector would take half of a first load's time. Only Linux has huge pages.
_THRIFT = (
    *("-XX:-UseSerialGC", "-XX:-UseG1GC", "-XX:+UseParallelGC"),
    *("-XX:FreqInlineSize=100", "-XX:MaxInlineLevel=9", "-XX:InlineSmallCode=1000"),
    *("-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseTransparentHugePages"),
)
SETTINGS = {
    "server.default_listen_address": "127.0.0.1",
    "server.default_advertised_address": "127.0.0.1",
    "dbms.security.auth_enabled": "true",
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.bolt.telemetry.enabled": "false",
    # Else the Browser loads trackers and fonts from other sites.
    "dbms.security.http_static_content_security_policy_header": (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
        "frame-ancestors 'none'; connect-src 'self' ws://127.0.0.1:* ws://localhost:* http://127.0.0.1:*"
    ),
    "db.transaction.monitor.check.interval": "250ms",
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.retention_policy": "keep_none",
}


def missing_programs() -> list[str]:
    needed = ["java"] if _JARS.folder.is_dir() else ["java", "mvn"]
    return [program for program in needed if shutil.which(program) is None]


def fetch_jars(with_browser: bool = True) -> list[Path]:
    """The server's folder, and the Browser's if it can be had."""
    if missing := missing_programs():
        raise ServiceError(
            f"Neo4j needs {' and '.join(missing)} on the PATH. Install Java 17 or 21 and Maven: "
            "`apt install default-jre-headless maven`, or `brew install openjdk@21 maven`."
        )
    folders = [_JARS.fetched()]
    try:
        return [*folders, _BROWSER.fetched()] if with_browser else folders
    except ServiceError as error:
        log.warning(f"Neo4j starts without its Browser. {error}")
        return folders


@dataclass
class Neo4jServer:
    """Its data and logs are in `home`. With no `browser_port` it speaks only Bolt."""

    home: Path
    port: int = 7687
    heap_mb: int = 2048
    cache_mb: int = 1024
    # Compile and plan less: the server starts sooner, and runs slower once it is warm.
    quick_start: bool = False
    browser_port: int | None = None
    # Beside `home`, not in it, for a password that is to outlive the data.
    keeps_password: bool = False
    username = "neo4j"

    def __post_init__(self) -> None:
        self.home = self.home.resolve()
        self.password_file = (self.home.parent if self.keeps_password else self.home) / "password"
        self._daemon = Daemon(self.home, "Neo4j")
        self.stop, self.kill = self._daemon.stop, self._daemon.kill

    @property
    def address(self) -> str:
        return f"bolt://127.0.0.1:{self.port}"

    @property
    def password(self) -> str:
        return self.password_file.read_text(encoding="utf-8").rstrip("\r\n")

    @property
    def is_running(self) -> bool:
        return self._daemon.process() is not None

    def start(self, password: str | None = None) -> None:
        """Return once the server answers. The data and the password of an earlier run are kept."""
        if not self.is_running:
            self.check_ports()
            jars = fetch_jars(with_browser=bool(self.browser_port))
            self.browser_port = self.browser_port if jars[1:] else None
            self._configure()
            if not (self.home / "data" / "databases" / "system").exists():
                self._set_password(
                    password or (self.password if self.password_file.exists() else secrets.token_hex(16))
                )
            main = [
                "org.neo4j.server.CommunityEntryPoint",
                f"--home-dir={self.home}",
                f"--config-dir={self.home / 'conf'}",
            ]
            self._daemon.start([*self._java(jars, self.quick_start), *main], {})
        self._daemon.wait_until(
            lambda: all(map(is_listened_on, filter(None, (self.port, self.browser_port))))
        )

    def check_ports(self) -> None:
        for port, flag in ((self.port, "--port"), (self.browser_port, "--browser-port")):
            if port and (not is_free(port) or self.port == self.browser_port):
                raise ServiceError(f"Port {port} is in use. Choose another with {flag}.")

    def bulk_import(self, arguments: Path) -> None:
        """Before the first start. The file holds the arguments of `neo4j-admin database import full`."""
        self._configure()
        command = ["database", "import", "full", "neo4j", f"--max-off-heap-memory={self.cache_mb}m"]
        self._admin([*command, f"@{arguments.name}"], arguments.parent, self.quick_start)

    def _configure(self) -> None:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.home / "conf").mkdir(exist_ok=True)
        settings = SETTINGS | {
            "server.memory.pagecache.size": f"{self.cache_mb}m",
            "db.memory.transaction.max": f"{self.heap_mb // 4}m",
            "server.http.enabled": str(bool(self.browser_port)).lower(),
        }
        for connector, port in (("bolt", self.port), ("http", self.browser_port)):
            if port:
                settings |= {
                    f"server.{connector}.{kind}_address": f":{port}" for kind in ("listen", "advertised")
                }
        if self.quick_start:
            settings["dbms.cypher.min_replan_interval"] = "1h"
        lines = [f"{name}={value}\n" for name, value in settings.items()]
        (self.home / "conf" / "neo4j.conf").write_text("".join(lines), encoding="utf-8")
        ports = {"port": self.port, "browser_port": self.browser_port}
        replace_text(self.home / "ports.json", json.dumps(ports))

    def _set_password(self, password: str) -> None:
        if len(password) < _SHORTEST_PASSWORD:
            raise InputError(
                f"NEO4J_PASSWORD needs {_SHORTEST_PASSWORD} characters. Unset it, and one is made."
            )
        with tempfile.TemporaryDirectory(dir=self.home) as folder:
            # An argument file keeps the password out of the process list.
            escaped = password.replace("\\", "\\\\").replace('"', '\\"')
            Path(folder, "arguments").write_text(f'-- "{escaped}"', encoding="utf-8")
            self._admin(["dbms", "set-initial-password", "@arguments"], Path(folder), quick_start=True)
        self.password_file.touch(mode=0o600)
        self.password_file.write_text(password, encoding="utf-8")

    def _admin(self, arguments: list[str], folder: Path, quick_start: bool) -> None:
        command = [
            *self._java(fetch_jars(with_browser=False), quick_start),
            "org.neo4j.cli.AdminTool",
            *arguments,
        ]
        environment = os.environ | {"NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, errors="replace")
        if done.returncode:
            raise ServiceError(
                f"neo4j-admin failed. It needs Java 17 or 21.\n{(done.stdout + done.stderr)[-2000:]}"
            )

    def _java(self, jars: list[Path], quick_start: bool) -> list[str]:
        return [
            *("java", f"-Xmx{self.heap_mb}m", "-Dfile.encoding=UTF-8"),
            *(QUICK_START if quick_start else (*_THRIFT, f"-Xms{self.heap_mb // 2}m")),
            *(f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")),
            *("-cp", os.pathsep.join(str(folder / "*") for folder in jars)),
        ]


def server_in(atlas: Path) -> Neo4jServer | None:
    """An atlas's own server. Each load has a numbered folder, which counts once it lists its documents."""
    loads = [path.parent for path in atlas.glob("neo4j/load-*/documents.json")]
    if not loads:
        return None
    return Neo4jServer(
        max(loads), keeps_password=True, **json.loads((max(loads) / "ports.json").read_bytes())
    )
