"""The grading task on a Dask cluster. Workers get everything over the connection and write nothing."""

import ipaddress
import uuid
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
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


class _Processes(WorkerPlugin):
    """One run's processes on a Dask worker: one for each of its threads. `usual` serves tasks that name no worker."""

    def __init__(self, usual: Worker | None) -> None:
        self.usual, self.version = usual, __version__

    def setup(self, worker: Any) -> None:
        self._pool = WarmPool(worker.state.nthreads)

    def teardown(self, worker: object) -> None:
        self._pool.close()

    def run(self, task: "_Task") -> Any:
        if self.version != __version__:
            raise PacgradeError(f"A Dask worker has pacgrade {__version__}, not {self.version}. Install the same one.")
        worker = task.worker or self.usual
        assert worker
        try:
            return self._pool.run(task.key, worker, task.item)
        except WorkerLost as loss:
            return loss


class _Task:
    """Not a tuple or dataclass, in which Dask would search a student's files for the names of other tasks."""

    def __init__(self, item: object, key: Hashable = "", worker: Worker | None = None) -> None:
        self.item, self.key, self.worker = item, key, worker


def _run_there(run: str, task: _Task) -> Any:
    processes = get_worker().plugins[run]
    assert isinstance(processes, _Processes)
    return processes.run(task)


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


class ClusterPool:
    """Like a WarmPool, on a cluster's workers. One with the same `name` replaces what a killed one left there."""

    def __init__(self, address: str, tls_files: Sequence[Path | None], name: str, usual: Worker | None = None) -> None:
        """`tls_files` are the authority's certificate, and our own with its key."""
        self._name = f"pacgrade-{name}"
        with ExitStack() as on_error:
            self._client = client = on_error.enter_context(_connect(address, tls_files))
            try:
                client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
            except TimeoutError:
                raise PacgradeError(f"No worker joined {address} in {WORKER_WAIT_SECONDS} seconds.") from None
            threads = client.nthreads()
            for its_address in threads:
                _refuse_unencrypted(its_address, "The worker")
            client.register_plugin(_Processes(usual), name=self._name)
            self.threads: int = sum(threads.values())
            self._connection = on_error.pop_all()

    def submit(self, item: object, key: Hashable = "", worker: Worker | None = None) -> Any:
        return self._client.submit(_run_there, self._name, _Task(item, key, worker), pure=False)

    def run(self, key: Hashable, worker: Worker, item: object) -> Any:
        if isinstance(outcome := self.submit(item, key, worker).result(), WorkerLost):
            raise outcome
        return outcome

    def close(self) -> None:
        with self._connection:
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._name)


def on_cluster(
    address: str, tls_files: Sequence[Path | None], worker: Worker, jobs: Iterable[tuple[Tag, Job]]
) -> Iterator[tuple[Tag, Result | WorkerLost]]:
    with closing(ClusterPool(address, tls_files, uuid.uuid4().hex, worker)) as pool:
        try:
            yield from as_finished(pool.submit, jobs, 8 * pool.threads)
        except KilledWorker:
            raise PacgradeError("Dask workers keep dying. What was graded is stored; run this again.") from None
