"""What goes into the slots: small patterns of their own, down to word lists. Every person is invented."""


def _choices(text: str) -> tuple[str, ...]:
    return tuple(" ".join(choice.split()) for choice in text.split("|"))


def _numbers(*bounds: int) -> tuple[str, ...]:
    return tuple(map(str, range(*bounds)))


_PERSON = _choices("""
    {given} {given}|{given} {given}|{given}|{surname} فامىلىلىك|{surname} فامىلىلىك|
    {surname} فامىلىلىك {letter}|{surname} {mask}
""")

FILLERS = {
    "NHCS": _PERSON,
    "NHVI": _PERSON,
    "NT": _choices("""
        {date}|{date} {daytime}|{date} سائەت {hour} ئەتراپىدا|{date} {daytime} سائەت {hour} لەردە|
        {year}-يىلى {month}-ئاينىڭ مەلۇم بىر كۈنى|شۇ يىلى {month}-ئاينىڭ {day}-كۈنى|{year}-يىلى {month}-ئايدا
    """),
    "NS": _choices("""
        {area} {street} {site}|{area} {mask} {site}|{area} {street} {number}-نومۇرلۇق {building}|
        {street} {site}|{area} {mask} يېزىسى {mask} كەنتى|{area} {mask} ئولتۇراق رايونى {number}-بىنا
    """),
    "NO": _choices("{area} {office}|{area} {office}|{street} ساقچىخانىسى|جامائەت خەۋپسىزلىكى ئورگىنى"),
    "NASI": _choices("""
        {count} دانە {colour} {device}|{count} دانە {brand} ماركىلىق {device}|{brand} ماركىلىق {device}|
        {count} دانە {thing}|{thing}|{device}|{count} تۇياق {animal}|{hour} كىلوگرام {goods}|
        {count} خالتا {goods}
    """),
    "NCGV": _choices("{amount} يۈەن|{amount} يۈەن خەلق پۇلى"),
    "NCSM": _choices("{amount} يۈەن نەق پۇل|{amount} يۈەن خەلق پۇلى|{amount} يۈەن پۇل"),
    "NCSP": _choices("{amount} يۈەن|{amount} يۈەن خەلق پۇلى"),
    "NATS": _choices("""
        ئەتۋىركە|ئامبۇر|بولقا|قايچا|پىچاق|لوم|تۆمۈر تاياق|ياسالما ئاچقۇچ|تاش|پولات سىم|ھەرە|قول چىراغ|قىسقۇچ
    """),
    "accused": _choices("جاۋابكار|جاۋابكار|جاۋابكار|جىنايەت گۇماندارى|ئەيىبلەنگۈچى"),
    "victim": _choices("زىيانكەشلىككە ئۇچرىغۇچى|زىيانكەشلىككە ئۇچرىغۇچى|زىيانلانغۇچى"),
    "date": ("{year}-يىلى {month}-ئاينىڭ {day}-كۈنى",),
    "daytime": _choices("سەھەردە|ئەتىگەندە|چۈشتىن بۇرۇن|چۈشتە|چۈشتىن كېيىن|كەچتە|يېرىم كېچىدە"),
    "area": _choices("{town} شەھىرى|{town} ناھىيىسى|{town} شەھىرى {mask} رايونى"),
    "town": _choices("""
        ئاقبۇلاق|قارىتاغ|يېڭىباغ|تاشكۆۋرۈك|كۆكتېرەك|سۆگەتلىك|ئۈجمىلىك|قۇمئېرىق|چوڭساي|ئالمىلىق|شەنخې|لۇڭچۈەن|
        پىڭشەن|خەيياڭ|دۇڭلىن|شىنچياۋ
    """),
    "street": _choices("""
        تىنچلىق يولى|دوستلۇق يولى|ئىتتىپاق كوچىسى|باغۋەنلەر كوچىسى|تۆمۈرچىلەر مەھەللىسى|دەريا بويى يولى|
        مەدەنىيەت يولى|{mask} يولى|{mask} كوچىسى
    """),
    "site": _choices("""
        تاللا بازىرى|تورخانىسى|مېھمانخانىسى|ئاشخانىسى|دوختۇرخانىسى|ئاپتوبۇس بېكىتى|قۇرۇلۇش ئورنى|كىيىم دۇكىنى|
        ماشىنا توختىتىش مەيدانى|باغچىسى|زاۋۇتى
    """),
    "building": _choices("ئۆي|قورۇ|دۇكان|ئامبار|ياتاق|بىنا"),
    "office": _choices("""
        جامائەت خەۋپسىزلىكى ئىدارىسى|خەلق تەپتىش مەھكىمىسى|باھا بېكىتىش مەركىزى|ساقچى ئىدارىسى|
        جىنايى ئىشلار ساقچى ئەترىتى
    """),
    "device": _choices("""
        يان تېلېفون|يان تېلېفون|خاتىرە كومپيۇتېر|تېلېۋىزور|توكلۇق ۋېلىسىپىت|موتوسىكلىت|فوتو ئاپپارات|
        قول سائىتى|باتارېيە|سۇ پومپىسى
    """),
    "thing": _choices("ئالتۇن ئۈزۈك|كۈمۈش بىلەزۈك|ئالتۇن زەنجىر|گىلەم|ھەميان|خۇرۇم چاپان|دۇتار|مىس قازان|سومكا"),
    "animal": _choices("قوي|ئۆچكە|كالا|ئېشەك"),
    "goods": _choices("ياڭاق|پاختا|بۇغداي|چىلان|كۆمۈر|گۈرۈچ|بادام"),
    "brand": _choices("خۇاۋېي|ئالما|شياۋمى|سامسۇڭ|OPPO|VIVO|Lenovo|{mask}"),
    "colour": _choices("قارا|ئاق|قىزىل|كۆك|كۈلرەڭ|ئالتۇن رەڭلىك"),
    "count": _choices("بىر|بىر|بىر|ئىككى|ئۈچ|تۆت|بەش|ئالتە"),
    "mask": _choices("**|××|*"),
    "letter": _choices("A|B|C"),
    "year": _numbers(2012, 2024),
    "month": _numbers(1, 13),
    "day": _numbers(1, 29),
    "hour": _numbers(1, 13),
    "number": _numbers(1, 10),
    "amount": _numbers(60, 9000, 5),
}
