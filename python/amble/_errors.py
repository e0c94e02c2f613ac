class Error(RuntimeError):
    """A failure that is not the caller's doing, such as a full disk. Base of amble's exceptions."""

    __module__ = "amble"


class InputError(Error, ValueError):
    """Bad input or a bad option. The message names the place, the cause and the remedy."""

    __module__ = "amble"
