"""Setting homework: a problem for each student, its key, and the SVM as a standard QP."""

from cvxsvm.homework.key import AnswerKey, answer_key

__all__ = ["AnswerKey", "answer_key"]
