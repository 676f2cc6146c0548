"""Grades many jobs, on this machine's cores or on a cluster."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..course.release import Release
from ..course.variant import Variant
from ..errors import PacgradeError
from .grader import Grader, Job, open_sandbox
from .pool import Tag, core_count, in_parallel
from .result import Hold, Result

SANDBOX_FAULT = "The grader failed, through no fault of the student's; grade again."
# Starting a worker costs about as much as grading this many submissions.
JOBS_PER_PROCESS = 8


def _our_fault(error: Exception) -> Result:
    cause = error if isinstance(error, PacgradeError) else f"{type(error).__name__}: {error}"
    return Result(held=Hold(f"{SANDBOX_FAULT} {cause}", "our_fault"))


@dataclass(frozen=True)
class GradingWorker:
    """Opens a sandbox for one release, and yields the function that grades a job. Any pool can run it."""

    release: Release
    spares: Mapping[str, Variant]
    trusted: bool
    protect: Sequence[Path]

    @contextmanager
    def __call__(self) -> Iterator[Callable[[Job], Result]]:
        with open_sandbox(self.release, self.trusted, self.protect) as sandbox:
            grader = Grader(self.release, self.spares, sandbox)
            sandbox.prove()

            def grade(job: Job) -> Result:
                try:
                    return grader.grade(job)
                except Exception as error:
                    return _our_fault(error)

            yield grade


@dataclass(frozen=True)
class Cluster:
    """A Dask scheduler's address, and the TLS files to reach it with."""

    address: str
    ca_file: Path | None = None
    certificate: Path | None = None
    key: Path | None = None


def grade_jobs(
    worker: GradingWorker, jobs: Iterable[tuple[Tag, Job]], count: int, processes: int | None, cluster: Cluster | None
) -> Iterator[tuple[Tag, Result]]:
    if cluster:
        from .cluster import on_cluster

        results = on_cluster(cluster.address, (cluster.ca_file, cluster.certificate, cluster.key), worker, jobs)
        return ((tag, result if isinstance(result, Result) else _our_fault(result)) for tag, result in results)
    return in_parallel(worker, jobs, min(processes or core_count(), 1 + count // JOBS_PER_PROCESS))
