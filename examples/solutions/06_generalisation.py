# %% [markdown]
"""
Solutions 6. Generalisation
===========================

The notation is that of lesson 6.
"""

# %%
import itertools

import numpy as np

import cvxsvm

# %% [markdown]
# Exercise 1
# ----------
#
# Take the four corners $(\pm 1, \pm 1)$ of a square. How many of the 16 dichotomies can a line fit
# with a margin above 0? Above 0.9? Above 1.1?
#
# **Solution.** The widest margin is half the distance between the two hulls. There are four cases.
#
# - All the labels agree: 2 dichotomies, with an infinite margin.
# - One side against the opposite side: 4 dichotomies. The hulls are 2 apart, so the margin is 1.
# - One corner against the other three: 8 dichotomies. The corner is $\sqrt2$ from the nearest point
#   of the triangle, which is the centre of the square. The margin is $1 / \sqrt2 \approx 0.707$.
# - One diagonal against the other: 2 dichotomies. The hulls cross, so no line fits.
#
# So 14 dichotomies have a margin above 0, 6 have one above 0.9, and 2 have one above 1.1.


# %%
def widest_margin(labels):
    if len(set(labels)) == 1:
        return np.inf
    try:
        svm = cvxsvm.SVM([[1, 1], [1, -1], [-1, 1], [-1, -1]], labels, C=np.inf)
        return cvxsvm.optimum(svm).margin
    except cvxsvm.NotSeparableError:
        return 0.0


margins = np.array([widest_margin(labels) for labels in itertools.product([-1, 1], repeat=4)])
assert [np.sum(margins > gamma) for gamma in (0, 0.9, 1.1)] == [14, 6, 2]

# %% [markdown]
# Exercise 2
# ----------
#
# With $d = 1$, put samples at $1$, $-1$ and $2$, labelled $+1$, $-1$ and $+1$, and $C = 0.1$. The
# third has $\alpha_3 = 0$. Compare `b_interval` with it and without it. Which of the biases found
# without it get it wrong, and does the midpoint?
#
# **Solution.** Both problems have $\alpha_1 = \alpha_2 = 0.1$ and $w = 0.2$. The first two samples
# are bound, so they ask only for $0.2 + b \le 1$ and $0.2 - b \le 1$. That allows any $b$ from
# $-0.8$ to $0.8$. The third sample, when present, also asks for $0.4 + b \ge 1$, which narrows the
# interval to run from $0.6$ to $0.8$. So a sample with no push on $w$ can still hold $b$.
#
# Without it, the score at $x = 2$ is $0.4 + b$. That is an error for every $b$ from $-0.8$ to
# $-0.4$, though all of those are optimal. The midpoint $b = 0$ gives $0.4$, which is right, as the
# lesson promised for $w \ne 0$.

# %%
three = cvxsvm.optimum(cvxsvm.SVM([[1], [-1], [2]], [1, -1, 1], C=0.1))
two = cvxsvm.optimum(cvxsvm.SVM([[1], [-1]], [1, -1], C=0.1))

assert np.allclose(three.alpha, [0.1, 0.1, 0])
assert np.allclose([three.w, two.w], 0.2)
assert np.allclose([three.b_interval, two.b_interval], [[0.6, 0.8], [-0.8, 0.8]])
assert np.allclose(two.decision_function([[2]]), 0.4)

# %% [markdown]
# Exercise 3
# ----------
#
# Put three positive samples and then two negative ones all at $x = 0$, with $C = 1$. Show that
# $w = 0$, $b = 1$ and $\alpha = (1, 1, 0, 1, 1)$ are optimal. Count the support vectors and the
# leave-one-out errors. Why does this not contradict the lesson?
#
# **Solution.** Each class has a total of 2, so $\alpha$ is feasible, and it gives $w = 0$. Every
# score is $b = 1$. The positive samples have $y_i f(x_i) = 1$, which suits any kind. The negative
# ones have $-1$, which suits a bound sample. So the answer is optimal, with four support vectors.
#
# Leave out a negative sample, and the positives still have the majority. The bias stays at 1, and
# that sample is an error. Leave out a positive one, and it is two against two. The total hinge loss
# is 4 for every $b$ from $-1$ to $1$, so the midpoint gives the score 0. That is an error too.
#
# So there are five errors and four support vectors. The lesson asked for a free support vector, or
# else for $w \ne 0$. Here we have neither, which shows that the proviso is needed.

# %%
svm = cvxsvm.SVM(np.zeros((5, 1)), [1, 1, 1, -1, -1], C=1.0)
assert cvxsvm.certify(svm, w=[0], b=1, alpha=[1, 1, 0, 1, 1]).certified
assert cvxsvm.leave_one_out(svm).errors == 5
