"""Groups texts of like length, so that little work is spent on padding."""

from collections.abc import Sequence


def length_batches(lengths: Sequence[int], batch_tokens: int, step: int | None = None) -> list[list[int]]:
    """Positions grouped into batches of at most `batch_tokens` padded tokens, or of one longer text.

    With `step`, a batch holds only lengths that round up to the same multiple of it. A text's padding,
    and so its rounding errors, then do not depend on its neighbours.
    """
    padded = [round_up(length, step or 1) for length in lengths]
    batches: list[list[int]] = []
    for position in sorted(range(len(lengths)), key=padded.__getitem__):
        last = batches[-1] if batches else []
        fits = last and (len(last) + 1) * padded[position] <= batch_tokens
        if fits and (step is None or padded[last[0]] == padded[position]):
            last.append(position)
        else:
            batches.append([position])
    return batches


def round_up(length: int, step: int) -> int:
    return -(-length // step) * step
