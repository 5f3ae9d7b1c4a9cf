"""Moving finished files into a folder that cannot be replaced as a whole.

One rename commits them all. From then on readers refuse the folder until every file is in its place, and after a
kill the next writer moves the rest.
"""

from contextlib import suppress
from pathlib import Path

from lowres_ner.errors import DataError
from lowres_ner.files.paths import PARTIAL, discard, move
from lowres_ner.files.receipts import RECEIPT, Receipt, file_names

NEW_FILES, _COMMITTED = f"{PARTIAL}files", f"{PARTIAL}committed"


def is_half_written(folder: Path) -> bool:
    return (folder / _COMMITTED / RECEIPT).is_file()


def refuse_half_written(folder: Path) -> None:
    """Stop if a command is moving its files into this folder, or was killed while it did."""
    if is_half_written(folder):
        raise DataError("the command that writes this folder has not finished. Wait for it, or repeat it.", folder)


def merge(scratch: Path, folder: Path) -> None:
    """Move the files of `scratch`, which has the new receipt, into `folder`."""
    try:
        move(scratch, folder / _COMMITTED)
        finish_merge(folder)
    except KeyboardInterrupt:
        finish_merge(folder)
        raise


def finish_merge(folder: Path) -> bool:
    """Complete a merge, and say whether there was one. It is safe to repeat after a kill at any point."""
    committed = folder / _COMMITTED
    if unfinished := is_half_written(folder):
        old, new, waiting = Receipt.read(folder), Receipt.read(committed), set(file_names(committed))
        # Old files go first, so that no other program finds them mixed with new ones.
        for name in list(file_names(folder)):
            if name in old.files and (name in waiting or name not in new.files) and old.vouches_for(folder, name):
                (folder / name).unlink()
                with suppress(OSError):
                    for parent in Path(name).parents[:-1]:
                        (folder / parent).rmdir()
        for name in sorted(waiting):
            if not (folder / name).exists() or old.vouches_for(folder, name):
                (folder / name).parent.mkdir(0o700 if new.private else 0o777, parents=True, exist_ok=True)
                move(committed / name, folder / name)
        move(committed / RECEIPT, folder / RECEIPT)
    if committed.exists():
        discard(committed)
    return unfinished
