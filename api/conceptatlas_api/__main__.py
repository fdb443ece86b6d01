"""Where the `conceptatlas` command, and `python -m conceptatlas_api`, start."""

import sys


def start() -> None:
    # No command uses pandas, but pyarrow imports it wherever it is installed: a third of a cold answer's time.
    sys.modules.setdefault("pandas", None)  # type: ignore[arg-type]
    from conceptatlas_api.cli.main import main

    main()


if __name__ == "__main__":
    start()
