"""`python -m leverline` is the command."""

from leverline.cli import main

raise SystemExit(main())
