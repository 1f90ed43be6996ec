"""`eci ui`: the Dagster UI, on this machine only."""

import os
import signal
import sys
from argparse import Namespace, _SubParsersAction
from pathlib import Path
from typing import NoReturn

from eci_assets.cli import options

_INSTANCE = """\
telemetry:
  enabled: false
nux:
  enabled: false
# Runs take turns on the lake anyway, and each one that waited would hold memory.
concurrency:
  runs:
    max_concurrent_runs: 1
"""


def add_parser(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("ui", help="open the asset graph in Dagster (default input: the lake's last run)")
    options.add_input(parser)
    options.add_models(parser)
    parser.add_argument("--port", type=int, default=3000)
    parser.set_defaults(handler=ui)


def ui(args: Namespace) -> NoReturn:
    import yaml

    from eci_assets.lake.store import Lake
    from eci_assets.pipeline.resume import resumed_settings
    from eci_assets.pipeline.run import Run
    from eci_assets.settings import departures

    settings = resumed_settings(*options.layers_from(args))
    print(f"Stories: {len(Run(settings).stories):,}. Open http://127.0.0.1:{args.port}", flush=True)
    home = Lake(settings.lake).root / "dagster"
    home.mkdir(parents=True, exist_ok=True)
    if not (home / "dagster.yaml").exists():
        (home / "dagster.yaml").write_text(_INSTANCE, encoding="utf-8")
    (home / "settings.yaml").write_text(yaml.safe_dump(departures(settings)), encoding="utf-8")
    environment = {
        name: value for name, value in os.environ.items() if name not in ("ECI_STORIES", "ECI_CORPUS", "ECI_PRESET")
    }
    environment |= {
        "DAGSTER_HOME": str(home),
        "ECI_LAKE": str(settings.lake),
        "ECI_CONFIG": str(home / "settings.yaml"),
    }
    # Dagster starts its servers by name.
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment.get('PATH', '')}"
    command = ["-m", "dagster", "dev", "-m", "eci_assets.definitions", "--host", "127.0.0.1", "--port", str(args.port)]
    # A shell makes background jobs ignore this signal, and Dagster would then ignore a plain `kill` too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execve(sys.executable, [sys.executable, *command], environment)
