"""Users' text, made safe to print."""


def visible(text: str, *, keep: str = "") -> str:
    """The text with each control character spelled out, unless it is one to keep."""
    if text.replace(keep, "").isprintable():
        return text
    return "".join(c if c.isprintable() or c == keep else ascii(c)[1:-1] for c in text)
