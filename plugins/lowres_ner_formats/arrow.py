"""Parquet files, and the Arrow files of a folder that `datasets` saved. pyarrow reads both."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from lowres_ner.errors import needs_extra
from lowres_ner.plugin import Finding, Format, InputFile, Match
from lowres_ner.text import Document
from lowres_ner_formats.binary import Unpacked, damaged
from lowres_ner_formats.rows import from_object, read_rows

_BATCH_ROWS = 1024
# What a value costs in memory, at the least, however well it was packed.
_VALUE_BYTES = 8
_ZSTD, _LZ4 = b"\x28\xb5\x2f\xfd", b"\x04\x22\x4d\x18"


def _features(schema: Any) -> object:
    """The description of the columns that `datasets` stores with them, which has the names of the labels."""
    with suppress(KeyError, TypeError, ValueError, RecursionError):
        return json.loads(schema.metadata[b"huggingface"])["info"]["features"]
    return None


def _unpacked_bytes(array: Any) -> int:
    """An array's size once each value that it repeats is spelt out."""
    import pyarrow as pa
    import pyarrow.compute as pc

    size = _VALUE_BYTES * len(array)
    if isinstance(array, pa.DictionaryArray):
        if array.type.value_type not in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary()):
            return size + _unpacked_bytes(array.dictionary) * len(array)
        return size + int(pc.sum(pc.binary_length(array.dictionary).take(array.indices), min_count=0).as_py())
    if isinstance(array, pa.StructArray):
        return size + sum(map(_unpacked_bytes, array.flatten()))
    if isinstance(array, pa.MapArray):
        return size + _unpacked_bytes(array.values)
    return size + (_unpacked_bytes(array.flatten()) if hasattr(array, "flatten") else int(array.nbytes))


def _rows(file: InputFile, kind: str, batches: Iterable[Any]) -> Iterator[object]:
    unpacked = Unpacked(file)
    with damaged(file, kind):
        for batch in batches:
            batch.validate(full=True)
            unpacked.add(batch.num_rows * _VALUE_BYTES + sum(map(_unpacked_bytes, batch.columns)))
            for start in range(0, batch.num_rows, _BATCH_ROWS):
                yield from batch.slice(start, _BATCH_ROWS).to_pylist()


def _read_parquet(file: InputFile) -> Iterator[Document]:
    with needs_extra("parquet"):
        from pyarrow.parquet import ParquetFile, read_metadata
    with file.open() as stream:
        with damaged(file, "Parquet"):
            metadata = read_metadata(stream)
            groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
            Unpacked(file).add(sum(group.total_byte_size for group in groups))
            # pyarrow aborts the process when asked about a damaged column. A scan raises an error for it instead.
            ParquetFile(stream, metadata=metadata).scan_contents()
            chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
            Unpacked(file).add(sum(max(c.total_uncompressed_size, _VALUE_BYTES * c.num_values) for c in chunks))
            # Strings stay in their dictionaries until it is known how large they would become.
            strings = {chunk.path_in_schema for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"}
            parquet = ParquetFile(stream, metadata=metadata, read_dictionary=sorted(strings), pre_buffer=False)
            features = _features(parquet.schema_arrow)
        batches = (b for n in range(len(groups)) for b in parquet.iter_batches(_BATCH_ROWS, [n], use_threads=False))
        yield from read_rows(file, _rows(file, "Parquet", batches), features)


def _refuse_compressed(stream: IO[bytes]) -> None:
    """`datasets` compresses no Arrow file, and the size of a compressed one is known only once it is in memory."""
    from pyarrow import ipc

    for message in ipc.MessageReader.open_stream(stream):
        if message.body is not None and message.body[8:12].to_pybytes() in (_ZSTD, _LZ4):
            raise ValueError("it is compressed, which only Parquet may be")
    stream.seek(0)


def _read_arrow(file: InputFile) -> Iterator[Document]:
    with needs_extra("parquet"):
        from pyarrow import ipc
    with file.open() as stream:
        with damaged(file, "Arrow"):
            _refuse_compressed(stream)
            batches = ipc.open_stream(stream)
        yield from read_rows(file, _rows(file, "Arrow", batches), _features(batches.schema))


def _match_parquet(file: InputFile) -> Match:
    # The mark alone could start a text. The thrift field that follows it could not.
    return Match.EXACT if file.suffix == ".parquet" or file.signature.startswith(b"PAR1\x15") else Match.NO


def _match_arrow(file: InputFile) -> Match:
    return Match.EXACT if file.suffix == ".arrow" or file.signature.startswith(b"\xff\xff\xff\xff") else Match.NO


def _shards(folder: Path, report: Callable[[Finding], None]) -> list[Path]:
    """The files of a saved data set, or of each of its splits. Those named cache-*.arrow are not its rows."""
    splits = sorted(folder.iterdir()) if (folder / "dataset_dict.json").is_file() else [folder]
    saved = [split for split in splits if (split / "state.json").is_file()]
    return [path for split in saved for path in sorted(split.glob("*.arrow")) if not path.name.startswith("cache-")]


FORMATS = [
    Format(
        "parquet",
        "Parquet, as on the Hugging Face Hub",
        match=_match_parquet,
        read=_read_parquet,
        binary=True,
        options=("token", "tag"),
    ),
    Format(
        "datasets",
        "A folder that `datasets` saved",
        match=_match_arrow,
        read=_read_arrow,
        binary=True,
        options=("token", "tag"),
        in_folder=_shards,
        from_object=from_object,
    ),
]
