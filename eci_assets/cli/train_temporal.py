"""`eci train temporal`: the temporal predictor of ROCK and COLA."""

from argparse import Namespace, _SubParsersAction
from pathlib import Path

from eci_assets.cli import options
from eci_assets.errors import EciError


def add_parser(subcommands: _SubParsersAction) -> None:
    parser = subcommands.add_parser("temporal", help="train the temporal predictor of the rock and cola baselines")
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="narratives that are told in order")
    parser.add_argument(
        "--leave-out", type=Path, metavar="STORIES", help="stories to be scored, whose near copies are not trained on"
    )
    parser.add_argument(
        "--documents", type=int, default=5000, metavar="N", help="use the first N, three pairs each (default: 5000)"
    )
    parser.add_argument(
        "--backbone", default="sentence-transformers/all-MiniLM-L6-v2", metavar="MODEL", help="a BERT-like encoder"
    )
    parser.add_argument("--layers", type=int, default=4, metavar="N", help="keep its lowest N layers (default: 4)")
    parser.add_argument("--out", type=Path, metavar="FILE", help="default: models/temporal.safetensors in the lake")
    options.add_models(parser)
    parser.set_defaults(handler=train)


def train(args: Namespace) -> int:
    from eci_assets.baselines.temporal.train import FEWEST_DOCUMENTS, train_predictor, training_documents
    from eci_assets.readers.corpus import read_corpus
    from eci_assets.readers.stories import read_stories

    if args.documents < FEWEST_DOCUMENTS or args.layers < 1:
        raise EciError(f"--documents must be at least {FEWEST_DOCUMENTS}, and --layers at least 1.")
    settings = options.settings_from(args)
    out = (args.out or settings.lake / "models" / "temporal.safetensors").absolute()
    out.parent.mkdir(parents=True, exist_ok=True)
    left_out = [story.text for story in read_stories(args.leave_out).stories] if args.leave_out else []
    corpus = read_corpus(args.corpus, text_column=settings.input.corpus_text_column)
    recipe = train_predictor(
        training_documents(corpus, left_out, args.documents), args.backbone, args.layers, settings.hardware, out
    )
    print(
        f"Trained on {recipe['pairs']:,} pairs. On {recipe['held_out_pairs']:,} held-out pairs, accuracy is "
        f"{recipe['accuracy']:.3f} (chance .333), and {recipe['order_accuracy']:.3f} on order alone (chance .5).\n"
        f"To use it, set baselines.temporal_predictor to {out}"
    )
    return 0
