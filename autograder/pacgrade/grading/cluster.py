"""The grading task on a Dask cluster. Workers get everything over the connection and write nothing."""

import ipaddress
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Any
from urllib.parse import urlsplit

from .. import __version__
from ..errors import PacgradeError
from .batch import Cluster, GradingWorker
from .grader import Job
from .pool import Tag, as_finished
from .result import Result

try:
    from distributed import Client, KilledWorker, Security, WorkerPlugin, get_worker
except ImportError:
    raise PacgradeError(
        '--scheduler needs Dask: install pacgrade with its extra, `pip install ".[cluster]"`.'
    ) from None

CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 600


class _Graders(WorkerPlugin):
    """One run's graders on a Dask worker: one for each thread, with a sandbox proved before its first job."""

    def __init__(self, grading: GradingWorker) -> None:
        self.grading, self.version = grading, __version__

    def setup(self, worker: Any) -> None:
        self._by_thread: dict[int, Callable[[Job], Result]] = {}
        self._open = ExitStack()

    def teardown(self, worker: Any) -> None:
        self._open.close()

    def grade(self, job: Job) -> Result:
        if self.version != __version__:
            raise PacgradeError(f"A Dask worker has pacgrade {__version__}, not {self.version}. Install the same one.")
        thread = threading.get_ident()
        if thread not in self._by_thread:
            self._by_thread[thread] = self._open.enter_context(self.grading())
        return self._by_thread[thread](job)


def _grade_there(run: str, wrapped: Callable[[], Job]) -> Result:
    graders = get_worker().plugins[run]
    assert isinstance(graders, _Graders)
    return graders.grade(wrapped())


class _Opaque:
    """Keeps Dask from searching a student's files for the names of other tasks."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def __call__(self) -> Job:
        return self.job


def needs_tls(address: str) -> bool:
    """Tasks carry keys, so only loopback may be unencrypted."""
    parts = urlsplit(address if "://" in address else f"tcp://{address}")
    try:
        loopback = ipaddress.ip_address(parts.hostname or "").is_loopback
    except ValueError:
        loopback = parts.hostname == "localhost"
    return parts.scheme != "tls" and not loopback


def _refuse_unencrypted(address: str, who: str) -> None:
    if needs_tls(address):
        raise PacgradeError(
            f"{who} {address} is not on this machine, and tasks carry answer keys, so it must use TLS: give a tls:// "
            "address with --tls-ca-file, --tls-cert and --tls-key, or set them in Dask's configuration."
        )


def _connect(cluster: Cluster) -> Client:
    _refuse_unencrypted(cluster.address, "The scheduler")
    files = {"tls_ca_file": cluster.ca_file, "tls_client_cert": cluster.certificate, "tls_client_key": cluster.key}
    encrypted = cluster.address.startswith("tls://")
    security = Security(require_encryption=encrypted, **{name: str(path) for name, path in files.items() if path})
    if encrypted and not all(map(security.get_tls_config_for_role("client").get, ("ca_file", "cert"))):
        raise PacgradeError("A tls:// scheduler needs --tls-ca-file, --tls-cert and --tls-key, or Dask's own settings.")
    try:
        return Client(cluster.address, security=security, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PacgradeError(
            f"Cannot reach the Dask scheduler at {cluster.address}: {error.__cause__ or error}"
        ) from None


def on_cluster(
    cluster: Cluster, worker: GradingWorker, jobs: Iterable[tuple[Tag, Job]]
) -> Iterator[tuple[Tag, Result]]:
    run = f"pacgrade-{uuid.uuid4().hex}"
    with _connect(cluster) as client:
        try:
            client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
        except TimeoutError:
            raise PacgradeError(f"No worker joined {cluster.address} in {WORKER_WAIT_SECONDS} seconds.") from None
        threads = client.nthreads()
        for address in threads:
            _refuse_unencrypted(address, "The worker")
        client.register_plugin(_Graders(worker), name=run)
        try:
            yield from as_finished(
                lambda job: client.submit(_grade_there, run, _Opaque(job), pure=False), jobs, 8 * sum(threads.values())
            )
        except KilledWorker:
            raise PacgradeError("Dask workers keep dying. What was graded is stored; run this again.") from None
        finally:
            if client.status == "running":
                client.unregister_worker_plugin(run)
