BEGIN TRANSACTION;
CREATE TABLE contents (number INTEGER PRIMARY KEY, pages TEXT, found TEXT, proposals TEXT);
INSERT INTO "contents" VALUES(1,'[{"text": "زوڭتاي كەلدى. مەمەت كەتتى. ياسىن كەلدى. تۆمۈر ئىشىك. ئامىنە.", "group": "", "entities": [], "meta": {}, "line": null, "page": null}]','[[[], [[14, 19, "PERSON", "a known name", ""], [27, 32, "PERSON", "a known name", ""], [53, 59, "PERSON", "a known name", ""], [40, 45, "?", "both a name and a word", ""]], []]]','[[[14, 19, "PERSON", "a known name", "PERSON مەمەت"], [27, 32, "PERSON", "a known name", "PERSON ياسىن"], [40, 45, "?", "both a name and a word", ""], [53, 59, "PERSON", "a known name", "PERSON ئامىنى"]]]');
INSERT INTO "contents" VALUES(2,'[{"text": "پۇلنى زوڭتاينىڭ ئۆيىدە مەمەتكە بەردى. قىزىل زاۋۇت 13900001234", "group": "", "entities": [], "meta": {}, "line": null, "page": null}]','[[[[50, 61, "PHONE", "has this form", "PHONE 13900001234"]], [[23, 30, "PERSON", "a known name", ""], [38, 49, "HIDDEN", "in the list to hide", ""]], []]]','[[[23, 28, "PERSON", "a known name", "PERSON مەمەت"], [38, 49, "HIDDEN", "in the list to hide", "HIDDEN قىزىل زاۋۇت"], [50, 61, "PHONE", "has this form", "PHONE 13900001234"]]]');
CREATE TABLE decisions (id INTEGER PRIMARY KEY AUTOINCREMENT, decision TEXT NOT NULL);
INSERT INTO "decisions" VALUES(1,'{"action":"hide","number":1,"anchors":[{"page":0,"start":0,"quote":"زوڭتاي","before":"","after":" كەلدى. مەمەت كەتتى. ياس"}],"phrases":["زوڭتاي"],"label":"PERSON","subjects":[],"value":true}');
INSERT INTO "decisions" VALUES(2,'{"action":"keep","number":1,"anchors":[{"page":0,"start":27,"quote":"ياسىن","before":"تاي كەلدى. مەمەت كەتتى. ","after":" كەلدى. تۆمۈر ئىشىك. ئام"}],"phrases":[],"label":"","subjects":[],"value":true}');
INSERT INTO "decisions" VALUES(3,'{"action":"dismiss","number":1,"anchors":[{"page":0,"start":40,"quote":"تۆمۈر","before":"مەت كەتتى. ياسىن كەلدى. ","after":" ئىشىك. ئامىنە."}],"phrases":[],"label":"","subjects":[],"value":true}');
INSERT INTO "decisions" VALUES(4,'{"action":"join","number":1,"anchors":[],"phrases":[],"label":"","subjects":["PERSON ئامىنى","PERSON مەمەت"],"value":true}');
INSERT INTO "decisions" VALUES(5,'{"action":"part","number":2,"anchors":[{"page":0,"start":23,"quote":"مەمەت","before":"پۇلنى زوڭتاينىڭ ئۆيىدە ","after":"كە بەردى. قىزىل زاۋۇت 13"}],"phrases":[],"label":"PERSON","subjects":[],"value":true}');
INSERT INTO "decisions" VALUES(6,'{"action":"read","number":2,"anchors":[],"phrases":[],"label":"","subjects":[],"value":false}');
CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL UNIQUE,         -- the original's absolute path
    digest TEXT NOT NULL DEFAULT '',     -- of the original; empty until it has been read
    original TEXT NOT NULL DEFAULT '',   -- the name of its copy, if the output is written from one
    output TEXT NOT NULL DEFAULT '',     -- the output's path in the shared folder
    case_name TEXT,                      -- documents with the same one share names and placeholders
    proposed_by TEXT NOT NULL DEFAULT '',-- a hash of the models and lists that its findings come from
    linked INTEGER NOT NULL DEFAULT 0,   -- whether its proposals have taken in its findings and its case's
    hidden INTEGER NOT NULL DEFAULT 0,
    doubts INTEGER NOT NULL DEFAULT 0,
    read INTEGER NOT NULL DEFAULT 0,
    state TEXT NOT NULL DEFAULT '',      -- a hash of all that the output depends on
    published TEXT NOT NULL DEFAULT '',  -- the state that the output was written in
    file_digest TEXT NOT NULL DEFAULT '',-- of the output as it was written
    problem TEXT NOT NULL DEFAULT ''
);
INSERT INTO "documents" VALUES(1,'/cases/case/a.txt','80ceffdd583b6abd575a37489ba8448ab3ca48437fad8d3ac23cf6fa674a5df2','','redacted/0001.txt','/cases/case','65edb88a0886f51e1e071e226a6615b851d92d085c4fb3f2e02966c79376a641',1,3,0,0,'4075d28c493eaf24c65ef5121020142df940a9e6ee14597a5a75d36102e2e11b','4075d28c493eaf24c65ef5121020142df940a9e6ee14597a5a75d36102e2e11b','5621b2695abf39e9ff53452b52edb4a986c23ecce0cca8335f38adb17a293e10','');
INSERT INTO "documents" VALUES(2,'/cases/case/b.txt','650ecd1e819c99f5839bacd2efaa6c2453523f6e6ef18a251b4aaec1807eb684','','redacted/0002.txt','/cases/case','65edb88a0886f51e1e071e226a6615b851d92d085c4fb3f2e02966c79376a641',1,4,0,1,'9308164aeb695b251887b53c7e73f37c4141aae02dfacc0af58b0b659d0a2778','9308164aeb695b251887b53c7e73f37c4141aae02dfacc0af58b0b659d0a2778','a13c1be458c2f51a0e1b312b09e034569885973af380cecb91cfab83b8f1a282','');
CREATE TABLE placeholders (
    scope TEXT, identity TEXT, placeholder TEXT NOT NULL, PRIMARY KEY (scope, identity)
);
INSERT INTO "placeholders" VALUES('case /cases/case','PERSON مەمەت','[PERSON-1]');
INSERT INTO "placeholders" VALUES('case /cases/case','PERSON ياسىن','[PERSON-2]');
INSERT INTO "placeholders" VALUES('case /cases/case','PERSON ئامىنى','[PERSON-3]');
INSERT INTO "placeholders" VALUES('case /cases/case','HIDDEN قىزىل زاۋۇت','[HIDDEN-1]');
INSERT INTO "placeholders" VALUES('case /cases/case','PHONE 13900001234','[PHONE-1]');
INSERT INTO "placeholders" VALUES('case /cases/case','PERSON زوڭتاي','[PERSON-4]');
INSERT INTO "placeholders" VALUES('case /cases/case','PERSON#5','[PERSON-5]');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('language','{"code": "ug", "version": 1, "base": "", "name": "", "scripts": [], "ocr": {}, "rules": {"replace": {}, "replace_final": {}, "variants": {}}}');
INSERT INTO "settings" VALUES('hide','["\u0642\u0649\u0632\u0649\u0644 \u0632\u0627\u06cb\u06c7\u062a\tNAME"]');
INSERT INTO "settings" VALUES('case','true');
CREATE TABLE stems (number INTEGER PRIMARY KEY, stems TEXT NOT NULL);
INSERT INTO "stems" VALUES(1,' . ئامىنى ئىشىك تۆمۈر زوڭتاي كەتتى كەلدى مەمەت ياسىن ');
INSERT INTO "stems" VALUES(2,' . 13900001234 ئۆيى ئۆيىدى بەردى زاۋۇت زوڭتاي زوڭتاينىڭ قىزىل مەمەت پۇل پۇلنى ');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('documents',2);
INSERT INTO "sqlite_sequence" VALUES('decisions',6);
COMMIT;
PRAGMA user_version = 1;
