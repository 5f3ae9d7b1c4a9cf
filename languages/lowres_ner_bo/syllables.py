"""Tibetan syllables, and the case particles that fuse with an open one."""

from lowres_ner_bo.stacks import IN_SYLLABLE, SHAD

# The particles that start with འ are never a word's own letters.
A_CHUNG = "(?:འིས|འི|འོ|འང|འམ){1,2}"

# The particles ས and ར look like a word's own last letter, as in ཤིས and འབྱོར, so they are cut off only after these
# open syllables, which often end a word or a name. Where both readings exist, as in མར, the model decides.
_BEFORE_BOTH = "པ བ མ པོ བོ མོ དེ འདི ཀ ཁ ཏ ལྷ མི བུ ཆུ ཀླུ ལོ སྡེ ལྔ བཞི བརྒྱ ཚོ མཚོ རྩེ གྲྭ"
_BEFORE_SA = f"{_BEFORE_BOTH} ང ཁོ ཅི སུ བློ ཇོ རོ ནེ ལྡེ བཀྲ ཁྲ"
_BEFORE_RA = f"{_BEFORE_BOTH} ས ལ ར ཆེ རྗེ སྒོ མདོ རི སི ཤི ལི རུ བླ སྐྱ"
# Sanskrit names end in a vowel. A long vowel, a retroflex or aspirate letter, or one of these stacks shows one.
_SANSKRIT = r"(?:[\u0F71\u0F4A-\u0F4E\u0F65\u0F9A-\u0F9E\u0FB5]|[གདབཛཌ]ྷ|ཏྲ|ཏྭ|ནྱ|ནྟ|ནྡ|ཀརྨ)[\u0F72-\u0F7D]?"


def _after(syllables: str) -> str:
    return f"(?<=(?<!{IN_SYLLABLE})(?:{syllables.replace(' ', '|')})|{_SANSKRIT})"


def word_pattern(particles: str) -> str:
    """The pattern of a syllable, from whose end any of these particles is cut off."""
    final = f"(?:{particles})(?!{IN_SYLLABLE})"
    return f"(?<={IN_SYLLABLE}){final}|{IN_SYLLABLE}+?(?={final}|(?!{IN_SYLLABLE}))|{SHAD}++"


WORD = word_pattern(f"{A_CHUNG}|(?=ས){_after(_BEFORE_SA)}ས|(?=ར){_after(_BEFORE_RA)}ར")
# Version 1 cut off every ར, and every ས but one after a final ག ང བ or མ.
WORD_VERSION_1 = word_pattern(f"{A_CHUNG}|ར|(?<!{IN_SYLLABLE}[གངབམ])ས|(?<=(?<!{IN_SYLLABLE})[དམའ][གངབམ])ས")
