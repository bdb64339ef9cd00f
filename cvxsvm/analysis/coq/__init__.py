"""Coq files that prove the answer to one problem. ``proofs/coq/Claims.v`` defines their terms."""

from cvxsvm.analysis.coq.certificate import coq_certificate

__all__ = ["coq_certificate"]
