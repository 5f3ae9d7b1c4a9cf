"""Writing what the user named with --out: guarded, locked, and whole or not at all."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lowres_ner.errors import UsageError
from lowres_ner.files.digests import digest_files
from lowres_ner.files.guard import MANIFEST, already_exists, existing_paths, lies_in, refuse_loss, refuse_overlap
from lowres_ner.files.locks import locked, writing
from lowres_ner.files.merging import NEW_FILES, finish_merge, is_half_written, merge
from lowres_ner.files.paths import StrPath, is_stream, move, real_path, scratch_path, set_mode
from lowres_ner.files.receipts import RECEIPT, Receipt, file_names, foreign_files
from lowres_ner.files.staging import restore, scratch_folder, staged_file, swap


def check_file(
    out: StrPath, inputs: Iterable[object] = (), models: Iterable[object] = (), *, force: bool = False
) -> None:
    """Refuse now what `output_file` would refuse, before slow work begins."""
    if is_stream(path := Path(out)):
        return
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Give --out the name of a file.")
    refuse_overlap(path, inputs, models)
    if path.exists() and not force:
        raise already_exists(path)


@contextmanager
def output_file(
    out: StrPath,
    inputs: Iterable[object] = (),
    models: Iterable[object] = (),
    *,
    force: bool = False,
    private: bool = False,
) -> Iterator[Path]:
    """Yield an empty scratch file, which becomes `out` if the block ends well and has not deleted it.

    Args:
        out: The file. A link is followed, an older file's permissions are kept, and a pipe is written directly.
        inputs: The files and folders that the command reads. Whatever is not an existing path is ignored.
        models: The model folders that it reads.
        force: Replace an existing file, unless it is an input.
        private: Only the owner may read the result.
    """
    path, read, loaded = Path(out), existing_paths(inputs), existing_paths(models)
    check_file(path, read, loaded, force=force)
    if is_stream(path):
        with writing(path):
            yield path
        return
    target = real_path(path)
    with locked(path), staged_file(path, private) as scratch:
        check_file(path, force=force)
        yield scratch
        check_file(path, force=force)  # Another program may have made it in the meantime.
        if scratch.exists() and any(folder.is_dir() and lies_in(target, folder) for folder in read):
            receipt = Receipt.read(target.parent)
            receipt.single_files[target.name] = digest_files([scratch])
            receipt.save(target.parent)


def check_folder(
    out: StrPath,
    inputs: Iterable[object] = (),
    models: Iterable[object] = (),
    *,
    force: bool = False,
    beside: bool = False,
    add: bool = False,
) -> None:
    """Refuse now what `output_folder` would refuse, as far as that is known before its files are."""
    path, read = Path(out), existing_paths(inputs)
    if path.exists() and not path.is_dir():
        raise UsageError(f"{path} is a file. Give --out the name of a folder.")
    earlier = [name for name in Receipt.read(path).files if (path / name).exists()]
    if beside:  # The folder may hold an input, as long as that is not about to be replaced.
        replaced = {real_path(path / name) for name in earlier}
        read = [named for named in read if named.is_dir() or real_path(named) in replaced]
    refuse_overlap(path, read, [*models, path] if beside and (path / MANIFEST).is_file() else models)
    if add or is_half_written(path):
        return
    refuse_loss(path, foreign_files(path, earlier if beside else None))
    if earlier and not force:
        raise already_exists(path)


@contextmanager
def output_folder(
    out: StrPath,
    inputs: Iterable[object] = (),
    models: Iterable[object] = (),
    *,
    force: bool = False,
    private: bool = False,
    beside: bool = False,
    add: bool = False,
    recognise: Callable[[Path], Iterable[str]] | None = None,
) -> Iterator[Path]:
    """Yield an empty scratch folder, whose files become those of `out` if the block ends well and has not deleted it.

    No file is ever replaced or deleted that the product did not write, or that has changed since.

    Args:
        out: The folder. It may exist, and may be a link, a mount point or the current folder.
        inputs: The files and folders that the command reads. Whatever is not an existing path is ignored.
        models: The model folders that it reads.
        force: Replace an earlier output.
        private: Only the owner may read the result, and it is never read as an input.
        beside: The folder may hold other files, which stay.
        add: All that the folder holds stays, but for earlier outputs with the name of a new one.
        recognise: Names the files of an earlier output that are unchanged, in a folder that has no receipt.
    """
    path, read, loaded = Path(out), existing_paths(inputs), existing_paths(models)
    target = real_path(path)
    refuse_overlap(path, models=loaded)  # Not even a lock is put inside a model.
    with locked(path), writing(path):
        restore(target)
        force = finish_merge(target) or force
        if recognise and target.is_dir() and not (target / RECEIPT).exists() and (own := list(recognise(target))):
            if not force:
                raise already_exists(path)
            Receipt(files={name: digest_files([target / name]) for name in own}).save(target)
        check_folder(path, read, loaded, force=force, beside=beside, add=add)
        with scratch_folder(target / NEW_FILES if target.is_dir() else scratch_path(target)) as holder:
            (scratch := holder / "new").mkdir()
            yield scratch
            if scratch.exists():
                check_folder(path, force=force, beside=beside, add=add)
                _publish(scratch, path, private, add, force)


def _publish(scratch: Path, out: Path, private: bool, add: bool, force: bool) -> None:
    target = real_path(out)
    new = {name: digest_files([scratch / name]) for name in file_names(scratch)}

    def is_same(name: str) -> bool:
        return name in new and (target / name).is_file() and digest_files([target / name]) == new[name]

    refuse_loss(out, [name for name in foreign_files(target, new) if not (force and is_same(name))])
    receipt, present = Receipt.read(target), set(file_names(target))
    kept = {name: known for name, known in receipt.files.items() if add and name in present}
    others = present - receipt.files.keys()
    receipt.whole = not others or (add and receipt.whole)
    receipt.files, receipt.private = kept | new, private
    receipt.save(scratch)
    for path in (scratch, *scratch.rglob("*")):
        if private:
            set_mode(path, 0o700 if path.is_dir() else 0o600)
        elif path.is_file() and (old := target / path.relative_to(scratch)).is_file():
            set_mode(path, old.stat().st_mode)
    if not target.is_dir():
        move(scratch, target)
    elif kept or others or not _swapped(scratch, target):
        merge(scratch, target)
    if private:
        set_mode(target, 0o700)


def _swapped(scratch: Path, target: Path) -> bool:
    """Replace the folder as a whole. That fails for a mount point, and would strand a shell that is in it."""
    if lies_in(Path.cwd(), target):
        return False
    with suppress(OSError), scratch_folder(scratch_path(target)) as holder:
        move(scratch, new := holder / scratch.name)
        try:
            swap(new, target)
        except OSError:
            move(new, scratch)
    return not scratch.exists()
