# %% [markdown]
"""
Solutions 17. Text
==================

The notation is that of lesson 17. All the text is made up.
"""

# %% [markdown]
# Exercise 1
# ----------
#
# No two of $n$ documents share a word, and $p$ are positive. Find $K$, $\alpha$, $b$ and the
# margin. How is a document of new words classified?
#
# **Solution.** Each row has length 1, and different rows have no column in common. So $K$ is the
# identity matrix, and the dual maximises
#
# $$
# \sum_i \bigl( \alpha_i - \tfrac12 \alpha_i^2 \bigr)
# \qquad \text{subject to} \quad \alpha_i \ge 0, \qquad \sum_i \alpha_i y_i = 0.
# $$
#
# The score of sample $i$ is $f_i = \alpha_i y_i + b$. Guess that every sample is on the margin.
# Then $y_i f_i = 1$ gives $\alpha_i = 1 - y_i b$. With $q = n - p$ negative samples,
#
# $$
# 0 = \sum_i \alpha_i y_i = p - q - nb, \qquad \text{so} \qquad b = \frac{p - q}{n}.
# $$
#
# A positive sample has $\alpha_i = 2q / n$, and a negative one has $2p / n$. These are positive, so
# the KKT conditions hold, and the guess was right. Finally
#
# $$
# \lVert w \rVert^2 = \sum_i \alpha_i^2 = p \frac{4q^2}{n^2} + q \frac{4p^2}{n^2} = \frac{4pq}{n},
# \qquad \frac{1}{\lVert w \rVert} = \sqrt{\frac{n}{4pq}}.
# $$
#
# A document of new words has $x = 0$, so its score is $b$, and it goes to the larger class.
#
# This is pure memorising. With equal classes the margin is $1 / \sqrt n$, which is $0.071$ for 200
# documents. The lesson's shuffled labels had about that margin.

# %%
import math

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import cvxsvm

notes = ["stir soup", "salt dough", "raise sail", "drop anchor", "high tide high wind"]
y, n, p, q = np.array([-1, -1, 1, 1, 1]), 5, 3, 2
vectoriser = TfidfVectorizer()
X = vectoriser.fit_transform(notes)
best = cvxsvm.optimum(cvxsvm.SVM(X, y, C=math.inf))

assert np.allclose((X @ X.T).toarray(), np.eye(n))
assert np.allclose(best.alpha, np.where(y > 0, 2 * q / n, 2 * p / n))
assert np.isclose(best.margin, math.sqrt(n / (4 * p * q)))
assert np.allclose(best.decision_function(vectoriser.transform(["bake bread"])), (p - q) / n)

# %% [markdown]
# Exercise 2
# ----------
#
# Add "drop the anchor drop the anchor" to the four notes, as cooking. Does a hard margin exist?
#
# **Solution.** No. Its counts are twice those of "drop the anchor", so after each row is divided by
# its length the two are equal. Equal rows get equal scores, and these have opposite labels.
#
# There are still more words than documents. But that only allows the rows to be independent, and
# does not make them so. Here $K$ has two equal rows, and so it has no inverse. Real collections do
# hold copies with different labels, which is one reason to use a finite $C$ on text.


# %%
def separable(X, y):
    try:
        cvxsvm.optimum(cvxsvm.SVM(X, y, C=math.inf))
    except cvxsvm.NotSeparableError:
        return False
    return True


notes = [
    "stir the soup and salt the soup",
    "salt the dough",
    "raise the sail and the anchor",
    "drop the anchor",
    "drop the anchor drop the anchor",
]
X, y = TfidfVectorizer().fit_transform(notes), np.array([-1, -1, 1, 1, -1])
assert X.shape == (5, 10)
assert np.linalg.matrix_rank((X @ X.T).toarray()) == 4
assert separable(X[:4], y[:4])
assert not separable(X, y)

# %% [markdown]
# Exercise 3
# ----------
#
# Keep only $d$ filler words, and label 200 documents at random. Are independent rows needed?
#
# **Solution.** The topic words play no part, so we generate filler alone. For each $d$, try ten
# sets of random labels.

# %%
rng = np.random.default_rng(0)
filler = [f"w{k}" for k in range(1, 20_001)]
rarity = 1 / np.arange(1, 20_001)
documents = [" ".join(row) for row in rng.choice(filler, (200, 34), p=rarity / rarity.sum())]

separated = {}
for d in (50, 75, 125, 150, 200):
    X = TfidfVectorizer(vocabulary=filler[:d]).fit_transform(documents)
    separated[d] = sum(separable(X, rng.choice([-1, 1], size=200)) for _ in range(10))
    print(f"d = {d:3}: {separated[d]:2} of 10 can be separated")
assert separated[50] == separated[75] == 0
assert separated[150] == separated[200] == 10

# %% [markdown]
# They are not needed. With $d = 150$, the 200 rows cannot be independent, yet every trial
# separates. The lesson's argument asked for scores of exactly $\pm 1$, and separating needs only
# the right signs. The change comes at about $d = n/2$: a plane can fit about two random labels for
# each feature.
