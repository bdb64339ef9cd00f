# %% [markdown]
"""
Solutions 8. Gabor banks on real digits
=======================================

Worked solutions to the exercises of lesson 8, in its notation and on its images.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_digits

import cvxsvm
from cvxsvm import plot

pixels, digits = load_digits(return_X_y=True)
chosen = np.isin(digits, [3, 8])
X, y = pixels[chosen][::2] / 16, digits[chosen][::2]
shape, frequencies = (8, 8), [1 / 3, 1 / 4, 1 / 6]

# %% [markdown]
# Exercise 1
# ----------
#
# An image is a row of $d = 4$ pixels, and the bank is the one filter $g = (1, -1, 0, 0)$. Write
# down the matrix $A$, and find $S(\omega)$ at the four frequencies. Which images does the bank send
# to zero, and which wave is the cheapest for a template?
#
# **Solution.** The response is $(g \ast x)_p = x_p - x_{p-1}$, where $x_{-1}$ wraps round to $x_3$.
# So
#
# $$
# A = \begin{pmatrix}
#   1 & 0 & 0 & -1 \\ -1 & 1 & 0 & 0 \\ 0 & -1 & 1 & 0 \\ 0 & 0 & -1 & 1
# \end{pmatrix} .
# $$
#
# The filter's transform is $\hat g(\omega) = 1 - e^{-2\pi \mathrm{i} \omega}$. Its squared modulus
# is
#
# $$
# S(\omega) = (1 - \cos 2\pi\omega)^2 + \sin^2 2\pi\omega = 2 - 2 \cos 2\pi\omega ,
# $$
#
# which is 0, 2, 4 and 2 at $\omega = 0, 1/4, 1/2, 3/4$. These are the eigenvalues of $A^\top A$.
#
# The wave of frequency 0 is constant, so the bank sends the constant images to zero, and no others.
# A template pays $1/S(\omega)$ for a wave. The cheapest is that of frequency $1/2$, which is
# $(1, -1, 1, -1)$.

# %%
A = np.array([[1, 0, 0, -1], [-1, 1, 0, 0], [0, -1, 1, 0], [0, 0, -1, 1]])
difference = cvxsvm.FilterBank([[[1, -1, 0, 0]]], shape=(1, 4))
assert np.allclose(difference.matrix(), A)
assert np.allclose(difference.spectrum, [[0, 2, 4, 2]])
assert np.allclose(np.linalg.eigvalsh(A.T @ A), [0, 2, 2, 4])
assert np.allclose(A @ [1, 1, 1, 1], 0)
assert np.allclose(A.T @ A @ [1, -1, 1, -1], [4, -4, 4, -4])

# %% [markdown]
# Exercise 2
# ----------
#
# Make the lesson's bank with `zero_mean=True`. Where is its spectrum zero, and what must the pixels
# of $z$ then sum to? Its matrix is still tall, so why does `cvxsvm.weighted_norm` refuse it?
#
# **Solution.** At frequency 0 the transform is the plain sum, $\hat g(0) = \sum_p g_p$. That is now
# 0 for every filter, so $S(0) = 0$: the bank cannot see how bright an image is. Write
# $\mathbf{1}$ for the image whose pixels are all 1. Then $A \mathbf{1} = 0$, and the pixels of $z$
# sum to
#
# $$
# z^\top \mathbf{1} = w^\top A \mathbf{1} = 0 .
# $$
#
# Also $A^\top A \mathbf{1} = 0$, so $A^\top A$ has no inverse, and `weighted_norm` needs one.
# Though $A$ has 3072 rows, its rank is only 63. This is the case of lesson 7, and `cvxsvm.subspace`
# takes it.
#
# The lesson's bank has a small $S(0)$ too, and the picture's colours cannot tell small from 0. So
# we print both values. The new one is 0 but for rounding error.

# %%
bank = cvxsvm.gabor_bank(shape, frequencies=frequencies, orientations=8)
blind = cvxsvm.gabor_bank(shape, frequencies=frequencies, orientations=8, zero_mean=True)
svm = cvxsvm.SVM(X, y, A=blind)
best = cvxsvm.optimum(svm)
print(f"S(0) = {bank.spectrum[0, 0]:.1e} in the lesson, and {blind.spectrum[0, 0]:.1e} now")
assert bank.spectrum[0, 0] > 1e-12
assert np.argwhere(blind.spectrum < 1e-12).tolist() == [[0, 0]]
assert np.isclose(best.z.sum(), 0)
assert np.linalg.matrix_rank(blind.matrix()) == 63
assert np.isclose(cvxsvm.subspace(svm).solve().objective, best.objective)

try:
    cvxsvm.weighted_norm(svm)
except cvxsvm.NotApplicableError as refusal:
    print(refusal)
else:
    raise AssertionError("weighted_norm should have refused")

fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8))
plot.spectrum(blind, ax=left).set_title("The spectrum is 0 at the centre")
plot.template(svm, best, ax=right).set_title("The template sums to 0")
plt.show()

# %% [markdown]
# Exercise 3
# ----------
#
# Move every filter three pixels to the right, and make a bank of the result. Predict what happens
# to $w$ and to $z$, and then check.
#
# **Solution.** The moved filter has the entries $g_{p-3}$. Writing $p = s + 3$, its transform is
#
# $$
# \sum_p g_{p-3} \, e^{-2\pi \mathrm{i} \omega p}
#   = e^{-2\pi \mathrm{i} \omega \cdot 3} \sum_s g_s \, e^{-2\pi \mathrm{i} \omega s}
#   = e^{-2\pi \mathrm{i} \omega \cdot 3} \, \hat g(\omega) .
# $$
#
# The new factor has modulus 1, so the spectrum is as it was. The SVM sees the bank only through its
# spectrum, so $z$ and every score stay the same. Each response has moved three pixels to the right,
# and its weights in $w$ move with it.

# %%
filters = np.concatenate([bank.filters.real, bank.filters.imag])
moved = cvxsvm.FilterBank(np.roll(filters, 3, axis=2), shape)
assert np.allclose(moved.spectrum, bank.spectrum)

old, new = (cvxsvm.optimum(cvxsvm.SVM(X, y, A=A)) for A in (bank, moved))
assert np.allclose(new.z, old.z)
assert not np.allclose(new.w, old.w)
assert np.allclose(new.w, np.roll(old.w.reshape(-1, *shape), 3, axis=2).ravel())
