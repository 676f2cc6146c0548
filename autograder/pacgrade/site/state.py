"""What a running site holds: connections, releases, workers and background loops."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue

from ..course.drawing import keyed
from ..course.folder import Course
from ..course.release import Release
from ..course.variant import Question, Variant
from ..errors import PacgradeError
from ..gradebook.drafts import sync_commits
from ..gradebook.releases import load_release, release_number
from ..gradebook.secret import read_secret
from ..gradebook.store import Gradebook
from ..grading.batch import Cluster
from ..grading.pool import core_count
from ..grading.warm import WarmPool
from ..kit.answers import Texts, answers_script
from .limits import Rate
from .workers import SECONDS, LaneName, Workers

KEPT_VARIANTS = 500

log = logging.getLogger("pacgrade.site")


class Site:
    """Any thread may use it."""

    def __init__(self, course: Course, address: str, processes: int | None = None, cluster: Cluster | None = None):
        """`address` is where browsers find the site, with no slash at its end."""
        self.course, self.address, self.cluster = course, address, cluster
        self._idle: SimpleQueue[Gradebook] = SimpleQueue()
        with Gradebook.open(course) as book:
            self._secret, self._path = read_secret(course, book), book.path
        self._file = self._path.stat().st_ino
        self._releases: dict[str, tuple[int, Release]] = {}
        self._questions: dict[tuple[str, str], tuple[Release, list[Question]]] = {}  # the latest used last
        self._writer = threading.RLock()
        self._loops: list[tuple[float, Callable[[Gradebook], object]]] = []
        self._stopped = threading.Event()
        # Solution files share a random state and a working precision, so threads take turns to run them.
        self.author_code = threading.RLock()
        self.requests, self.hand_ins = Rate("requests", 600, 1200), Rate("hand-ins", 20, 6)
        if cluster:
            self.workers = _cluster_workers(cluster, self.key_for("cluster")[:12], processes)
        else:
            self.workers = _local_workers(processes or core_count())

    def __enter__(self) -> "Site":
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopped.set()
        self.workers.close()
        while not self._idle.empty():
            self._idle.get().close()

    def key_for(self, purpose: str) -> str:
        """A secret that lasts for the term."""
        return keyed(self._secret, "site", purpose)

    @contextmanager
    def book(self) -> Iterator[Gradebook]:
        """A connection that nothing else uses meanwhile."""
        # Otherwise receipts would be given for a file that has been archived or replaced.
        if not self._path.exists() or self._path.stat().st_ino != self._file:
            raise PacgradeError("The gradebook has been moved or replaced. Staff must start the site again.")
        try:
            book = self._idle.get_nowait()
        except Empty:
            book = Gradebook(self._path)
            sync_commits(book)
        try:
            book.who = "site"
            yield book
        finally:
            self._idle.put(book)

    @contextmanager
    def writing(self, book: Gradebook) -> Iterator[None]:
        """A transaction that is on disk when the block ends. Threads queue here, as SQLite's own waiting is slow."""
        with self._writer, book.transaction():
            yield

    def release(self, book: Gradebook, name: str) -> Release:
        """The one in force. It is the same object until edits are accepted."""
        number = release_number(book, name)
        if name not in self._releases or self._releases[name][0] != number:
            self._releases[name] = number, load_release(book, name)
        return self._releases[name][1]

    @contextmanager
    def questions(self, release: Release, variant: Variant) -> Iterator[list[Question]]:
        """For use inside the block alone, since they run solution files."""
        with self.author_code:
            made_for, questions = self._questions.pop((release.name, variant.code), (None, []))
            questions = questions if made_for is release else variant.questions(release)
            self._questions[release.name, variant.code] = release, questions
            if len(self._questions) > KEPT_VARIANTS:
                del self._questions[next(iter(self._questions))]
            yield questions

    def script(self, release: Release, variant: Variant, texts: Texts) -> dict[str, bytes]:
        """Answers from the page, as an upload."""
        with self.questions(release, variant) as questions:
            return {f"{release.name}.py": answers_script(release, variant, texts, self.course, questions).encode()}

    def every(self, seconds: float, step: Callable[[Gradebook], object]) -> None:
        """Once the site has started, calls `step` again and again on a thread of its own. Errors are logged."""
        self._loops.append((seconds, step))

    def start(self) -> None:
        for loop in self._loops:
            threading.Thread(target=self._repeat, args=loop, daemon=True).start()

    def _repeat(self, seconds: float, step: Callable[[Gradebook], object]) -> None:
        while not self._stopped.is_set():
            try:
                with self.book() as book:
                    step(book)
            except Exception:
                log.exception("A background task failed, and will be tried again.")
                self._stopped.wait(10)
            self._stopped.wait(seconds)


def _local_workers(processes: int) -> Workers:
    # Each lane has two at least, so that no one person can fill it. The quick one has a place for an endless loop too.
    widths: dict[LaneName, int] = {"quick": processes + 1, "behind": max(2, processes), "slow": max(2, processes // 2)}
    return Workers({lane: WarmPool(width) for lane, width in widths.items()}, widths)


def _cluster_workers(cluster: Cluster, name: str, processes: int | None) -> Workers:
    from ..grading.cluster import ClusterPool

    files = cluster.ca_file, cluster.certificate, cluster.key
    pools = {lane: ClusterPool(cluster.address, files, f"{name}-{lane}") for lane in SECONDS}
    # The lanes share Dask's threads, and slow jobs must never have them all.
    threads = min(processes or pools["quick"].threads, pools["quick"].threads)
    share = max(1, threads // 2)
    return Workers(pools, {"quick": max(1, threads - share), "behind": max(1, threads // 4), "slow": share})
