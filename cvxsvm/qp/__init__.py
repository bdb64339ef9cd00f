"""One quadratic programme and its solution, with no labels and no SVM. See docs/method.md."""
