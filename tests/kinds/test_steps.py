from collections import deque
from dataclasses import replace
from itertools import permutations
from random import Random
from statistics import mean

import pytest

from pacgrade.course.document import Document
from pacgrade.course.drawing import draw_question
from pacgrade.course.problem import Problem, Source
from pacgrade.course.variant import Question
from pacgrade.errors import AuthorError
from pacgrade.theory.orders import StepProof

CHAIN = {"a": [], "b": ["a"], "c": ["a"], "d": ["b", "c"], "e": ["d"], "f": ["e"], "g": ["f"]}


def task_of(part, reference, seed="seed", rules=2):
    yaml = f"title: T\nparams: {{n: 5}}\nparts:\n  p: {{{part}}}"
    problem = Problem(Source("t", yaml, f"def p():\n    return {reference}", rules=rules))
    problem.check()
    return draw_question(problem, "q", seed).question.tasks[0]


def steps_task(reference=CHAIN, names="abcdefgxyz", seed="seed"):
    return task_of(f"kind: steps, steps: {{{', '.join(f'{name}: Step {name}' for name in names)}}}", reference, seed)


def letters(task, names):
    letter_of = {name: letter for letter, name in task.part.lettered(task).items()}
    return [letter_of[name] for name in names]


def is_valid(order, needs):
    return sorted(order) == sorted(needs) and all(set(needs[step]) <= set(order[:at]) for at, step in enumerate(order))


def searched_distance(start, needs):
    seen, waiting = {start}, deque([(start, 0)])
    while not is_valid(waiting[0][0], needs):
        steps, edits = waiting.popleft()
        near = {steps[:at] + steps[at + 1 :] for at in range(len(steps))}
        near |= {steps[:at] + new + steps[at:] for at in range(len(steps) + 1) for new in needs if new not in steps}
        waiting += [(other, edits + 1) for other in near - seen]
        seen |= near
    return waiting[0][1]


def test_the_distance_is_what_a_search_finds():
    random = Random(1)
    for _ in range(150):
        needs = {step: [need for need in "abcde"[:at] if random.random() < 0.4] for at, step in enumerate("abcde")}
        given = "".join(random.sample("abcdex", random.randint(1, 6)))
        assert StepProof.of(needs).distance(given) == searched_distance(given, needs)


def test_exactly_the_orders_that_respect_one_of_the_proofs_are_right():
    proofs = [{"a": [], "b": [], "c": ["a", "b"]}, {"x": [], "a": ["x"], "c": ["a"]}]
    task = steps_task(proofs, "abcxy")
    lists = ["".join(order) for size in range(1, 6) for order in permutations("abcxy", size)]
    assert {order for order in lists if task.judge(letters(task, order)).credit == 1} == {"abc", "bac", "xac"}


def test_credit_falls_with_each_edit_and_the_first_bad_step_is_named():
    task = steps_task()
    missing, swapped, stray, short = (task.judge(letters(task, o)) for o in ("abdefg", "abcedfg", "axbcdefg", "abcdef"))
    assert 1 > missing.credit == stray.credit == short.credit > swapped.credit > 0.5
    assert missing.message.startswith(f"Step {letters(task, 'd')[0]}, number 3 in your list")
    assert swapped.message.startswith(f"Step {letters(task, 'e')[0]}, number 4 in your list")
    assert stray.message.startswith(f"Step {letters(task, 'x')[0]}, number 2 in your list")
    assert "not finished" in short.message
    assert task.judge(letters(task, "abcdefgxyz")).credit == 0


@pytest.mark.parametrize("needs", [CHAIN, dict.fromkeys("abc", []) | {"d": list("abc"), "e": ["d"], "f": ["e"]}])
@pytest.mark.parametrize("distractors", ["", "x", "xyz"])
def test_guessing_earns_next_to_nothing(needs, distractors):
    task, random = steps_task(needs, [*needs, *distractors]), Random(2)
    offered = list(task.part.lettered(task))
    for size in range(1, len(offered) + 1):
        assert mean(task.judge(random.sample(offered, size)).credit for _ in range(100)) < 0.1


@pytest.mark.parametrize("distractors", ["", "xy"])
@pytest.mark.parametrize(
    ("needs", "swaps", "credit"),
    [
        ({"a": [], "b": ["a"], "c": ["b"], "d": ["c"]}, {"bacd", "acbd", "abdc"}, 1 / 3),
        ({"a": [], "b": ["a"], "c": ["a"], "d": ["b", "c"]}, {"bacd", "cabd", "abdc", "acdb"}, 0.05 * 24 / 4),
    ],
)
def test_of_the_wrong_orders_of_four_steps_only_a_swap_of_neighbours_earns(needs, swaps, credit, distractors):
    task = steps_task(needs, "abcd" + distractors)
    earned = {"".join(order): task.judge(letters(task, order)).credit for order in permutations("abcd")}
    assert {order: share for order, share in earned.items() if 0 < share < 1} == dict.fromkeys(
        swaps, pytest.approx(credit)
    )


def test_letters_are_read_as_people_write_them():
    task = steps_task()
    right = letters(task, "acbdefg")
    for joint in ("", " ", ", ", " -> ", "→", " then "):
        assert task.judge(task.part.typed(task, joint.join(right).lower())).credit == 1
    for answer, words in (([*right, right[0]], "twice"), ([1, 2], "letters"), ("Q", "A to J"), ([], "letters")):
        assert task.judge(answer).verdict == "invalid" and words in task.judge(answer).message


def test_steps_are_never_shown_in_a_right_order():
    tasks = [steps_task({"a": [], "b": ["a"]}, "ab", str(seed)) for seed in range(12)]
    assert all(task.judge("AB").credit == 0 for task in tasks)


def test_steps_hold_parameters_and_blanks():
    task = task_of("kind: steps, steps: {a: 'Take << n >>', b: 'It is [[p]]'}", {"a": [], "b": ["a"]})
    assert sorted(task.part.texts(task).values()) == ["It is [blank *p*]", "Take 5"]
    with pytest.raises(AuthorError, match="there is no part 'size'"):
        task_of("kind: steps, steps: {a: A, b: 'It is [[size]]'}", {"a": []})


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        ({"a": ["b"], "b": ["a"]}, "in a circle"),
        ({"a": [], "b": ["c"]}, "not in that proof"),
        ({"a": [], "bb": ["a"]}, "'bb' is not the name of a step"),
        (["a", "b"], "what each step needs"),
        ({"a": [], "b": "a"}, "what each step needs"),
    ],
)
def test_a_reference_that_is_no_proof_is_the_authors_fault(reference, words):
    with pytest.raises(AuthorError, match=words):
        steps_task(reference, "abc")


OPTIONS = "kind: choice, options: {no: None of the above., a: One, b: Two, all: All of these, c: Three}"


def test_options_about_the_others_stay_last():
    def endings(part):
        tasks = [task_of(part, "'a'", str(seed)) for seed in range(12)]
        return {tuple(task.part.lettered(task).values())[-2:] for task in tasks}

    assert endings(OPTIONS) == {("all", "no")}
    assert endings(f"{OPTIONS}, last: [c, b]") == {("c", "b")}
    assert len(endings(f"{OPTIONS}, last: []")) > 3


def test_letters_that_format_1_issued_stay_when_newer_rules_are_accepted():
    problem = Problem(Source("t", f"title: T\nparts:\n  p: {{{OPTIONS}}}", "def p():\n    return 'a'", rules=1))
    drawn = draw_question(problem, "q", "seed")
    accepted = Question("q", Problem(replace(problem.source, rules=2)), {}, drawn.seed)
    before, after = (question.tasks[0].part.lettered(question.tasks[0]) for question in (drawn.question, accepted))
    assert before == after and before["E"] != "no"


def test_none_of_the_above_is_ticked_alone():
    task = task_of(f"{OPTIONS}, many: true", "['no']")
    assert [task.judge(answer).verdict for answer in ("E", "AE", "A")] == ["correct", "invalid", "wrong"]
    assert task_of(f"{OPTIONS}, many: true, exclusive: []", "['no']").judge("AE").verdict == "partial"
    with pytest.raises(AuthorError, match="exclusive"):
        task_of(f"{OPTIONS}, many: true", "['a', 'no']")


def test_merge_keys_follow_yaml():
    text = "a: &a {x: 1, y: 2}\nb: &b {<<: *a, z: 3}\nc: {y: 5, <<: [{z: 4}, *b]}\nd: {'<<': 1}"
    assert Document("f", text).data["c"] == {"x": 1, "y": 5, "z": 4}
    assert Document("f", text).data["d"] == {"<<": 1}
    doubling = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(30))
    for bad, words in (("a: {<<: 3}", "takes keys and values"), ("a: &a {<<: *a}", "limit"), (doubling, "limit")):
        with pytest.raises(AuthorError, match=words):
            Document("f", bad)
