"""A real Redis behind TLS, with a certificate that the test makes."""

import shutil
import subprocess

import pytest

from conceptatlas import ServiceError
from conceptatlas.analyse.runners import broker
from tests.services import RedisServer, require


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    require("Redis", [name for name in ("redis-server", "openssl") if not shutil.which(name)])
    server = RedisServer(tmp_path_factory.mktemp("tls"))
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate -subj /CN=test -addext"
    subprocess.run([*make.split(), "subjectAltName=IP:127.0.0.1"], cwd=server.home, check=True)
    files = ["--tls-cert-file", "certificate", "--tls-key-file", "key", "--tls-auth-clients", "no"]
    server.start("--port", 0, "--tls-port", server.port, *files)
    yield server
    server.kill()


def by_celery(address):
    with broker.celery_app(address) as app, app.connection_for_write() as connection:
        return connection.ensure_connection(max_retries=0).default_channel.client.ping()


def by_client(address):
    with broker.connect(address) as client:
        return client.ping()


@pytest.mark.parametrize("ping", [by_celery, by_client])
@pytest.mark.parametrize("trusted_by", ["the address", "the system"])
def test_tls_needs_a_trusted_certificate_for_the_servers_name(secured, ping, trusted_by, monkeypatch):
    def assert_refused(address):
        with pytest.raises(ServiceError, match="no trusted certificate"), broker.broker_errors(address):
            ping(address)

    address = secured.address.replace("redis:", "rediss:")
    assert_refused(address)
    if trusted_by == "the address":
        address += f"?ssl_ca_certs={secured.home / 'certificate'}"
    else:
        monkeypatch.setenv("SSL_CERT_FILE", str(secured.home / "certificate"))
    assert ping(address)
    assert_refused(address.replace("127.0.0.1", "localhost"))
