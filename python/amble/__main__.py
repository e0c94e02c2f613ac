"""The `amble` command: the C++ command line, with Parquet and the report added."""

import signal
import sys

from amble import _command


def main() -> int:
    # Python ignores SIGPIPE, and `amble walk ... | head` should end quietly.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _command.run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
