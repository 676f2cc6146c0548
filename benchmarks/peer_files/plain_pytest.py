"""One pytest process for one submission, with no confinement."""

import os
import runpy

from three_checks import check_q1, check_q2, check_q3

answers = runpy.run_path(os.environ["BENCHMARK_SUBMISSION"])


def test_shattering():
    check_q1(answers["q1_lower"], answers["STUDENT"])


def test_sample_size():
    check_q2(answers["q2_m"], answers["STUDENT"])


def test_map():
    check_q3(answers["q3_estimate"], answers["STUDENT"])
