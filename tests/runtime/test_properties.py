"""The first seeds of the fuzzers in fuzz/."""

import runpy
from pathlib import Path

import pytest


@pytest.mark.parametrize(("fuzzer", "seeds"), [("wire", 3000), ("splitter", 600)])
def test_properties_hold(fuzzer, seeds):
    trial = runpy.run_path(str(Path(__file__).parents[2] / "fuzz" / f"{fuzzer}.py"))["trial"]
    for seed in range(seeds):
        trial(seed)
