"""The files of a fine-tuned encoder that can be read without torch."""

from pathlib import Path

from tokenizers import Tokenizer

from lowres_ner.encoding.pieces import PieceEncoder
from lowres_ner.encoding.windows import Windower
from lowres_ner.errors import DataError
from lowres_ner.files import read_json

ONNX_FILE = "model.onnx"
WEIGHTS_FILE = "model.safetensors"
USED_PIECES_FILE = "used_pieces.json"


def load_windower(folder: Path) -> Windower:
    match read_json(folder / "config.json"):
        case {"lowres_ner": {"unknown_id": int(unknown), "window": int(window)}}:
            pass
        case _:
            raise DataError('this lacks its "lowres_ner" settings. Restore it from a copy.', folder / "config.json")
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # tokenizers raises nothing narrower.
        raise DataError(f"this is damaged ({error}). Restore it from a copy.", folder / "tokenizer.json") from error
    return Windower(PieceEncoder(tokenizer, unknown), window)
