"""`python -m eci_assets` is the `eci` command."""

from eci_assets.cli.main import main

raise SystemExit(main())
