"""One question's public checks, for `otter check` and the notebook. Passing them is not a mark."""

import os
import sys

from otter.test_files import test_case

OK_FORMAT = False
name = "<< question >>"
answers = "<< answers >>"


def case_for(answer):
    def case(env):
        # Otter gives a test file no __file__.
        tests = os.path.dirname(os.path.abspath(case.__code__.co_filename))
        if "kit_runtime" not in sys.modules:
            sys.path.insert(0, os.path.join(tests, "support", "runtime.zip"))
        from kit_runtime.kit.live import Kit, outcome_of

        outcome = outcome_of(Kit(os.path.dirname(tests)), answer, env)
        assert outcome.passed, outcome.message

    return case


for answer, message in answers:
    globals()[answer] = test_case(name=answer, success_message=message)(case_for(answer))
