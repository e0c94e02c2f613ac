"""What a pandas index means, in a DataFrame and in a Parquet file alike."""

from collections.abc import Hashable, Sequence

# The columns of a node table that cannot be its ids.
_DESCRIBING = {"type", "text", "label"}


def level_names(
    levels: Sequence[Hashable], columns: Sequence[Hashable], *, holds_text: bool
) -> list[Hashable]:
    """The name under which each level of an index is read, before the columns; None for one that is not.

    `levels` has None for a level without a name. Such a level mostly numbers the rows, and counts only where
    it is text or nothing else can be the ids.
    """
    names = {str(column).lower() for column in columns}
    if list(levels) == [None, None] and len(names) <= 1:  # As of DataFrame.stack()
        return ["source", "target"]
    if list(levels) == [None] and names <= _DESCRIBING:
        return ["node"]
    if list(levels) == [None] and holds_text and all(isinstance(column, str) for column in columns):
        return [""]  # As to_csv() writes it
    return [None if level in columns else level for level in levels]
