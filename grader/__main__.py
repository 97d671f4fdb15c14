"""`grader` and `python -m grader`."""

import gc
import os
import sys


def main() -> None:
    # `python -m` puts the current folder first, where a student's random.py would be imported.
    if __name__ == "__main__" and sys.path[0] in ("", os.getcwd()):  # noqa: PTH109
        del sys.path[0]
    gc.set_threshold(100_000)  # by default, a tenth of start-up goes on collecting nothing
    from grader.cli import main

    try:
        main()
    finally:
        gc.freeze()  # or Python spends a fifth of a `check` on collecting as it ends


if __name__ == "__main__":
    main()
