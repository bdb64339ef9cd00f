# %% [markdown]
"""
Lesson 17. Text: more features than rows
========================================

Is this message about cooking, or about sailing? To ask an SVM, we give every word a feature of its
own. A few hundred messages then have thousands of features. Can anything be learnt with more
unknowns than samples?

It can. We shall see that such data can be separated whatever their labels are, and that the margin
is what tells sense from nonsense. You need the hard margin and its dual, from lessons 1 and 2, and
the Gram matrix of lesson 4. All the text in this lesson is made up.
"""

# %% [markdown]
# From words to numbers
# ---------------------
#
# Call each message a *document*. The *vocabulary* is the list of all the words that occur. Make a
# table with a row for each of the $n$ documents and a column for each of the $d$ words, and count.
# This forgets the order of the words, so it is called a *bag of words*.

# %%
import math

import matplotlib.pyplot as plt
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import SVC

import cvxsvm

notes = [
    "stir the soup and salt the soup",
    "salt the dough",
    "raise the sail and the anchor",
    "drop the anchor",
]
words = sorted({word for note in notes for word in note.split()})
counts = np.array([[note.split().count(word) for word in words] for note in notes])


def show_table(table, title):
    _, ax = plt.subplots(figsize=(9, 2.6), layout="constrained")
    ax.imshow(table, cmap="Blues", vmax=1.8 * table.max())
    for (row, column), entry in np.ndenumerate(table):
        ax.text(column, row, f"{entry:.2g}", ha="center", va="center")
    ax.set(xticks=range(len(words)), xticklabels=words, title=title)
    ax.set(yticks=range(len(notes)), yticklabels=notes)
    plt.show()


show_table(counts, "Counts")

# %% [markdown]
# Raw counts have two faults. The largest belong to words like "the", which say nothing about the
# topic. And a long document has larger counts than a short one on the same topic. The usual remedy
# is called *tf-idf*, and has three steps.
#
# 1. The *term frequency* $\mathrm{tf}_{ij}$ is the count of word $j$ in document $i$.
# 2. Multiply it by the word's *inverse document frequency* $\mathrm{idf}_j$, which is larger for a
#    rarer word.
# 3. Divide each row by its length, so that every sample has $\lVert x_i \rVert = 1$.
#
# If word $j$ occurs in $n_j$ of the documents, scikit-learn takes
#
# $$
# \mathrm{idf}_j = 1 + \ln \frac{1 + n}{1 + n_j}.
# $$
#
# The logarithm is zero for a word that is in every document. The leading 1 keeps such a word from
# vanishing, and the other two act as one more document that holds every word. Here "the" gets 1,
# and "dough" gets $1 + \ln(5/2) = 1.92$.

# %%
idf = 1 + np.log((1 + len(notes)) / (1 + np.count_nonzero(counts, axis=0)))
weighted = counts * idf
by_hand = weighted / np.linalg.norm(weighted, axis=1, keepdims=True)
assert np.allclose(by_hand, TfidfVectorizer().fit_transform(notes).toarray())
show_table(by_hand, "tf-idf")

# %% [markdown]
# A larger collection
# -------------------
#
# Let us generate documents of 40 words. Each word is drawn at random. With probability $0.12$ it is
# from the document's own topic, and with probability $0.02$ from the other. Otherwise it is one of
# 20,000 filler words, called `w1`, `w2` and so on. As in real text, a few of those are common and
# most are rare: the $k$th has a probability in proportion to $1/k$.
#
# The label is $y = -1$ for cooking and $y = 1$ for sailing. We train on 200 documents, and keep
# 1,000 more for testing. The vocabulary and the idf come from the training documents alone.

# %%
rng = np.random.default_rng(0)
topics = {
    -1: ["bake", "boil", "butter", "dough", "flour", "onion", "oven", "salt", "soup", "stir"],
    1: ["anchor", "deck", "harbour", "hull", "keel", "mast", "rope", "sail", "tide", "wind"],
}
filler = [f"w{k}" for k in range(1, 20_001)]
rarity = 1 / np.arange(1, 20_001)
chances = np.concatenate([[0.12 / 10] * 10, [0.02 / 10] * 10, 0.86 * rarity / rarity.sum()])


def corpus(size):
    documents = []
    for label in (-1, 1):
        drawn = rng.choice(topics[label] + topics[-label] + filler, (size // 2, 40), p=chances)
        documents += [" ".join(row) for row in drawn]
    return documents, np.repeat([-1, 1], size // 2)


(documents, y), (test_documents, y_test) = corpus(200), corpus(1000)
vectoriser = TfidfVectorizer()
X, X_test = vectoriser.fit_transform(documents), vectoriser.transform(test_documents)

n, d = X.shape
print(documents[0][:80], "...")
print(f"n = {n} and d = {d}. Of the {n * d} entries of X, {X.nnz} are not zero.")
assert d > 10 * n
assert X.nnz < 0.02 * n * d

# %% [markdown]
# A document of 40 words has at most 40 entries that are not zero, however large the vocabulary is.
# So the table $X$ is *sparse*. SciPy stores just those entries and their places, and `SVM` takes it
# in that form. Do not subtract the columns' means from it, as that would fill in all the zeros.
#
# Why the data separate
# ---------------------
#
# Could a plane give every sample exactly its label as its score? With $b = 0$, that asks for
# $Xw = y$, which is $n$ equations in $d$ unknowns. Suppose that the rows of $X$ are linearly
# independent. Then the Gram matrix $K = XX^\top$ is invertible, and we can write down an answer:
#
# $$
# w = X^\top K^{-1} y \qquad \text{gives} \qquad Xw = X X^\top K^{-1} y = K K^{-1} y = y.
# $$
#
# Every sample then has $y_i f_i = y_i^2 = 1$, so this plane separates the classes.
#
# Rows can be independent only if $d \ge n$, and in text they usually are. Suppose that a document
# has a word that no other has. If a combination of the rows is zero, that word's column shows that
# this document's coefficient is zero. If every document has such a word, all the coefficients are.
#
# Nothing in this argument looked at the labels. So it works just as well if we shuffle them.

# %%
occurs = X.toarray() > 0
assert occurs[:, occurs.sum(axis=0) == 1].any(axis=1).all()  # every document has a word of its own

K = (X @ X.T).toarray()
shuffled = rng.permutation(y)
for labels in (y, shuffled):
    w = X.T @ np.linalg.solve(K, labels)
    assert np.allclose(X @ w, labels)

# %% [markdown]
# So on such data **a perfect score on the training set proves nothing**. A plane can get one by
# memorising each document's rare words.
#
# The margin tells them apart
# ---------------------------
#
# Memorising is expensive, though. It needs separate weights for every document, and they all add
# to $\lVert w \rVert^2$. A weight on "anchor" is paid for once, and serves many documents. The hard
# margin seeks the shortest $w$, so it prefers the shared words, if there are any that help.

# %%
svm = cvxsvm.SVM(X, y, C=math.inf)
best, nonsense = cvxsvm.optimum(svm), cvxsvm.optimum(svm.replace(y=shuffled))

fig, axes = plt.subplots(1, 2, figsize=(10, 4), sharex=True, sharey=True, layout="constrained")
for ax, title, solution in [(axes[0], "True labels", best), (axes[1], "Shuffled labels", nonsense)]:
    accuracy = np.mean(solution.predict(X_test) == y_test)
    print(f"{title}: margin {solution.margin:.3f}, and {accuracy:.0%} right on the test documents")
    scores, bins = solution.decision_function(X_test), np.linspace(-2, 2, 41)
    ax.hist(scores[y_test < 0], bins, color="#0072B2", alpha=0.5, label="cooking")
    ax.hist(scores[y_test > 0], bins, color="#D55E00", histtype="step", lw=2, label="sailing")
    ax.set(title=title, xlabel="score of a test document")
axes[0].set_ylabel("documents")
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
plt.show()

assert np.all(best.predict(X) == y)
assert np.all(nonsense.predict(X) == shuffled)
assert np.mean(best.predict(X_test) == y_test) > 0.9
assert np.mean(nonsense.predict(X_test) == y_test) < 0.65

# %% [markdown]
# Both planes get every training document right. The one with the wider margin has learnt the
# topics, and the other does about as well as a coin. The two margins may not look far apart, so
# shuffle 20 more times to see what luck can do. This check needs no test documents.

# %%
by_luck = [cvxsvm.optimum(svm.replace(y=rng.permutation(y))).margin for _ in range(20)]
print(f"Shuffled labels give margins from {min(by_luck):.3f} to {max(by_luck):.3f}.")
assert best.margin - max(by_luck) > max(by_luck) - min(by_luck)

# %% [markdown]
# The true margin is far outside that range. Each weight belongs to a word, so we can also read what
# was learnt.

# %%
ranked = vectoriser.get_feature_names_out()[np.argsort(best.w)]
print("Most like cooking:", *ranked[:10])
print("Most like sailing:", *ranked[::-1][:10])
assert set(ranked[:10]) == set(topics[-1])
assert set(ranked[-10:]) == set(topics[1])

# %% [markdown]
# The size of the dual
# --------------------
#
# The primal has $d + 1$ unknowns, and the dual has only $n$. How can so few be enough? Split any
# $w$ into a combination of the rows, $X^\top \beta$, and a remainder $v$ that is perpendicular to
# every row, so that $Xv = 0$. Then
#
# $$
# \begin{aligned}
# Xw &= X X^\top \beta + Xv = K\beta && \text{so } v \text{ changes no training score} \\
# \lVert w \rVert^2 &= \lVert X^\top \beta \rVert^2 + \lVert v \rVert^2
#    = \beta^\top K \beta + \lVert v \rVert^2 && \text{by Pythagoras}.
# \end{aligned}
# $$
#
# The remainder does no good and has a cost, so the optimum has $v = 0$. Of the $d$ directions that
# $w$ could take, only $n$ matter. The dual finds $\beta_i = \alpha_i y_i$, and it needs only the
# $n \times n$ matrix $K$. To show that, give $K$ alone to scikit-learn, with a $C$ so large that no
# $\alpha_i$ reaches it.

# %%
theirs = SVC(kernel="precomputed", C=1000, tol=1e-8).fit(K, y)
beta = np.zeros(n)
beta[theirs.support_] = theirs.dual_coef_[0]

print(f"{n} multipliers give all {d} weights. {len(best.support)} of them are not zero.")
assert np.abs(beta).max() < 1000
assert np.allclose(X.T @ beta, best.w, atol=1e-5)
assert len(best.support) > n / 2

# %% [markdown]
# Most of the documents are support vectors, which is usual when $d$ is far above $n$. With a
# million documents, $K$ would be too large to store. But $K\beta = X(X^\top \beta)$ takes only two
# passes over the entries of $X$ that are not zero, so solvers for text never form it.
#
# Exercises
# ---------
#
# 1. On paper: no two of $n$ documents share a word, and $p$ of them are positive. What is $K$,
#    after tf-idf? Solve the hard margin's dual, and find $b$ and the margin. How is a new document
#    classified if all its words are new?
# 2. Add "drop the anchor drop the anchor" to the four notes, and label it as cooking. Does a hard
#    margin exist? Which step of "Why the data separate" fails?
# 3. Keep only the $d$ most common filler words, and give the 200 documents random
#    labels. Try $d = 50$, $75$, $125$, $150$ and $200$. Are independent rows *needed* for the data
#    to separate? (`TfidfVectorizer` takes a `vocabulary`. A hard margin that does not exist raises
#    `NotSeparableError`.)
