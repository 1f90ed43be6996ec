"""`eci train claims` and `eci train classifiers`."""

import os
from argparse import Namespace, _SubParsersAction
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from eci_assets.cli import options
from eci_assets.errors import EciError

if TYPE_CHECKING:
    from eci_assets.claims.relation import Example
    from eci_assets.lake.table import Row
    from eci_assets.settings import Settings


def add_parser(commands: _SubParsersAction) -> None:
    claims = commands.add_parser("claims", help="rebuild the claim extractor's adapter, or tune it on your sentences")
    claims.add_argument("--labels", type=Path, metavar="FILE", help="your sentences: `text`, with tags or a `label`")
    claims.add_argument("--to", type=Path, metavar="DIR", help="the adapter's folder (default: adapters/claims)")
    claims.add_argument("--epochs", type=int, choices=range(1, 51), metavar="N", help="passes over the sentences")
    claims.add_argument("--score-only", action="store_true", help="score the adapter in the settings; train nothing")
    claims.set_defaults(handler=train_claims)
    classifiers = commands.add_parser("classifiers", help="train and score the Causal News Corpus classifiers")
    classifiers.set_defaults(handler=train_classifiers)
    for parser in (claims, classifiers):
        parser.add_argument(
            "--data", type=Path, metavar="DIR", help="holds cnc/ (default: $ECI_DATA, or the lake's downloads)"
        )
        options.add_models(parser)


def train_claims(args: Namespace) -> int:
    from eci_assets.claims import corpora
    from eci_assets.claims.extractor import load_recipe
    from eci_assets.claims.recipe import RECIPES
    from eci_assets.claims.settings import ADAPTER_FILE
    from eci_assets.claims.train import train_adapter

    settings = options.settings_from(args)
    adapter = settings.claims.adapter_file
    if args.labels:
        split = corpora.user_split(args.labels)
        scored = {"yours, held out": split.held_out}
    else:
        data = _data_folder(args, settings)
        split, scored = corpora.public_split(data), corpora.scoring_sets(data)
    if not args.score_only:
        rebuilding = not args.labels and settings.claims.adapter in RECIPES
        recipe = RECIPES[settings.claims.adapter] if rebuilding else load_recipe(adapter)
        recipe = recipe.model_copy(update={"epochs": args.epochs or recipe.epochs})
        folder = args.to or Path("adapters/claims")
        folder.mkdir(parents=True, exist_ok=True)
        train_adapter(split, recipe, settings.hardware, folder / ADAPTER_FILE, start=adapter if args.labels else None)
        print(f"Wrote the adapter. To use it, set `claims: {{adapter: {folder.absolute()}}}` in your --config file.\n")
        adapter = folder / ADAPTER_FILE
    _print_extractor_scores(adapter, scored, settings)
    return 0


def train_classifiers(args: Namespace) -> int:
    from eci_assets.pipeline.claims import CLASSIFIER_SCORES, export_submissions
    from eci_assets.pipeline.run import Run

    data = _data_folder(args, options.settings_from(args))
    with Run(options.settings_from(args, {"classifiers": {"data": data}})) as run:
        run.materialize(CLASSIFIER_SCORES)
        export_submissions(run)
        _print_classifier_scores(run.table(CLASSIFIER_SCORES).to_pylist())
        print(f"\nPredictions in the shared task's format are in {run.lake.root / 'submissions'}")
    return 0


def _data_folder(args: Namespace, settings: "Settings") -> Path:
    folder = args.data or settings.classifiers.data or Path(os.environ.get("ECI_DATA") or settings.lake / "downloads")
    if not folder.is_dir():
        raise EciError(
            f"There is no folder {folder}. Run `eci fetch cnc`, or name the folder that holds cnc/ with --data."
        )
    return folder


def _print_extractor_scores(adapter: Path, scored: dict[str, list["Example"]], settings: "Settings") -> None:
    from eci_assets.claims.evaluate import score_extractor
    from eci_assets.claims.extractor import Extractor

    extractor = Extractor.load(adapter, settings.hardware)
    for name, examples in scored.items():
        print(f"{name}: {len(examples)} sentences", flush=True)
        scores = score_extractor(examples, extractor.read([example.text for example in examples]), settings.claims)
        _print_columns((f"  {s.measure}", f"{s.value:.3f}", f"({s.low:.3f} to {s.high:.3f})") for s in scores)


def _print_classifier_scores(rows: Sequence["Row"]) -> None:
    from eci_assets.claims.classifiers.systems import MEASURES

    def cell(row: "Row", measure: str) -> str:
        published = row[f"published_{measure}"]
        return f"{row[measure]:.3f}" + ("" if published is None else f" ({published:.3f})")

    print("On the 2022 dev set. In brackets, the published figure on the unreleased test set.")
    body = [[r["system"], *(cell(r, m) for m in MEASURES), f"{r['f1_low']:.3f} to {r['f1_high']:.3f}"] for r in rows]
    _print_columns([["system", *MEASURES, "f1, 95% interval"], *body])
    for row in rows:
        if row["control"]:
            low, high = row["f1_gain_low"], row["f1_gain_high"]
            finding = "helps" if low > 0 else "hurts" if high < 0 else "no clear effect"
            gain = f"F1 {row['f1_gain']:+.3f} ({low:+.3f} to {high:+.3f})"
            print(f"{row['system']} against {row['control']}: {gain}, {finding}")


def _print_columns(rows: Iterable[Sequence[str]]) -> None:
    columns = [[cell.ljust(max(map(len, column))) for cell in column] for column in zip(*rows, strict=True)]
    for row in zip(*columns, strict=True):
        print("  ".join(row).rstrip())
