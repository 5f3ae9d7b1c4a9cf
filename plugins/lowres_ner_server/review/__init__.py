"""The page on which a person corrects a redaction."""

import lowres_ner
from lowres_ner.files import StrPath
from lowres_ner_server.review.publisher import Publisher
from lowres_ner_server.review.routes import review_app
from lowres_ner_server.web import open_private

__all__ = ["Publisher", "review_app", "serve_review"]


def serve_review(folder: StrPath, port: int = 0, browser: bool = True) -> None:
    """Serve the review page until interrupted, and then write the files that are still out of date.

    Args:
        folder: The --out of `redact`.
        port, browser: As for `open_private`.
    """
    with lowres_ner.Review(folder) as review, Publisher(review) as publisher:
        open_private(review_app(review, publisher), port, browser)
