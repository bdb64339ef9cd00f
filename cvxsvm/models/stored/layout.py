"""What a training file's columns were, so that a later file can be read to match."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Columns are numbered as the user sees them in the file.

    Attributes:
        columns: What each feature is called.
        named: Whether those names come from a header.
        features: The column of each feature.
        indexed: Whether those numbers are LIBSVM's indices.
        label: The column of labels, unless the format held them apart.
        label_name: Its name in the header, if any.
        dropped: The other columns.
    """

    columns: list[str]
    named: bool
    features: list[int]
    indexed: bool = False
    label: int | None = None
    label_name: str | None = None
    dropped: list[int] = field(default_factory=list)
