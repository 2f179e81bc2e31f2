"""The layouts of word lists, ours and the published ones."""

from dataclasses import dataclass

TERM, EMOTION, WEIGHT = "term", "emotion", "weight"
# These head terms that must not be normalised again, in tables of format version 1.
STEM, VERBATIM = "stem", "verbatim"

# What a header may call a column, in lower case. A name that comes earlier wins.
TERM_NAMES = (
    TERM, "word", "terms", "words", "entry", "token", "lemma", STEM, VERBATIM,
    "concepts", "lemma#pos", "english word", "english (en)",
)  # fmt: skip
EMOTION_NAMES = (
    EMOTION, "emotions", "label", "category", "sentiment", "affectcategory",
    "affectdimension",
)  # fmt: skip
WEIGHT_NAMES = (
    WEIGHT, "score", "value", "association", "intensity", "emotion-intensity-score",
    "associationflag",
)  # fmt: skip
INDEX_NAMES = ("", "id", "index", "#", "unnamed: 0")
NOTE_NAMES = (
    "note", "notes", "comment", "comments", "remark", "remarks", "example", "examples",
    "source", "definition", "gloss", "pos", "part of speech",
)  # fmt: skip
COUNT_NAMES = (
    "freq", "frequency", "count", "counts", "n", "df", "documents", "occurrences", "rank",
    "total", "sum", "id", "index",
)  # fmt: skip
SCALE_NAMES = ("valence", "arousal", "dominance", "polarity", "sentiment", *WEIGHT_NAMES)
# In a short list, these tell the column of emotions from that of terms.
USUAL_EMOTIONS = (
    "anger", "anticipation", "disgust", "fear", "joy", "sadness", "surprise", "trust",
    "positive", "negative",
)  # fmt: skip


@dataclass(frozen=True)
class Layout:
    """What is known of a table before it is read."""

    shape: str | None = None  # "wide" or "long"; None if the cells must tell
    columns: tuple[str, ...] = ()  # the header, where the file has none; "" is not read
    emotions: tuple[str, ...] = ()  # the only columns of weights
    renamed: tuple[str, ...] = ()  # the names that those get
    unread: tuple[str, ...] = ()  # columns that are no emotions
    scale: bool = False  # whether the columns are scales, and not classes
    translated: bool = False  # whether a column of translations may follow the English
    published: bool = True  # then quotes may be plain text, and terms may be missing


_VAD = ("valence", "arousal", "dominance")
LAYOUTS = {
    "csv": Layout(published=False),
    "tsv": Layout(published=False),
    "xlsx": Layout(published=False),
    "wide": Layout("wide", published=False),
    "long": Layout("long", published=False),
    "nrc": Layout(columns=(TERM, EMOTION, WEIGHT), translated=True),
    "nrc-intensity": Layout(columns=(TERM, EMOTION, WEIGHT), translated=True),
    "nrc-hashtag": Layout("long", (EMOTION, TERM, WEIGHT)),
    "emosenticnet": Layout("wide"),
    "depechemood": Layout("wide", unread=("freq",)),
    "afinn": Layout("wide", (TERM, "valence"), scale=True),
    "vader": Layout("wide", (TERM, "valence", "", ""), scale=True),
    "nrc-vad": Layout("wide", (TERM, *_VAD), scale=True, translated=True),
    "warriner": Layout(
        "wide", (), ("V.Mean.Sum", "A.Mean.Sum", "D.Mean.Sum"), _VAD, scale=True
    ),
}
NO_TRANSLATION = "NO TRANSLATION"
# NRC heads a translation "Spanish Word". Any other language gets no rules of its own.
LANGUAGE_CODES = {
    "arabic": "ar", "chinese": "zh", "czech": "cs", "danish": "da", "dutch": "nl",
    "english": "en", "finnish": "fi", "french": "fr", "german": "de", "greek": "el",
    "hebrew": "he", "hindi": "hi", "hungarian": "hu", "indonesian": "id", "italian": "it",
    "japanese": "ja", "korean": "ko", "norwegian": "no", "persian": "fa", "polish": "pl",
    "portuguese": "pt", "romanian": "ro", "russian": "ru", "spanish": "es", "swedish": "sv",
    "thai": "th", "turkish": "tr", "ukrainian": "uk", "urdu": "ur", "vietnamese": "vi",
}  # fmt: skip
