import math

from pacgrade import mistake


def mle(counts):
    r"""Maximise $\sum_k N_k \ln\pi_k$ subject to $\sum_k \pi_k = 1$. A Lagrange multiplier $\nu$ gives $N_k/\pi_k = \nu$ for every $k$, and the constraint makes $\nu$ the total, << sum(counts) >>.
    So $\hat\pi_k = N_k/<< sum(counts) >>$: << mle | sig >>."""
    return [count / sum(counts) for count in counts]


@mistake(of=mle, hint="Does maximum likelihood use a prior?", credit=0.25)
def adds_one_to_each_count(counts):
    return mle([count + 1 for count in counts])


def chance(mle, following):
    r"""The students are independent, so multiply: $<% for way in following %>\frac{<< counts[way] >>}{<< sum(counts) >>}<< "" if loop.last else " \\cdot " >><% endfor %> \approx << chance | sig | tex >>$."""
    return math.prod(mle[way] for way in following)


@mistake(of=chance, hint="How do the probabilities of independent events combine?")
def adds_the_probabilities(mle, following):
    return sum(mle[way] for way in following)


def fit(answers, K):
    r"""Count each of the `K` answers and divide by the size of the survey. An answer that nobody gave still has its place in the list, with the estimate 0."""
    return [answers.count(k) / len(answers) for k in range(K)]


@mistake(of=fit, hint="What does your function return for an answer that nobody gave?", credit=0.5)
def skips_unseen_answers(answers):
    return [answers.count(k) / len(answers) for k in sorted(set(answers))]


@mistake(of=fit, hint="Does your list have K entries if nobody gave the last answer?", credit=0.5)
def stops_at_the_largest_answer(answers):
    return [answers.count(k) / len(answers) for k in range(max(answers) + 1)]
