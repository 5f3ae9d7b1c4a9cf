"""Sentence patterns. `{NS:loc}` is a place in the locative case; a lower-case slot is no entity.

A report is an opening, a theft and sometimes a sequel. Of every five patterns in a list, the fourth
belongs to the validation split and the fifth to the test split.
"""

OPENINGS = (
    "{NT}، {accused} {NHCS} {NS:dat} كېلىپ،",
    "{NT} {accused} {NHCS} {NS:loc}",
    "{accused} {NHCS} {NT} {NS:dat} بېرىپ،",
    "{NT}، {accused} {NHCS} {NS:abl} ئۆتۈپ كېتىۋېتىپ،",
    "ئېنىقلىنىشىچە، {NT} {NHCS} {NS:dat} يوشۇرۇن كىرىپ،",
    "تەكشۈرۈپ ئېنىقلىنىشىچە، {accused} {NHCS} {NT} {NS:loc}",
    "{NT}، {accused} {NHCS} بىلەن {NHCS} ئالدىن كېلىشىپ، {NS:dat} بېرىپ،",
    "{NT} {NHCS} {NATS:acc} ئېلىپ، {NS:dat} كېلىپ،",
    "{NO:gen} ئەيىبلىشىچە، {NT} {accused} {NHCS} {NS:loc} ساقلاپ تۇرۇپ،",
    "{accused} {NHCS} پۇلغا قىسىلىپ، {NT} {NS:dat} پىيادە كېلىپ،",
    "{NT}، {NS:loc} ئايلىنىپ يۈرگەن {accused} {NHCS}",
    "{NT}، {accused} {NHCS} دوستى {NHCS:acc} باشلاپ {NS:dat} كىرىپ،",
    "{number}. {NT}، {accused} {NHCS} يەنە {NS:dat} بېرىپ،",
    "{NS:loc} ئىشلەيدىغان {accused} {NHCS} {NT}",
    "{NT}، {accused} {NHCS} ھاراق ئىچكەندىن كېيىن {NS:dat} قايتىپ كېلىپ،",
    "سوتتا ئېنىقلاندىكى، {NT} {accused} {NHCS} {NS:gen} ئالدىدا",
    "{NO} مۇنداق دەپ ئەيىبلىدى: {NT}، {accused} {NHCS} {NS:loc}",
)
THEFTS = (
    "{victim} {NHVI:gen} {NASI:acc} ئوغرىلاپ كەتكەن.",
    "{NATS} بىلەن ئىشىكنى ئېچىپ، {victim} {NHVI:gen} {NCSM:acc} ئوغرىلىغان.",
    "{victim} {NHVI} دىققەت قىلمىغان پەيتتە، {NASI:acc} (قىممىتى {NCGV}) ئېلىپ قاچقان.",
    "{NHVI} ئۈستەلدە قالدۇرغان {NASI:acc} ۋە {NCSM:acc} يانچۇقىغا سېلىۋالغان.",
    "قۇلۇپنى {NATS} بىلەن بۇزۇپ، {victim} {NHVI:dat} تەۋە {NASI:acc} ئېلىپ چىقىپ كەتكەن.",
    "ئادەم يوق پۇرسەتتىن پايدىلىنىپ، {NASI} بىلەن {NASI:acc} ئوغرىلىغان.",
    "{victim} {NHVI:gen} سومكىسىدىكى {NCSM:acc} ئوغرىلاپ، نەق مەيداندىن قاچقان.",
    "{NATS:acc} ئىشلىتىپ، {victim} {NHVI} قويۇپ قويغان {NASI:acc} ئوغرىلىغان.",
    "{victim} {NHVI:acc} گەپكە سېلىپ تۇرۇپ، ئۇنىڭ {NASI:acc} يوشۇرۇۋالغان.",
    "دېرىزىدىن چۈشۈپ، {NHVI:gen} تارتمىسىدىن {NCSM:acc} ۋە {NASI:acc} ئالغان.",
    "{victim} {NHVI} ئۇخلاۋاتقاندا، قىممىتى {NCGV} بولغان {NASI:acc} ئوغرىلىغان.",
    "{victim} {NHVI:abl} {NCSM:acc}، {NHVI:abl} {NASI:acc} ئوغرىلىغان.",
    "تامدىن ئارتىلىپ چۈشۈپ، {NHVI:gen} ھويلىسىدىكى {NASI:acc} ئېلىپ كەتكەن.",
    "ئىشكاپنى {NATS} بىلەن قايرىپ، ئىچىدىكى {NCSM:acc} ئېلىۋالغان.",
    "{victim} {NHVI} سىرتقا چىقىپ كەتكەندە، باھاسى {NCGV} كېلىدىغان {NASI:acc} ئوغرىلىۋالغان.",
    "ئېلىۋالغان {NATS} ئارقىلىق {victim} {NHVI:gen} ئامبىرىنى ئېچىپ، {NASI:acc} توشۇپ كەتكەن.",
    "{NCSM:acc} ئوغرىلىماقچى بولغاندا، {victim} {NHVI} تەرىپىدىن بايقالغان.",
)
SEQUELS = (
    "{NO:gen} باھالىشىچە، ئوغرىلانغان {NASI:gen} قىممىتى {NCGV} ئىكەن.",
    "كېيىن {NHCS} ئۇنى {NCSP:dat} سېتىۋەتكەن.",
    "{NT}، {NO} {accused} {NHCS:acc} تۇتقان.",
    "ماللارنى سېتىپ ئېرىشكەن {NCSP:acc} {NHCS} خەجلەپ تۈگەتكەن.",
    "{NO} {NASI:acc} تېپىپ، ئىگىسى {NHVI:dat} تاپشۇرغان.",
    "دېلو يۈز بەرگەندىن كېيىن، {NASI} {victim} {NHVI:dat} قايتۇرۇلغان.",
    "{accused} {NHCS} ئوغرىلىق مالنى {NS:loc} سېتىپ، {NCSP:dat} ئېرىشكەن.",
    "{victim} {NHVI} شۇ كۈنىلا {NO:dat} دېلو مەلۇم قىلغان.",
    "{NO} زىياننى {NCGV} دەپ بېكىتكەن.",
    "ئەتىسى {NHCS} {NASI:acc} بىر يولۇچىغا {NCSP:dat} ساتقان.",
    "{accused} {NHCS} {NO:dat} بېرىپ، قىلمىشىنى ئىقرار قىلغان.",
    "يۇقىرىقى پاكىتلارنى نازارەت سىنئالغۇسى ۋە گۇۋاھچىلارنىڭ سۆزى ئىسپاتلايدۇ.",
    "باھالاش ئارقىلىق، بۇ ماللارنىڭ قىممىتى {NCGV} بولۇپ چىققان.",
    "ساقچىلار {NHCS:gen} ئۆيىدىن {NATS:acc} تاپقان.",
    "{NT}، {NHCS} {NS:loc} {NO} تەرىپىدىن قولغا چۈشۈرۈلگەن.",
    "{NHCS:gen} ئائىلىسىدىكىلەر {NHVI:gen} زىيىنىنى تۆلەپ، كەچۈرۈمىگە ئېرىشكەن.",
    "مال سېتىلغاندىن كېيىن، {NHCS} {NCSP:acc} بۆلۈشۈۋالغان.",
)
