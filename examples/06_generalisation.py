# %% [markdown]
"""
Lesson 6. Generalisation
========================

Why should a plane that fits the samples be right about new points?

Doing well on new points is called *generalising*. A rule that could fit any labels at all tells us
nothing by fitting ours. So we first count how many labellings a plane can fit, and then bound its
error by the number of support vectors. Here are eight points, labelled in two ways. A line fits
both, but only one leaves room for a wide slab.
"""

# %%
import itertools

import matplotlib.pyplot as plt
import numpy as np

import cvxsvm
from cvxsvm import kernels, plot

points = np.array([[0, 1], [1, 4], [2, 0], [2, 2], [4, 5], [5, 1], [6, 4], [7, 2]])

fig, axes = plt.subplots(1, 2, figsize=(10, 5.5))
labellings = [[-1, -1, -1, -1, 1, 1, 1, 1], [-1, 1, -1, 1, 1, -1, 1, -1]]
for ax, labels in zip(axes, labellings, strict=True):
    svm = cvxsvm.SVM(points, labels, C=np.inf)
    plot.boundary(svm, ax=ax).set_title(f"Margin {cvxsvm.optimum(svm).margin:.2f}")
plt.show()

# %% [markdown]
# A wider margin allows fewer dichotomies
# ---------------------------------------
#
# A *dichotomy* is one way to label a set of points with $+1$ and $-1$. Eight points have
# $2^8 = 256$ of them. For each, the hard margin of lesson 1 finds the widest margin that any line
# can reach. We record 0 if there is no line. If all the labels agree, a line can be as far away as
# we like, so the margin is infinite. Swapping the two labels changes no margin, so we fix the first
# label and count each result twice.


# %%
def widest_margin(labels):
    if len(set(labels)) == 1:
        return np.inf
    try:
        return cvxsvm.optimum(cvxsvm.SVM(points, labels, C=np.inf)).margin
    except cvxsvm.NotSeparableError:
        return 0.0


dichotomies = [(1, *rest) for rest in itertools.product([-1, 1], repeat=7)]
margins = np.array([widest_margin(labels) for labels in dichotomies])


def count(gamma):
    return 2 * np.count_nonzero(margins > gamma)


for gamma in (0, 0.3, 0.6, 0.9, 1.2, 1.5):
    print(f"margin above {gamma:.1f}: {count(gamma):2} of 256 dichotomies")

gammas = np.linspace(0, 1.8, 361)
fig, ax = plt.subplots(layout="constrained")
ax.step(gammas, [count(gamma) for gamma in gammas], where="post")
ax.set(xlabel="margin γ", ylabel="dichotomies with a margin above γ", ylim=(0, None))
plt.show()

# %% [markdown]
# We can check the counts with no solver. Project the points on to a direction. Each space between
# two neighbouring projections holds a slab of that width, and gives two dichotomies. Try many
# directions, and collect the different dichotomies that turn up.


# %%
def count_by_turning(gamma):
    found = {(True,) * 8, (False,) * 8}
    for angle in np.linspace(0, 2 * np.pi, 1000):
        along = points @ [np.cos(angle), np.sin(angle)]
        ordered = np.sort(along)
        found |= {tuple(along > cut) for cut in ordered[:-1][np.diff(ordered) > 2 * gamma]}
    return len(found)


assert all(count(gamma) == count_by_turning(gamma) for gamma in (0.01, 0.6, 1.2))
assert count(0) > count(0.6) > count(1.2)

# %% [markdown]
# Suppose that the labels were coin tosses, with nothing to learn. All 256 dichotomies would be
# equally likely, so each count over 256 is the chance of reaching that margin by luck. A thin fit
# comes by luck about one time in five, and a wide one rarely. So a wide margin is better evidence
# of a real pattern.
#
# The theory measures this freedom by the *VC dimension* $d_{\mathrm{vc}}$, after Vapnik and
# Chervonenkis. It is the largest number of points that can be placed so that *every* dichotomy of
# them is fitted. For planes among $d$ features it is $d + 1$. Now keep the points within a ball of
# radius $R$, and demand a margin of at least $\gamma$. The page of proofs on generalisation shows
#
# $$
# d_{\mathrm{vc}} \le \min \bigl( \lceil R^2 / \gamma^2 \rceil, d \bigr) + 1,
# $$
#
# where $\lceil \cdot \rceil$ rounds up. A wide margin keeps this small however large $d$ is. That
# is why the huge feature maps of lesson 4 need not be fatal.
#
# Leave-one-out
# -------------
#
# A direct way to test a rule is to hide a sample from it. Leave out sample $j$, train on the other
# $n - 1$, and call the resulting score $f_j$. There is a *leave-one-out error* at $j$ if
# $y_j f_j(x_j) \le 0$. Do this for each sample in turn, and count the errors.
#
# We can bound the count without any retraining. Let $w$, $b$ and $\alpha$ be optimal for all $n$
# samples, with the score $f$, and take a sample with $\alpha_j = 0$.
#
# 1. It adds nothing to $w = \sum_i \alpha_i y_i \phi(x_i)$ or to $\sum_i \alpha_i y_i$. So the KKT
#    conditions of lesson 3 still hold without it, and the same $w$ and $b$ are still optimal.
# 2. The optimal $w$ is unique, and any free support vector fixes $b$. So $f_j = f$.
# 3. Its kind is "none", so $y_j f_j(x_j) = y_j f(x_j) \ge 1$. It is not an error.
#
# Only a support vector can be an error, and therefore (theorem 12)
#
# $$
# \text{leave-one-out errors} \le \text{number of support vectors}.
# $$
#
# Step 2 needed a free support vector. With none, leaving a sample out can widen the interval of
# optimal biases. The proofs show that its midpoint, which cvxsvm takes, still gets that sample
# right, *provided that* $w \ne 0$. Call that *the proviso*. Exercises 2 and 3 explore both cases.
#
# Let us test the argument with sixty refits, on noisy data and with the RBF kernel of lesson 4.

# %%
rng = np.random.default_rng(4)
X = rng.uniform(-2, 2, size=(60, 2))
y = np.where(X[:, 1] + 0.3 * rng.normal(size=60) > np.sin(2 * X[:, 0]), 1, -1)

svm = cvxsvm.SVM(X, y, C=10.0, kernel=kernels.RBF(0.5))
solution = cvxsvm.optimum(svm)
assert "free" in solution.kinds

lost = []
for j in range(60):
    others = np.arange(60) != j
    scores = cvxsvm.optimum(svm.replace(X=X[others], y=y[others])).decision_function(X)
    if y[j] * scores[j] <= 0:
        lost.append(j)
    if solution.alpha[j] == 0:
        assert np.allclose(scores, solution.decision_function(X), atol=1e-6)

print(f"{len(lost)} errors, and {len(solution.support)} support vectors")
assert set(lost) <= set(solution.support)

# %% [markdown]
# `leave_one_out` gives the same count, and refits only where the answer could change. That makes it
# a practical way to choose $C$, or the $\gamma$ of an RBF kernel (which is not the margin): try
# several values, and keep one with few errors. Bumps that are too wide cannot follow the boundary.
# Bumps that are too narrow memorise each sample, and say little about the space between.

# %%
assert cvxsvm.leave_one_out(svm).errors == len(lost)

choices = np.geomspace(0.01, 100, 7)
machines = [svm.replace(kernel=kernels.RBF(gamma)) for gamma in choices]
optima = [cvxsvm.optimum(machine) for machine in machines]
errors = np.array([cvxsvm.leave_one_out(machine).errors for machine in machines])
support = np.array([len(best.support) for best in optima])
assert all(best.margin < np.inf for best in optima)  # the proviso: w is not 0
assert np.all(errors <= support)

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5.5))
plot.boundary(svm, solution, ax=left).set_title("γ = 0.5 (✕ is lost when left out)")
left.plot(*X[lost].T, "kx", ms=13, mew=0.9)
right.semilogx(choices, support, "s--", color="#D55E00", label="support vectors")
right.semilogx(choices, errors, "o-", color="#0072B2", label="errors")
right.set(title="Leave-one-out", xlabel="γ of the RBF kernel", ylabel="samples", ylim=(0, None))
right.legend(frameon=False)
plt.show()

# %% [markdown]
# The expected error
# ------------------
#
# Now suppose that the samples, and all future points, are drawn independently from one source. The
# *true error* of a classifier is the chance that it gets a fresh point wrong, where a score of 0
# counts as wrong, as above. It depends on which samples we happened to train on. Write $\mathbb{E}$
# for the *expected value*: the average over all the data sets that we might have drawn.
#
# Count 1 for an error at sample $j$, and 0 otherwise. The average of that number is the chance of
# the error. And the average of a sum is the sum of the averages, so expected values add.
#
# To $f_j$, sample $j$ is a fresh point. So the chance of a leave-one-out error at $j$ is the
# expected true error after training on $n - 1$ samples. Call that $e$. It is the same for every
# $j$, and so, as long as the proviso holds,
#
# $$
# \begin{aligned}
# e &= \frac1n \sum_j \text{(the chance of an error at } j) && n \text{ equal terms} \\
# &= \frac1n \, \mathbb{E}[\text{leave-one-out errors}] && \text{expected values add} \\
# &\le \frac1n \, \mathbb{E}[\text{support vectors among } n] && \text{by the bound above.}
# \end{aligned}
# $$
#
# The number of features does not appear. We can watch this in a simulation, where we own the
# source. Draw points evenly from a square, and label them by a fixed line. For each data set, count
# the support vectors of the hard margin. Then train without the last sample, and measure the true
# error on 10,000 fresh points. A hard margin between two classes has $w \ne 0$, as required.


# %%
def draw(n):
    X = rng.uniform(-1, 1, size=(n, 2))
    return X, np.where(X @ [1, 2] > 0, 1, -1)


def trial(n):
    X, y = draw(n)
    on_all = cvxsvm.optimum(cvxsvm.SVM(X, y, C=np.inf))
    on_fewer = cvxsvm.optimum(cvxsvm.SVM(X[:-1], y[:-1], C=np.inf))
    return np.mean(on_fewer.predict(X_fresh) != y_fresh), len(on_all.support) / n


rng = np.random.default_rng(0)
X_fresh, y_fresh = draw(10_000)
sizes = np.array([20, 40, 80])
results = np.array([[trial(n) for _ in range(50)] for n in sizes])
true_errors, shares = results[..., 0], results[..., 1]

for n, error, share in zip(sizes, true_errors, shares, strict=True):
    print(f"n = {n}: mean error {error.mean():.3f}, bound {share.mean():.3f}")
    assert error.mean() <= share.mean()
assert np.any(true_errors > shares.mean(axis=1, keepdims=True))  # but not every data set

fig, ax = plt.subplots(layout="constrained")
spread = sizes[:, None] + np.linspace(-2, 2, 50)  # so that the dots do not hide each other
ax.scatter(spread, true_errors, s=8, color="0.7", label="true error, for one data set")
ax.plot(sizes, shares.mean(axis=1), "s--", color="#D55E00", label="mean share of support vectors")
ax.plot(sizes, true_errors.mean(axis=1), "o-", color="#0072B2", label="mean true error")
ax.set(xlabel="number of samples n", ylabel="share", xticks=sizes, ylim=(0, None))
ax.legend(frameon=False)
plt.show()

# %% [markdown]
# The mean error stays below the bound, and both fall like $1 / n$, since about three support
# vectors hold a line in the plane however many samples there are. But some grey dots lie above the
# bound. It is a statement about averages, and promises nothing for any one data set.
#
# Exercises
# ---------
#
# 1. On paper. Take the four corners $(\pm 1, \pm 1)$ of a square. How many of the 16 dichotomies
#    can a line fit with a margin above 0? Above 0.9? Above 1.1? The hulls of lesson 1 will help.
# 2. With $d = 1$, put samples at $1$, $-1$ and $2$, labelled $+1$, $-1$ and $+1$, and $C = 0.1$.
#    The third has $\alpha_3 = 0$. Compare `b_interval` with it and without it. Which of the biases
#    found without it get it wrong, and does the midpoint?
# 3. On paper. Put three positive samples and then two negative ones all at $x = 0$, with $C = 1$.
#    Show that $w = 0$, $b = 1$ and $\alpha = (1, 1, 0, 1, 1)$ are optimal. Count the support
#    vectors and the leave-one-out errors. Why does this not contradict the lesson?
