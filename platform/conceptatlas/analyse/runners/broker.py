"""What the caller and the workers agree on: Celery's settings, and a command's two Redis keys."""

import contextlib
import ssl
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import redis
from celery import Celery
from celery.loaders.app import AppLoader
from kombu.exceptions import OperationalError

from conceptatlas.errors import InputError, ServiceError

QUEUE = "conceptatlas"
TASK_NAME = "conceptatlas.run_stage"
# A message that nobody has acknowledged for this long is delivered again.
VISIBILITY_SECONDS = 8
BROKER_FAULTS = (redis.RedisError, OperationalError, ConnectionError)


def wanted_key(caller: str) -> str:
    """The places of the tasks that a command waits for. It expires soon after the command dies."""
    return f"conceptatlas:wanted:{caller}"


def replies_key(caller: str) -> str:
    return f"conceptatlas:replies:{caller}"


class _Loader(AppLoader):  # type: ignore[misc]
    def read_configuration(self, env: str = "") -> None:
        """CELERY_CONFIG_MODULE is for the user's own application."""


class _Celery(Celery):  # type: ignore[misc]
    """Celery lets CELERY_BROKER_URL and its kin overrule any setting, so these do not go through settings."""

    backend_cls = "disabled"

    def __init__(self, address: str) -> None:
        super().__init__("conceptatlas", broker=address, loader=_Loader, set_as_current=False)
        self._address = address

    def connection_for_write(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_write(self._address, **options)

    connection_for_read = connection_for_write


def celery_app(address: str) -> Celery:
    app = _Celery(address)
    if urlsplit(address).scheme == "rediss":  # Else Celery takes any certificate.
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    app.conf.update(
        task_default_queue=QUEUE,
        task_serializer="json",
        accept_content=["json"],
        # The result is the artifact in the atlas folder.
        task_ignore_result=True,
        task_acks_late=True,
        task_reject_on_worker_lost=True,
        worker_prefetch_multiplier=1,
        broker_transport_options={
            "visibility_timeout": VISIBILITY_SECONDS,
            "unacked_restore_interval": 1,
            "unacked_restore_throttle": 1,
            "unacked_mutex_expire": VISIBILITY_SECONDS,
            # Under the usual names, our short time-out would repeat the tasks of a user's own application.
            **{f"{name}_key": f"{QUEUE}:{name}" for name in ("unacked", "unacked_index", "unacked_mutex")},
            "socket_connect_timeout": 5,
            "socket_timeout": 30,
        },
        control_exchange=QUEUE,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        task_publish_retry=False,
        # A task that is under way still stores its result when Redis restarts.
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_redirect_stdouts=False,
    )
    return app


def has_worker(app: Celery, seconds: float, host: str = "*") -> bool:
    with app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
        whom = {"pattern": f"{QUEUE}-*@{host}", "matcher": "glob", "limit": 1}
        return bool(app.control.ping(timeout=seconds, connection=connection, **whom))


def connect(address: str) -> redis.Redis:
    try:
        if urlsplit(address).scheme in ("redis", "rediss"):
            return redis.Redis.from_url(address, socket_connect_timeout=5, socket_timeout=10, retry=None)
    except ValueError:
        pass
    raise InputError("The broker's address cannot be read. It looks like redis://:PASSWORD@localhost:6379/0.")


def shown(address: str) -> str:
    """The address with no user, password or options."""
    scheme, _, rest = address.partition("://")
    return f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}"


@contextlib.contextmanager
def broker_errors(address: str) -> Iterator[None]:
    try:
        yield
    except redis.AuthenticationError:
        raise ServiceError(f"Redis at {shown(address)} refused the password, or needs one.") from None
    except BROKER_FAULTS as fault:
        if "CERTIFICATE_VERIFY_FAILED" in str(fault):
            raise ServiceError(
                f"Redis at {shown(address)} has no trusted certificate for that name. "
                "Name your own authority's by ending the address in ?ssl_ca_certs=FILE."
            ) from None
        raise ServiceError(f"Redis at {shown(address)} cannot be reached. Is it running?") from None
