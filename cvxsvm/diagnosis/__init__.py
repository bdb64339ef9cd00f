"""Whether someone's answer is optimal, close or wrong, and which slip would explain it."""

from cvxsvm.diagnosis.auditing import audit
from cvxsvm.diagnosis.result import Diagnosis
from cvxsvm.diagnosis.verdict import diagnose

__all__ = ["Diagnosis", "audit", "diagnose"]
