"""From a file to a table of text cells, and from cells to numbers."""

import io
from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from cvxsvm import limits
from cvxsvm.errors import InputError

# A comma comes after the others, since beside one of them it is more likely a decimal mark.
_SEPARATORS = ("\t", ";", "|", ",")
_VALUE = r"[-+−]?[\d.,]+(e[-+]?\d+)?|nan|n/a|null|\?|-?inf"


def read_text(path: Path, encoding: str) -> str:
    limits.FILE.check(path.stat().st_size, str(path))
    try:
        text = path.read_text(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{path} cannot be read as {encoding} text ({error}). Save it as CSV in UTF-8, or "
            "pass --encoding, such as --encoding cp1252 or --encoding utf-16."
        ) from None
    if "\0" in text:
        raise InputError(f"{path} is not {encoding} text. Save it as UTF-8, or pass --encoding.")
    return text


def read_cells(path: Path, text: str, separator: str | None, skip: int = 0) -> pd.DataFrame:
    """The stripped cells, with no empty row or column, indexed from 1 as in the file."""
    lines = [line if line.strip() else "" for line in text.split("\n")]
    lines[:skip] = [""] * len(lines[:skip])
    filled = [line for line in lines if line]
    if not filled:
        raise InputError(f"{path} has no rows.")
    filled[0] = filled[0].removeprefix("# ")  # how NumPy marks a header
    if separator is None:
        sample = filled[:200]
        found = (s for s in _SEPARATORS if 2 * sum(s in line for line in sample) > len(sample))
        separator = next(found, " ")
    separator = "\t" if separator == r"\t" else separator
    if len(separator) != 1:
        raise InputError(f"--separator must be one character, not {separator!r}.")
    width = 1 + max(
        len(line.split()) if separator == " " else line.count(separator) for line in filled
    )
    limits.DENSE.check(width * len(filled), str(path))
    try:
        cells = pd.read_csv(
            io.StringIO("\n".join(filled)),
            sep=r"\s+" if separator == " " else separator,
            names=range(1, width + 1),
            dtype=str,
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    except pd.errors.ParserError as error:
        raise InputError(f"{path} is not a table ({error}). Check its quotation marks.") from None
    cells = cells.fillna("").apply(lambda column: column.str.strip())
    cells.index = [number for number, line in enumerate(lines, 1) if line][: len(cells)]
    present = cells != ""
    if not present.any(axis=None):
        raise InputError(f"{path} has no rows.")
    return cells.loc[present.any(axis=1), present.any(axis=0)]


def parse(cells: pd.DataFrame, decimal: str) -> np.ndarray:
    """The cells as floats, with NaN for any that is not a finite number."""

    def number(cell: str) -> float:
        if "_" in cell or (decimal == "," and "." in cell):  # 1.234 could be a thousand and more
            return np.nan
        try:
            return float(cell.replace(decimal, ".").replace("−", "-"))
        except ValueError:
            return np.nan

    values = cells.map(number).to_numpy(float)
    return np.where(np.isfinite(values), values, np.nan)


def numbers(path: Path, cells: pd.DataFrame, names: dict[int, str], decimal: str) -> np.ndarray:
    """The cells as floats, or an error that names the first bad one and what to do about it."""
    values = parse(cells, decimal)
    if not np.isnan(values).any():
        return values
    i, j = np.argwhere(np.isnan(values))[0]
    cell, column, other = cells.iat[i, j], cells.columns[j], "." if decimal == "," else ","
    drop = f"leave the column out with --drop {column}"
    if not cell:
        fault = f"the cell is empty. Fill it in, remove the row, or {drop}"
    elif not np.isnan(parse(cells.iloc[[i], [j]], other)).any():
        fault = (
            f"{cell!r} is not a number. If {other!r} is the decimal mark, pass --decimal {other}"
        )
    else:
        fault = f"{cell!r} is not a finite number. Correct it, or {drop}"
    if i == 0 and not names:
        fault += ". If this row names the columns, pass --header"
    if i < 3 and np.isnan(values[i]).all() and not np.isnan(values[-1]).any():
        fault += ". If there are lines above the table, pass --skip-rows"
    raise InputError(f"{path}, {place(cells.index[i], column, names)}: {fault}.")


def place(row: int, column: int, names: dict[int, str]) -> str:
    return f"row {row}, column {column}" + (f" ({names[column]!r})" if names.get(column) else "")


def is_names(row: pd.Series) -> bool:
    """Whether no cell is a number, or a usual mark for a missing one."""
    return not row.str.fullmatch(_VALUE, case=False).any()


def is_numbering(cells: pd.DataFrame) -> bool:
    """Whether the first row is 0, 1, 2, …, as pandas names columns, above rows of decimals."""
    counts = cells.iloc[0].tolist() == [*map(str, range(cells.shape[1]))]
    return counts and cells.iloc[1:].map(str.isdigit).mean(axis=None) < 0.1


def read_matrix(path: Path, options: Namespace) -> np.ndarray:
    """The matrix A, below a header if there is one."""
    cells = read_cells(path, read_text(path, options.encoding), options.separator)
    if is_numbering(cells):
        raise InputError(
            f"{path}, row {cells.index[0]}: 0, 1, … could be column numbers or a row of A. "
            "Remove the row, or write it as 0.0, 1.0, …"
        )
    if len(cells) > 1 and is_names(cells.iloc[0]):
        cells = cells.iloc[1:]
    values = parse(cells, options.decimal)
    if np.isnan(values).any():
        i, j = np.argwhere(np.isnan(values))[0]
        raise InputError(
            f"{path}, {place(cells.index[i], cells.columns[j], {})}: {cells.iat[i, j]!r} is not a "
            "number. A must be a full table of numbers. For decimal commas, pass --decimal ,"
        )
    return values
