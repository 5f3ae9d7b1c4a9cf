-- A labelling project of format 1, which every later release must open.
PRAGMA application_id = 1280207984;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE answers (
    number INTEGER PRIMARY KEY,
    sentence INTEGER NOT NULL,
    kind TEXT NOT NULL,                  -- imported, accepted or skipped
    spans TEXT NOT NULL,                 -- JSON: [start, end, type] for each, in code points
    types TEXT NOT NULL,                 -- JSON: the types that there were to choose from
    undone INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "answers" VALUES(1,1,'imported','[[4, 9, "PER"]]','["PER"]',0);
INSERT INTO "answers" VALUES(2,2,'accepted','[[0, 5, "PER"], [14, 20, "LOC"]]','["PER", "LOC"]',0);
INSERT INTO "answers" VALUES(3,3,'accepted','[[13, 19, "DAY"]]','["PER", "LOC", "DAY"]',0);
INSERT INTO "answers" VALUES(4,4,'skipped','[]','["PER", "LOC", "DAY"]',0);
INSERT INTO "answers" VALUES(5,5,'accepted','[[0, 5, "PER"]]','["PER", "LOC", "DAY"]',1);
CREATE TABLE covered (key TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "covered" VALUES('442382eedb4e016098cc159c');
INSERT INTO "covered" VALUES('89b928a5912b5ce89da38b8d');
CREATE TABLE files (digest TEXT PRIMARY KEY);
CREATE TABLE revisits (sentence INTEGER PRIMARY KEY, rank INTEGER NOT NULL, note TEXT NOT NULL);
INSERT INTO "revisits" VALUES(5,-1,'null');
CREATE TABLE rounds (labels INTEGER PRIMARY KEY, learner TEXT NOT NULL, predictions TEXT NOT NULL);
INSERT INTO "rounds" VALUES(2,'CRF','{"1": []}');
CREATE TABLE sentences (
    number INTEGER PRIMARY KEY,
    key TEXT UNIQUE,                     -- a hash that duplicates share; NULL if it is kept only as context
    document TEXT NOT NULL,              -- the source document
    part TEXT NOT NULL,                  -- train, valid or test
    draw INTEGER NOT NULL,               -- its place in the random order
    state TEXT NOT NULL,                 -- open, labelled, skipped or context
    imported INTEGER NOT NULL DEFAULT 0, -- whether it came with labels
    revision INTEGER NOT NULL DEFAULT 0, -- rises with each answer and each undo
    answer INTEGER,                      -- the answer that holds its labels
    text TEXT NOT NULL,
    details TEXT NOT NULL                -- JSON: id, meta, source and tokens
);
INSERT INTO "sentences" VALUES(1,'70171fbdf92c5899bf28e910','text 0c81ea592b5c','test',156312170230446,'labelled',1,0,1,'Ask Wujax. He knows.','{}');
INSERT INTO "sentences" VALUES(2,'8a6b9c89ed806fd9dd07fd66','letter','train',129860537316870,'labelled',0,1,2,'Zuvqa went to Altona.','{"id": "letter.1"}');
INSERT INTO "sentences" VALUES(3,'5f098d6f162050f59e65e766','letter','train',193664800541400,'labelled',0,1,3,'It rained on Monday.','{"id": "letter.2"}');
INSERT INTO "sentences" VALUES(4,'f082b30e0bdfc1db245eec00','letter','train',271298911341483,'skipped',0,1,NULL,'Nobody knows why.','{"id": "letter.3"}');
INSERT INTO "sentences" VALUES(5,'8cad34e5d718e3d4ca965736','letter','train',249194171073775,'open',0,2,NULL,'Vexqo left.','{"id": "letter.4"}');
INSERT INTO "sentences" VALUES(6,NULL,'letter','',243927366461433,'context',0,0,NULL,'He knows.','{"id": "letter.5"}');
INSERT INTO "sentences" VALUES(7,'b6786ae05cf283d9f723b89e','letter','train',211522689812650,'open',0,0,NULL,'The road is long.','{"id": "letter.6"}');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('language','{"code": "en", "version": 2, "base": "und", "name": "English", "scripts": ["Latn"], "ocr": {"Latn": "eng"}, "rules": {"replace": {}, "replace_final": {}, "variants": {}}}');
INSERT INTO "settings" VALUES('script','"Latn"');
INSERT INTO "settings" VALUES('sentences','6');
INSERT INTO "settings" VALUES('types','[{"name": "PER", "title": "", "description": "", "colour": "", "person": true, "place": false, "private": null}, {"name": "LOC", "title": "", "description": "", "colour": "", "person": false, "place": true, "private": null}, {"name": "DAY", "title": "", "description": "", "colour": "", "person": false, "place": false, "private": null}]');
INSERT INTO "settings" VALUES('changes','5');
INSERT INTO "settings" VALUES('audit_due','false');
INSERT INTO "settings" VALUES('learner','{"state": "ready", "pre_labels": "own", "name": "CRF", "note": "", "labels": 2}');
INSERT INTO "settings" VALUES('curve','{"points": [{"labels": 2, "f1": 0.0, "interval": [0.0, 0.0], "sentences": 1}], "given": null, "reliable": false, "verdict": "unknown"}');
CREATE TABLE suggestions (rank INTEGER PRIMARY KEY, sentence INTEGER NOT NULL UNIQUE, spans TEXT NOT NULL);
INSERT INTO "suggestions" VALUES(0,7,'[]');
INSERT INTO "suggestions" VALUES(1,5,'[]');
CREATE INDEX by_state ON sentences (state, part, draw, imported);
CREATE INDEX by_document ON sentences (document, part);
CREATE INDEX by_sentence ON answers (sentence);
CREATE INDEX undoable ON answers (number) WHERE kind != 'imported' AND NOT undone;
COMMIT;
