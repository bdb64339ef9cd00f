# %% [markdown]
"""
Lesson 8. Gabor banks on real digits
====================================

Images are often passed through dozens of filters before an SVM sees them. That makes dozens of
times as many features. What do they buy, and must we compute them all?

We show that the whole bank of filters does the work of one reweighted copy of each image. Besides
the core lessons, this needs complex numbers. The Fourier transform is introduced on the way.
"""

# %% [markdown]
# Filters and their responses
# ---------------------------
#
# Think first of an image as one row of $d$ pixels, $x_0, \dots, x_{d-1}$. (In this lesson a
# subscript on $x$ numbers a pixel.) A *filter* $g$ is another row of $d$ numbers. Its *response* to
# the image is the *circular convolution*
#
# $$
# (g \ast x)_p = \sum_{q=0}^{d-1} g_q \, x_{p-q} ,
# $$
#
# where an index below 0 wraps round to the other end. So each pixel is replaced by a weighted sum
# of its neighbours, with the same weights everywhere. In two dimensions, $p$ and $q$ are pairs of a
# row and a column, and nothing else changes.
#
# A *Gabor filter* is a wave that fades away from its centre. It responds to stripes and edges of
# one width and one direction. Gabor filters come in pairs, a cosine and a sine, which cvxsvm stores
# as the real and imaginary parts of one complex filter. A *bank* is a collection of filters. Ours
# has 3 widths and 8 directions, so there are 24 pairs, or $k = 48$ real filters.
#
# The images are the handwritten threes and eights, of 8 × 8 pixels, that come with scikit-learn. We
# train on half of them, and keep the rest for a test.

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

shape, d = (8, 8), 64
bank = cvxsvm.gabor_bank(shape, frequencies=[1 / 3, 1 / 4, 1 / 6], orientations=8)
filters = np.concatenate([bank.filters.real, bank.filters.imag])
responses = bank.apply(X)  # a row for each image, with its 48 responses end to end

fig, (top, bottom) = plt.subplots(2, 5, figsize=(10, 4.4), layout="constrained")
bottom[0].imshow(X[0].reshape(shape), cmap="Greys")
bottom[0].set_title("An image")
for above, below, j in zip(top[1:], bottom[1:], [8, 10, 12, 14], strict=True):
    centred, response = np.fft.fftshift(filters[j]), responses[0].reshape(-1, *shape)[j]
    for ax, picture, name in [(above, centred, "Filter"), (below, response, "Response")]:
        ax.imshow(picture, cmap="RdBu_r", vmin=-abs(picture).max(), vmax=abs(picture).max())
        ax.set_title(f"{name} {j}")
for ax in fig.axes:
    ax.set_axis_off()
fig.supxlabel("Red is positive, and blue is negative")
plt.show()

# %% [markdown]
# Each response is linear in $x$. So all of them together are features $Ax$, as in lesson 5, for one
# tall matrix $A$ with $48 \times 64 = 3072$ rows and 64 columns.
#
# Convolution is multiplication, wave by wave
# -------------------------------------------
#
# Any image is a sum of waves. The *Fourier transform* $\hat x$ says how much it has of each:
#
# $$
# \hat x(\omega) = \sum_p x_p \, e^{-2\pi \mathrm{i} \omega p} .
# $$
#
# Here $\mathrm{i}^2 = -1$, and the *frequency* $\omega$ is one of $0, 1/d, \dots, (d-1)/d$ cycles a
# pixel. Subtracting 1 from a frequency gives the same wave, so pictures show them from $-1/2$ to
# $1/2$. In two dimensions there is one frequency across and one down, and NumPy's `fft2` computes
# the transform.
#
# We need two facts. The first is that a filter only rescales and shifts each wave:
#
# $$
# \begin{aligned}
# \widehat{g \ast x}(\omega)
#   &= \sum_p \sum_q g_q \, x_{p-q} \, e^{-2\pi \mathrm{i} \omega p}
#     && \text{the two definitions} \\
#   &= \sum_q g_q \, e^{-2\pi \mathrm{i} \omega q} \sum_s x_s \, e^{-2\pi \mathrm{i} \omega s}
#     && \text{writing } p = q + s \\
#   &= \hat g(\omega) \, \hat x(\omega) && \text{each sum is a transform.}
# \end{aligned}
# $$
#
# The second is *Parseval's identity*. The $d$ waves are orthogonal, and each has the squared length
# $d$. So the transform is a change of basis that keeps inner products, apart from that factor. For
# two images $x$ and $x'$, with a bar for the complex conjugate,
#
# $$
# x^\top x' = \frac1d \sum_\omega \hat x(\omega) \, \overline{\hat x'(\omega)} .
# $$

# %%
transforms = np.fft.fft2(X.reshape(-1, *shape))
first_response = responses[0, :d].reshape(shape)
assert np.allclose(np.fft.fft2(first_response), np.fft.fft2(filters[0]) * transforms[0])
assert np.isclose(X[0] @ X[1], np.sum(transforms[0] * transforms[1].conj()) / d)

# %% [markdown]
# One image in place of forty-eight
# ---------------------------------
#
# By lesson 4, an SVM sees its features only through their inner products. Call the filters
# $g^{(1)}, \dots, g^{(k)}$, and work out the inner product of two images' features:
#
# $$
# \begin{aligned}
# (Ax)^\top (Ax') &= \sum_j (g^{(j)} \ast x)^\top (g^{(j)} \ast x')
#     && \text{one filter at a time} \\
#   &= \frac1d \sum_j \sum_\omega \hat g^{(j)}(\omega) \, \hat x(\omega) \,
#     \overline{\hat g^{(j)}(\omega) \, \hat x'(\omega)} && \text{the two facts} \\
#   &= \frac1d \sum_\omega S(\omega) \, \hat x(\omega) \, \overline{\hat x'(\omega)}
#     && \text{with } S(\omega) = \sum_j \lvert \hat g^{(j)}(\omega) \rvert^2 .
# \end{aligned}
# $$
#
# The filters have vanished into $S(\omega)$, the bank's *spectrum*: their total power at each
# frequency. Now let $\tilde x$ be the image whose transform is
# $\sqrt{S(\omega)} \, \hat x(\omega)$. By Parseval's identity, the last line is just
# $\tilde x^\top \tilde x'$. So the 64 pixels of this *reweighted image* have the same inner
# products as the 3072 responses, and must give the same SVM. That is theorem 15 of the proofs.

# %%
S = np.sum(np.abs(np.fft.fft2(filters)) ** 2, axis=0)
reweighted = np.fft.ifft2(np.sqrt(S) * transforms).real.reshape(-1, d)
assert np.allclose(S, bank.spectrum)
assert np.allclose(responses @ responses.T, reweighted @ reweighted.T)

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

# %% [markdown]
# What the bank changes
# ---------------------
#
# By lesson 5, the score is still $z^\top x + b$, for one *template* $z = A^\top w$ that is laid
# over the pixels. The derivation above says that $A^\top A$ multiplies each wave by $S(\omega)$.
# Suppose that $S(\omega) > 0$ at every frequency. Then $A^\top A$ has an inverse, which divides
# each wave by $S(\omega)$. Every template is still possible, and only its price has changed, from
# $\lVert z \rVert^2$ to $z^\top (A^\top A)^{-1} z$. By Parseval's identity,
#
# $$
# \lVert w \rVert^2 = z^\top (A^\top A)^{-1} z
#   = \frac1d \sum_\omega \frac{\lvert \hat z(\omega) \rvert^2}{S(\omega)} .
# $$
#
# Waves that the bank passes strongly are cheap, and the others are dear. Our spectrum is tiny in
# places, but never 0. Where a spectrum is 0, no template can hold that wave at all (exercise 2).
#
# For comparison we take a filter of one pixel, which leaves an image as it is. Its spectrum is 1
# everywhere, and it gives the plain SVM.

# %%
print(f"The spectrum runs from {S.min():.1e} to {S.max():.2f}.")
assert S.min() > 1e-12  # more than rounding error

z_hat = np.fft.fft2(solution.z.reshape(shape))
assert np.isclose(long_way.w @ long_way.w, np.sum(np.abs(z_hat) ** 2 / S) / d)

identity = cvxsvm.FilterBank([[[1]]], shape)
errors = {}
fig, rows = plt.subplots(2, 2, figsize=(9, 7))
for (left, right), name, A in zip(rows, ["Gabor bank", "Pixels"], [bank, identity], strict=True):
    problem = svm.replace(A=A)
    best = cvxsvm.optimum(problem)
    errors[name] = np.sum(best.predict(X_test) != y_test)
    print(f"{name}: {errors[name]} errors in {len(y_test)} new images")
    plot.spectrum(A, ax=left).set_title(f"{name}: spectrum")
    plot.template(problem, best, ax=right).set_title(f"{name}: 3 in blue, 8 in red")
plt.show()

assert errors["Gabor bank"] >= errors["Pixels"]

# %% [markdown]
# Here 48 times as many features do no better than the pixels. A linear bank gives the SVM no new
# classifier to choose. It is a preference among templates, and it helps only if that preference
# suits the task.
#
# Exercises
# ---------
#
# 1. On paper. An image is a row of $d = 4$ pixels, and the bank is the one filter
#    $g = (1, -1, 0, 0)$. Write down the matrix $A$, and find $S(\omega)$ at the four frequencies.
#    Which images does the bank send to zero, and which wave is the cheapest for a template?
# 2. Make this lesson's bank with `zero_mean=True`, so that the entries of each filter sum to 0.
#    Where is its spectrum zero, and what must the pixels of $z$ then sum to? Its matrix is still
#    tall, so why does `cvxsvm.weighted_norm`, the formulation of lesson 5, refuse it?
# 3. Move every filter three pixels to the right, with `np.roll(filters, 3, axis=2)`, and make a
#    `cvxsvm.FilterBank` of the result. The responses no longer line up with the image. Predict what
#    happens to $w$ and to $z$, and then check.
