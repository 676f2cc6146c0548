"""The grading task on a Dask cluster. Workers get everything over the connection and write nothing."""

import ipaddress
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from .. import __version__
from ..errors import PacgradeError
from .grader import Job
from .pool import Tag, Worker, as_finished
from .result import Result
from .warm import WarmPool, WorkerLost

try:
    from distributed import Client, KilledWorker, Security, WorkerPlugin, get_worker
except ImportError:
    raise PacgradeError(
        '--scheduler needs Dask: install pacgrade with its extra, `pip install ".[cluster]"`.'
    ) from None

CONNECT_SECONDS = 30
WORKER_WAIT_SECONDS = 600


class _Graders(WorkerPlugin):
    """One run's processes on a Dask worker: one for each of its threads."""

    def __init__(self, grading: Worker) -> None:
        self.grading, self.version = grading, __version__

    def setup(self, worker: Any) -> None:
        self._pool = WarmPool(worker.state.nthreads)

    def teardown(self, worker: Any) -> None:
        self._pool.close()

    def grade(self, job: Job) -> Result | WorkerLost:
        if self.version != __version__:
            raise PacgradeError(f"A Dask worker has pacgrade {__version__}, not {self.version}. Install the same one.")
        try:
            result: Result = self._pool.run("", self.grading, job)
        except WorkerLost as loss:
            return loss
        return result


def _grade_there(run: str, wrapped: Callable[[], Job]) -> Result | WorkerLost:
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


def _connect(address: str, tls_files: Sequence[Path | None]) -> Client:
    _refuse_unencrypted(address, "The scheduler")
    files = dict(zip(("tls_ca_file", "tls_client_cert", "tls_client_key"), tls_files))
    encrypted = address.startswith("tls://")
    security = Security(require_encryption=encrypted, **{name: str(path) for name, path in files.items() if path})
    if encrypted and not all(map(security.get_tls_config_for_role("client").get, ("ca_file", "cert"))):
        raise PacgradeError("A tls:// scheduler needs --tls-ca-file, --tls-cert and --tls-key, or Dask's own settings.")
    try:
        return Client(address, security=security, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PacgradeError(f"Cannot reach the Dask scheduler at {address}: {error.__cause__ or error}") from None


def on_cluster(
    address: str, tls_files: Sequence[Path | None], worker: Worker, jobs: Iterable[tuple[Tag, Job]]
) -> Iterator[tuple[Tag, Result | WorkerLost]]:
    """`tls_files` are the authority's certificate, and our own with its key."""
    run = f"pacgrade-{uuid.uuid4().hex}"
    with _connect(address, tls_files) as client:
        try:
            client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
        except TimeoutError:
            raise PacgradeError(f"No worker joined {address} in {WORKER_WAIT_SECONDS} seconds.") from None
        threads = client.nthreads()
        for its_address in threads:
            _refuse_unencrypted(its_address, "The worker")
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
