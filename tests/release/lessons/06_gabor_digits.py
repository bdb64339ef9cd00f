# %% [markdown]
"""
Lesson 6. Gabor banks on real digits
====================================

**Claim.** Training on the responses of a whole bank of filters is the same as training on one
reweighted copy of each image, however many filters there are (theorem 15).

Convolution is linear, so a bank is one tall matrix A, and lesson 4 says that only AᵀA matters. For
circular convolution AᵀA is diagonal in the Fourier basis. Its diagonal is the bank's *spectrum*
S(ω), the total power of the filters at each frequency.

The images are the handwritten threes and eights, of 8 × 8 pixels, that come with scikit-learn.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_digits

import cvxsvm
from cvxsvm import plot

pixels, digits = load_digits(return_X_y=True)
chosen = np.isin(digits, [3, 8])
images, labels = pixels[chosen] / 16, digits[chosen]
X, y, X_test, y_test = images[::2], labels[::2], images[1::2], labels[1::2]

shape = (8, 8)
bank = cvxsvm.gabor_bank(shape, frequencies=[1 / 3, 1 / 4, 1 / 6], orientations=8)
bank

# %% [markdown]
# The long way and the short way
# ------------------------------
#
# The long way trains on the real and imaginary parts of every response. The short way multiplies
# each image's Fourier transform by √S(ω), and trains on the result.

# %%
responses = bank.apply(X)
transforms = np.fft.fft2(X.reshape(-1, *shape)) * np.sqrt(bank.spectrum)
reweighted = np.fft.ifft2(transforms).real.reshape(len(X), -1)

long_way = cvxsvm.optimum(cvxsvm.SVM(responses, y))
short_way = cvxsvm.optimum(cvxsvm.SVM(reweighted, y))

print(f"{responses.shape[1]:4} features: optimum {long_way.objective:.9f}")
print(f"{reweighted.shape[1]:4} features: optimum {short_way.objective:.9f}")
assert np.isclose(long_way.objective, short_way.objective)
assert np.allclose(long_way.decision_function(responses), short_way.decision_function(reweighted))

# %% [markdown]
# Pass the bank as `A`, and `optimum` takes the short way for you.

# %%
svm = cvxsvm.SVM(X, y, A=bank)
solution = cvxsvm.optimum(svm)
assert np.isclose(solution.objective, long_way.objective)
solution

# %% [markdown]
# What the bank changes
# ---------------------
#
# The classifier is still one template z, laid over the pixels. But z pays 1/S(ω) for its energy at
# each frequency, so it is made of those that the bank passes. A single filter of one pixel is the
# identity: its spectrum is flat, and it gives the plain SVM. So a bank is a preference among
# templates, and it helps only if the preference suits the task.

# %%
identity = cvxsvm.FilterBank([[[1]]], shape)

fig, rows = plt.subplots(2, 2, figsize=(9, 7))
for (left, right), name, A in zip(rows, ["Gabor bank", "Pixels"], [bank, identity], strict=True):
    problem = svm.replace(A=A)
    best = cvxsvm.optimum(problem)
    print(f"{name}: {np.sum(best.predict(X_test) != y_test)} errors in {len(y_test)} new images")
    plot.spectrum(A, ax=left).set_title(f"{name}: spectrum")
    plot.template(problem, best, ax=right).set_title(f"{name}: 3 in blue, 8 in red")
plt.show()

# %% [markdown]
# Exercise
# --------
#
# Make the bank with `zero_mean=True`. Where is its spectrum zero, and what must the pixels of z
# then sum to? Its matrix is still tall, so why does `cvxsvm.weighted_norm` refuse it?
