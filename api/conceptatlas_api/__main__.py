"""`python -m conceptatlas_api` is the `conceptatlas` command."""

from conceptatlas_api.cli.main import main

main()
