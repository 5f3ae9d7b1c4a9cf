"""Auditing the records that were brought into a project, so that the doubtful ones are shown first."""

import json
import math

from lowres_ner.labelling import auditing
from lowres_ner.labelling.project.database import Database
from lowres_ner.tagging.tagger import Tagger

DOUBTFUL_SHARE, MOST_DOUBTFUL = 0.1, 100


def find_doubtful(database: Database, given: Tagger | None) -> None:
    """Test records are not audited: mending only the labels that a model disputes would flatter its score."""
    if not database.setting("audit_due"):
        return
    sentences = list(database.all_sentences("state = 'labelled' AND part != 'test'"))
    records, found = [own.record for own in sentences], []
    types = {span.label for record in records for span in record.entities}
    judge = given if given and types <= set(given.schema.labels) else None
    if judge and types:
        found += auditing.model_disagreements(records, judge)
    if types and len(records) >= auditing.FOLDS and (not judge or auditing.was_trained_on(judge, records)):
        found += auditing.cross_validated_disagreements(records, database.language, database.script, database.schema)
    notes = [(sentences[number], note) for number, note in auditing.worst_first(records, found).items()]
    limit = min(MOST_DOUBTFUL, math.ceil(DOUBTFUL_SHARE * len(records)))
    unchecked = [(own.number, json.dumps(note)) for own, note in notes if own.revision == 0]
    with database.transaction():
        # Those that came with an audit's notes stay first.
        last, waiting = database.run("SELECT coalesce(max(rank), 0), count(*) FROM revisits WHERE rank > 0")[0]
        rows = [(rank, note, number) for rank, (number, note) in enumerate(unchecked, last + 1)]
        insert = "INSERT OR IGNORE INTO revisits SELECT number, ?, ? FROM sentences WHERE number = ? AND revision = 0"
        database.run_many(insert, rows[: max(0, limit - waiting)])
        database.set("audit_due", False)
