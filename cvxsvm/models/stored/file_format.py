"""The model file: JSON with a version and a checksum, which holds a rule, its kernel and its A."""

import hashlib
import json
import math
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from cvxsvm._base import limits
from cvxsvm._base.contents import foreign_format, parsing
from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm._base.validation import as_array, dense
from cvxsvm._base.writing import write_whole
from cvxsvm.kernels.algebra import RBF, Constant, Linear, Polynomial, Product, Sum
from cvxsvm.kernels.filter_bank import FilterBank, FourierMap
from cvxsvm.kernels.linear_maps import Identity, LinearMap
from cvxsvm.models.samples import as_feature_map
from cvxsvm.models.solution import Centred, Expansion, Plane, PolynomialPlane, Rule

FORMAT, VERSION = "cvxsvm model", 3

_AGAIN = "Write it again with cvxsvm solve --save, or cvxsvm.save_model."
# These names are the file's, and stay whatever the classes come to be called.
_KERNELS: dict[str, Any] = {
    "linear": Linear,
    "polynomial": Polynomial,
    "rbf": RBF,
    "constant": Constant,
    "sum": Sum,
    "product": Product,
}

# No float is written in fewer bytes than "0.0, ".
_LEAST_BYTES = 5


def write(path: Path, fields: dict[str, Any], version: int) -> None:
    document = {"format": FORMAT, "version": version} | fields
    lines = [f" {json.dumps(name)}: {json.dumps(value)}" for name, value in document.items()]
    lines.append(f' "sha256": "{_checksum(document)}"')
    data = ("{\n" + ",\n".join(lines) + "\n}\n").encode()
    limits.MODEL.check(len(data), str(path))
    write_whole(path, data, "model")


def read(path: Path) -> dict[str, Any]:
    """The fields, exactly as they were written."""
    with parsing(path, "a model", "Name a file that cvxsvm solve --save or save_model wrote."):
        limits.MODEL.check(path.stat().st_size, str(path))
        data = path.read_bytes()
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        if kind := foreign_format(data):
            raise InputError(f"{path} is {kind}, and no cvxsvm model. {_AGAIN}") from None
        raise InputError(
            f"{path} is damaged, or is no cvxsvm model: it is not JSON ({error}). {_AGAIN}"
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path} is JSON, but is no cvxsvm model. {_AGAIN}")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{path} has version {version} of the model format, and this cvxsvm reads up to "
            f"version {VERSION}. A newer cvxsvm wrote it, so upgrade."
        )
    if document.pop("sha256", None) != _checksum(document):
        raise damaged(path, "its checksum does not match")
    return document


def damaged(path: Path, cause: object) -> InputError:
    return InputError(f"{path} is damaged, or was edited: {cause}. {_AGAIN}")


def _checksum(document: dict[str, Any]) -> str:
    """Of the values alone, so that a tool may indent the file, sort it, or write 1.0 as 1."""
    values = json.loads(json.dumps(document), parse_int=float)
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def encode(rule: Rule) -> dict[str, Any]:
    """The fields ``kernel``, ``A`` and ``rule``."""
    own: dict[str, Any]
    if isinstance(rule, Plane) and not _is_plain(rule.feature_map):  # z is all that it needs
        rule = replace(rule, feature_map=Identity(len(rule.z)), u=rule.z)
    if isinstance(rule, Plane):
        own = {"kind": "plane", "z": rule.z, "u": rule.u, "centre": rule.centre}
    elif isinstance(rule, PolynomialPlane):
        own = {"kind": "lifted plane", "u": rule.u, "origin": rule.origin}
    else:
        own = {"kind": "expansion", "beta": rule.beta, "support": rule.support}
    if not isinstance(rule, Plane) and isinstance(rule.inputs, Centred):
        own["centre"] = rule.inputs.centre
    return {
        "kernel": _encode_kernel(getattr(rule, "kernel", None)),
        "A": _encode_map(feature_map(rule)),
        "rule": {name: _listed(value) for name, value in own.items()} | {"offset": rule.offset},
    }


def decode(document: dict[str, Any], n_inputs: int) -> Rule:
    kernel, A = _decode_kernel(document["kernel"]), _decode_map(document["A"], n_inputs)
    own = dict(document["rule"])
    kind, offset = own.pop("kind"), float(own.pop("offset"))
    own = {name: as_array(value, name) for name, value in own.items()}
    if kind == "plane":
        return Plane(A, own["u"], own["z"], own["centre"], offset)
    inputs = Centred(A.embed, own["centre"]) if "centre" in own else A.embed
    if kind == "lifted plane":
        return PolynomialPlane(kernel, inputs, own["u"], own["origin"], offset)
    support = own["support"].astype(int) if kernel == "precomputed" else own["support"]
    return Expansion(kernel, inputs, support, own["beta"], offset)


def feature_map(rule: Rule) -> LinearMap:
    """The rule's A. Under a kernel, it is the object whose method makes the kernel's inputs."""
    if isinstance(rule, Plane):
        return rule.feature_map
    method: Any = rule.inputs.inputs if isinstance(rule.inputs, Centred) else rule.inputs
    return method.__self__


def _is_plain(A: LinearMap) -> bool:
    is_array = type(A) is LinearMap and isinstance(A.A, np.ndarray)
    return is_array or isinstance(A, Identity | FourierMap)


def _encode_kernel(kernel: Any) -> Any:
    if kernel is None or isinstance(kernel, str):
        return kernel and {"name": kernel}
    name = next((name for name, kind in _KERNELS.items() if type(kernel) is kind), None)
    if name is None:
        raise NotApplicableError(
            f"A model file holds no code, so it cannot hold the kernel {kernel!r}. Build the "
            'kernel from those of cvxsvm.kernels, or use kernel="precomputed".'
        )
    arguments = {field.name: getattr(kernel, field.name) for field in fields(kernel)}
    encoders: dict[str, Any] = {"left": _encode_kernel, "right": _encode_kernel, "degree": int}
    return {"name": name} | {n: encoders.get(n, float)(value) for n, value in arguments.items()}


def _decode_kernel(stored: Any) -> Any:
    if stored is None or stored["name"] == "precomputed":
        return stored and "precomputed"
    decoders: dict[str, Any] = {"left": _decode_kernel, "right": _decode_kernel, "degree": int}
    arguments = {n: decoders.get(n, float)(value) for n, value in stored.items() if n != "name"}
    return _KERNELS[stored["name"]](**arguments)


def _encode_map(A: LinearMap) -> Any:
    if isinstance(A, Identity):
        return None
    if not isinstance(A.A, FilterBank):
        return _listed(A.matrix)
    filters = A.A.filters
    imaginary = {"imaginary": _listed(filters.imag)} if np.iscomplexobj(filters) else {}
    return {"filters": _listed(filters.real)} | imaginary


def _decode_map(stored: Any, n_inputs: int) -> LinearMap:
    if not isinstance(stored, dict):
        return as_feature_map(stored, n_inputs)
    filters = as_array(stored["filters"], "filters")
    if "imaginary" in stored:
        filters = filters + 1j * as_array(stored["imaginary"], "filters")
    return as_feature_map(FilterBank(filters, filters.shape[1:]), n_inputs)


def _listed(value: Any) -> Any:
    limits.MODEL.check(_LEAST_BYTES * math.prod(np.shape(value)), "The model")
    return np.asarray(dense(value)).tolist()
