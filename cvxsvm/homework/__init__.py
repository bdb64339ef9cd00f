"""Homework: a problem for each student, its key, the SVM as a standard QP, and marking."""

from cvxsvm.homework.exercises import Exercise, exercise
from cvxsvm.homework.key import AnswerKey, answer_key
from cvxsvm.homework.marking import Mark, mark
from cvxsvm.homework.standard_form import QPMatrices, qp_matrices

__all__ = [
    "AnswerKey",
    "Exercise",
    "Mark",
    "QPMatrices",
    "answer_key",
    "exercise",
    "mark",
    "qp_matrices",
]
