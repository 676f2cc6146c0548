"""Grades many jobs, on this machine's cores or on a cluster."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..course.release import Release
from ..course.variant import Variant
from ..errors import AuthorError, cause_of
from .grader import Grader, Job, open_sandbox
from .pool import Submit, Tag, core_count, in_parallel, pool_of
from .result import Hold, Result

SANDBOX_FAULT = "The grader failed, through no fault of the student's; grade again."
# Starting a worker costs about as much as grading this many submissions.
JOBS_PER_PROCESS = 8
_BUNDLE_JOBS, _BUNDLE_BYTES = 8, 1 << 20


def _our_fault(error: Exception) -> Result:
    cause = cause_of(error)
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


@contextmanager
def _by_bundle(worker: GradingWorker) -> Iterator[Callable[[Sequence[Job]], list[Result]]]:
    with worker() as grade:
        yield lambda jobs: list(map(grade, jobs))


def _bundled(jobs: Iterable[tuple[Tag, Job]], most: int) -> Iterator[tuple[list[Tag], list[Job]]]:
    """Passing a job to another process costs a tenth of grading it, so small ones travel together."""
    tags, bundle, size = [], [], 0
    for tag, job in jobs:
        tags.append(tag)
        bundle.append(job)
        size += sum(map(len, job.files.values()))
        if len(bundle) >= most or size > _BUNDLE_BYTES:
            yield tags, bundle
            tags, bundle, size = [], [], 0
    if bundle:
        yield tags, bundle


class Graders(ExitStack):
    """The processes that grade for one command."""

    def __init__(self, worker: GradingWorker, processes: int | None = None, cluster: Cluster | None = None) -> None:
        super().__init__()
        self.worker, self._cluster, self._processes = worker, cluster, processes or core_count()
        self._started: Submit | None = None

    def expect(self, count: int) -> None:
        """Once enough jobs are certain for every process, they all start, and get ready while the rest are read."""
        if not (self._started or self._cluster) and 1 < self._processes <= count // JOBS_PER_PROCESS:
            with suppress(AuthorError):
                _ = self.worker.release.part_points  # reads the problems once, for all the processes
            # A worker and its sandbox take turns, and waking each other across cores costs a twelfth of the run.
            self._started = self.enter_context(pool_of(partial(_by_bundle, self.worker), self._processes, pinned=True))
            for _place in range(self._processes):
                self._started([])

    def grade(self, jobs: Iterable[tuple[Tag, Job]], count: int) -> Iterator[tuple[Tag, Result]]:
        if cluster := self._cluster:
            from .cluster import on_cluster

            files = cluster.ca_file, cluster.certificate, cluster.key
            results = on_cluster(cluster.address, files, self.worker, jobs)
            return ((tag, result if isinstance(result, Result) else _our_fault(result)) for tag, result in results)
        self.expect(count)
        processes = self._processes if self._started else min(self._processes, 1 + count // JOBS_PER_PROCESS)
        bundles = _bundled(jobs, min(_BUNDLE_JOBS, count // (32 * processes)))
        graded = in_parallel(partial(_by_bundle, self.worker), bundles, processes, self._started)
        return (pair for tags, results in graded for pair in zip(tags, results))
