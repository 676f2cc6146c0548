"""The last step of setup.sh: a zip that cannot grade fails while its image is built, and not on a student's upload."""

import sys
from pathlib import Path

from ...errors import PacgradeError
from ...gradebook.releases import load_release, released_names
from ...grading.grader import open_sandbox
from .frozen import open_frozen


def main(source: Path) -> None:
    with open_frozen(source) as book:
        release = load_release(book, released_names(book)[0])
        for edition in release.editions:
            release.problem(edition).check()
    # Opening it builds user mode's jail, which is too slow to leave to each submission.
    with open_sandbox(release, False, [source]) as sandbox:
        for obstacle in sandbox.obstacles.values():
            print(f"No jail was built: {obstacle}.")
    print(f"Ready to grade {release.name}.")


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except PacgradeError as error:
        sys.exit(str(error))
