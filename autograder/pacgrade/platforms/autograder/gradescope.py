"""What run_autograder starts. Its argument is the folder that Gradescope calls /autograder."""

import json
import sys
from pathlib import Path

from ...files import write_whole
from .assess import assess
from .display import gradescope_results


def main(root: Path) -> None:
    assessment = assess(root, root / "submission")
    results = gradescope_results(assessment)
    write_whole(root / "results" / "results.json", json.dumps(results, indent=1, allow_nan=False))
    # Gradescope shows this output to staff alone.
    for fault in assessment.faults:
        print(fault)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
