"""Draws formulations.svg, the map of the formulations. Run it after any change here."""

from pathlib import Path

import matplotlib.pyplot as plt

# Each form's column and row.
PLACES = {
    "max_margin": (0, 0), "hard_margin": (1, 0), "nearest_hulls": (2, 0),
    "soft_margin": (1, 1), "dual": (2, 1),
    "regularized": (0, 2), "primal": (1, 2), "representer": (2, 2),
    "constrained": (0, 3.1), "subspace": (1, 3.1), "weighted_norm": (2, 3.1),
    "squared_hinge_dual": (0, 4.8), "squared_hinge_primal": (1, 4.8),
    "ridged_hard_margin": (2, 4.8),
    "nu_dual": (0, 6), "nu_primal": (1, 6), "nu_as_svm": (2, 6),
    "reduced_hulls": (0, 6.9),
    "svr_dual": (0, 8.1), "svr_primal": (1, 8.1), "svr_representer": (2, 8.1),
    "svr_subspace": (1, 9),
    "one_class_dual": (0, 10.2), "one_class_primal": (1, 10.2), "one_class_representer": (2, 10.2),
    "smallest_ball": (1, 11.1),
}  # fmt: skip
HEADINGS = {
    "The SVM": 0,
    "The squared hinge": 4.8,
    "The ν-SVM": 6,
    "Regression": 8.1,
    "One class": 10.2,
}
# From, to, the theorem, and the step.
ARROWS = [
    ("max_margin", "hard_margin", 6, "fix the scale"),
    ("hard_margin", "nearest_hulls", 10, "distance 2γ"),
    ("hard_margin", "soft_margin", 11, "equal at a large C"),
    ("soft_margin", "dual", 8, "duality"),
    ("dual", "nearest_hulls", 10, "C = ∞, rescale α"),
    ("soft_margin", "primal", 5, "ξ is the hinge"),
    ("primal", "regularized", 5, "divide by nC"),
    ("primal", "representer", 14, "w = Xᵀβ"),
    ("primal", "constrained", 3, "name z = Aᵀw"),
    ("constrained", "subspace", 3, "drop w"),
    ("subspace", "weighted_norm", 4, "A has rank d"),
    ("squared_hinge_primal", "squared_hinge_dual", 17, "duality"),
    ("squared_hinge_primal", "ridged_hard_margin", 18, "K + I/2C"),
    ("nu_primal", "nu_dual", 17, "duality"),
    ("nu_primal", "nu_as_svm", 18, "C = 1/(nρ)"),
    ("nu_dual", "reduced_hulls", 18, "μ = 2α/ν"),
    ("svr_primal", "svr_dual", 17, "duality"),
    ("svr_primal", "svr_representer", 14, "w = Xᵀβ"),
    ("svr_primal", "svr_subspace", 3, "z = Aᵀw"),
    ("one_class_primal", "one_class_dual", 17, "duality"),
    ("one_class_primal", "one_class_representer", 14, "w = Xᵀβ"),
    ("one_class_primal", "smallest_ball", 18, "k(x, x) is constant"),
]
BLUE = "#0072B2"

plt.rcParams.update({"font.size": 11, "svg.hashsalt": "the same file from every run"})
fig = plt.figure(figsize=(8.6, 9.6))
ax = fig.add_axes((0, 0, 1, 1), xlim=(-0.42, 2.42), ylim=(11.5, -0.9))
ax.set_axis_off()

ax.axhspan(2.7, 3.85, color="#FBE9D0")
ax.text(1, 3.68, "The weighted margin, of Ashraf, Lucey and Chen", ha="center", style="italic")
for heading, row in HEADINGS.items():
    ax.text(-0.38, row - 0.45, heading, weight="bold")

frame = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": "0.3"}
boxes = {
    name: ax.text(*place, name, ha="center", va="center", bbox=frame).get_bbox_patch()
    for name, place in PLACES.items()
}
for start, end, theorem, step in ARROWS:
    (x0, y0), (x1, y1) = PLACES[start], PLACES[end]
    arrow = {"arrowstyle": "-|>", "color": BLUE, "patchA": boxes[start], "patchB": boxes[end]}
    ax.annotate("", (x1, y1), (x0, y0), arrowprops=arrow, zorder=4)
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    look = {"va": "center", "color": BLUE, "size": 9.5}
    if y0 == y1:
        ax.text(x, y, f"theorem {theorem}\n{step}", ha="center", linespacing=1.8, **look)
    elif x0 == x1:
        ax.text(x + 0.03, y, f"theorem {theorem}\n{step}", **look)
    else:
        ax.text(x + 0.16, y, f"theorem {theorem}: {step}", **look)

fig.savefig(Path(__file__).with_name("formulations.svg"), metadata={"Date": None})
