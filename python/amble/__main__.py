"""The `amble` command: the C++ command line, with Parquet and the report added."""

import signal
import sys

from amble import _core


def main() -> int:
    # Python ignores SIGPIPE, and `amble walk ... | head` should end quietly.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _core.run_command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
