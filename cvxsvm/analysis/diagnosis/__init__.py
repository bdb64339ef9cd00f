"""Whether someone's answer is optimal, close or wrong, and which slip would explain it."""

from cvxsvm.analysis.diagnosis.auditing import audit
from cvxsvm.analysis.diagnosis.verdict import Diagnosis, diagnose

__all__ = ["Diagnosis", "audit", "diagnose"]
