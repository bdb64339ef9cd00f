"""Setting homework: a problem for each student, its key, and the SVM as a standard QP."""

from cvxsvm.homework.exercises import Exercise, exercise
from cvxsvm.homework.key import AnswerKey, answer_key
from cvxsvm.homework.standard_form import QPMatrices, qp_matrices

__all__ = ["AnswerKey", "Exercise", "QPMatrices", "answer_key", "exercise", "qp_matrices"]
