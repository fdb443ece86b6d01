"""A CoreNLP server that belongs to this process, and Stanza's client for it."""

import contextlib
import logging
import secrets
import subprocess
import tempfile
from pathlib import Path

from conceptatlas.analyse.corenlp.jars import jar_folder
from conceptatlas.errors import ServiceError
from conceptatlas_ml.phrases.corenlp_parses import Answer

log = logging.getLogger("conceptatlas")

_ANNOTATORS = "tokenize,pos,lemma,ner,parse,dcoref"
_WITHOUT_COREFERENCE = "tokenize,pos,lemma,ner,parse"
_PROPERTIES = {
    "tokenize.whitespace": "true",
    "ssplit.eolonly": "true",
    "parse.model": "edu/stanford/nlp/models/srparser/englishSR.ser.gz",
    # Coreference needs to know people from things, and no more: the other entity models are slow.
    "ner.model": "edu/stanford/nlp/models/ner/english.all.3class.distsim.crf.ser.gz",
    "ner.applyFineGrained": "false",
    "ner.applyNumericClassifiers": "false",
    "ner.useSUTime": "false",
    "ner.buildEntityMentions": "false",
}
_TIMEOUT_MILLISECONDS = 600_000
# A proxy from the environment must see neither the texts nor the password.
_NO_PROXY = {"http": "", "all": ""}


class CoreNlpServer:
    """It listens on a free loopback port, asks for a password, and ends when this process does."""

    def __init__(self) -> None:
        jars = jar_folder()
        self._password = secrets.token_hex(16)
        self._home = tempfile.TemporaryDirectory(prefix="conceptatlas-corenlp-")
        self._log = Path(self._home.name, "log")
        java = ["java", "-Xms2g", "-Xmx4g", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError"]
        java += [f"-Djava.io.tmpdir={self._home.name}", "-cp", str(jars / "*")]
        with self._log.open("wb") as log_file:
            self.process = subprocess.Popen(
                [*java, str(Path(__file__).with_name("LoopbackServer.java")), self._home.name],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log_file,
                bufsize=0,
            )
        self.port = self._await_port()
        from stanza.server import CoreNLPClient, StartServer

        self._client = CoreNLPClient(
            start_server=StartServer.DONT_START,
            endpoint=f"http://127.0.0.1:{self.port}",
            output_format="json",
            timeout=_TIMEOUT_MILLISECONDS,
        )

    def annotate(self, passage: str) -> Answer:
        """A passage on which coreference fails comes back without it, so that one paper cannot stop a build."""
        from stanza.server import AnnotationException

        with contextlib.suppress(AnnotationException):
            return self._ask(passage, _ANNOTATORS)
        try:
            answer = self._ask(passage, _WITHOUT_COREFERENCE)
        except AnnotationException as error:
            raise ServiceError(
                f"CoreNLP failed on the passage that starts {passage[:60]!r}: {error}\n{self._last_words()}"
            ) from error
        log.warning(f"CoreNLP resolved no pronouns in the passage that starts {passage[:60]!r}.")
        return answer

    def close(self) -> None:
        with self.process:
            self.process.kill()
        self._home.cleanup()

    def _ask(self, passage: str, annotators: str) -> Answer:
        answer: Answer = self._client.annotate(
            passage,
            annotators,
            properties=_PROPERTIES,
            auth=("atlas", self._password),
            proxies=dict(_NO_PROXY),
        )
        return answer

    def _await_port(self) -> int:
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(f"{self._password}\n".encode())
        for line in iter(self.process.stdout.readline, b""):
            if line.startswith(b"port "):
                return int(line.split()[1])
        last_words = self._last_words()
        self.close()
        raise ServiceError(
            f"CoreNLP did not start. It needs Java 17 or later, with the module jdk.compiler.\n{last_words}"
        )

    def _last_words(self) -> str:
        return "Its log ends:\n" + self._log.read_text(encoding="utf-8", errors="replace")[-1000:].strip()
