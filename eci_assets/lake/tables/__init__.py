"""Every table's one declaration, by subject."""

import importlib
import pkgutil

from eci_assets.lake.table import Table


def all_tables() -> list[Table]:
    modules = [importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    tables = (value for module in modules for value in vars(module).values() if isinstance(value, Table))
    return list(dict.fromkeys(tables))
