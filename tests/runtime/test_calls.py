from pacgrade.runtime.calls import results_of


def test_a_function_that_changes_its_arguments_leaves_the_cases_as_they_were():
    def emptying(counts, values):
        values[0] = 0
        return counts.pop("heads")

    calls = [[{"heads": 3}, [1, 2]]]
    assert [results_of(emptying, calls, arrays) for arrays in (True, True, False)] == [[3]] * 3
    assert calls == [[{"heads": 3}, [1, 2]]]
