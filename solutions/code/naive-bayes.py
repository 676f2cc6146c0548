import numpy as np

from pacgrade import mistake


def messages(first, last):
    with open("messages.csv") as file:
        rows = np.loadtxt(file, delimiter=",", skiprows=1, dtype=int)[first : last + 1]
    return rows[:, 2:], rows[:, 1]


def mle(first, last):
    r"""For each class, divide the number of its messages that have the word by the number of its messages. An estimate
    of 0 would let that one word rule the class out, whatever the others say."""
    X, y = messages(first, last)
    return [X[y == label].mean(axis=0) for label in (0, 1)]


def train(X, y, a, b):
    r"""The prior acts as << a - 1 >> further messages with the word and << b - 1 >> without it. So if $n$ of a class's $N$
    messages have the word, the estimate is $\frac{n + << a - 1 >>}{N + << a + b - 2 >>}$. The chance of spam is the mean of `y`."""
    groups = [X[y == label] for label in (0, 1)]
    return y.mean(), [(group.sum(axis=0) + a - 1) / (len(group) + a + b - 2) for group in groups]


@mistake(of=train, hint="Is that where the posterior peaks, or its mean?", credit=0.5)
def posterior_means(X, y, a, b):
    return train(X, y, a + 1, b + 1)


def posterior(words, spam, theta):
    joint = np.array([1 - spam, spam]) * np.where(words, theta, 1 - np.array(theta)).prod(axis=1)
    return joint[1] / joint.sum()


def classify(words, first, last, a, b):
    r"""For each class, multiply its chance by $\theta_{y,j}$ for each word that is present and by $1 - \theta_{y,j}$ for
    each that is absent. Divide the product for spam by the sum of the two."""
    return posterior(words, *train(*messages(first, last), a, b))


@mistake(of=classify, hint="Are spam and other messages equally common?", credit=0.5)
def ignores_the_class_chances(words, first, last, a, b):
    return posterior(words, 0.5, train(*messages(first, last), a, b)[1])
