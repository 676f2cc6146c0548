"""Times the marking screen in Chromium: from a key to the frame that shows the next box."""

import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from harness import BIN

READING_MS = 400  # a quick marker's look at each box

_TIMED_KEY = """() => new Promise((done) => {
  const start = performance.now();
  const painted = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  new MutationObserver((_, self) => document.querySelector("main") !== shown && (self.disconnect(), painted()))
    .observe(document.body, { childList: true });
  const shown = document.querySelector("main");
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "y", bubbles: true }));
})"""


def box_seconds(course: Path, part: str = "q5_likelihood", boxes: int = 30) -> list[float]:
    """`course` has scans of `exam`, as scans.py leaves it. Empty if there is no Chromium."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        return []
    command = [BIN / "pacgrade", "review", "exam", "--no-browser"]
    with (
        subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as driver,
    ):
        try:
            page = driver.chromium.launch(executable_path=chromium).new_page()
            page.goto(server.stdout.readline().split()[1])
            page.goto(f"{'/'.join(page.url.split('/')[:3])}/exam/scans/box/{part}")
            seconds = []
            for _ in range(boxes):
                page.wait_for_timeout(READING_MS)
                seconds.append(page.evaluate(_TIMED_KEY) / 1000)
            return seconds
        finally:
            server.terminate()


if __name__ == "__main__":
    times = box_seconds(Path(sys.argv[1]))
    print(f"The next box: median {1000 * statistics.median(times):.0f} ms, slowest {1000 * max(times):.0f} ms")
