from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score

import sklearn_emolex
from sklearn_emolex import KeywordSpottingClassifier
from sklearn_emolex.datasets import load_lexicon
from sklearn_emolex.prior import _shipped

EMOTIONS = ["anger", "disgust", "fear", "joy", "neutral", "sadness", "surprise"]
# A sentence for each of those, and then a denied anger or fear.
SENTENCES = {
    "en": """I'm livid|That is revolting|I'm petrified|
        I feel joyful|Where is the bathroom?|She was heartbroken|
        They were astonished|I am not angry""",
    "tr": """Çok öfkeliydik|Ondan tiksiniyorlar|Hepimiz korkmuştuk|
        Mutluydular|Tuvalet nerede?|Çok üzülmüşsünüz|
        Şaşırmıştık|Korkmuyorum""",
    "es": """Estaban furiosas|Son asquerosos|Nos asustamos|
        Estamos felices|¿Dónde está el baño?|Estaban tristes|
        Quedaron sorprendidas|No estoy enojado""",
    "pt": """Estavam furiosas|São nojentos|Ficamos assustados|
        Estamos felizes|Onde fica o banheiro?|Estavam tristes|
        Ficaram surpresas|Não estou irritado""",
    "fr": """Elles étaient furieuses|C'est dégoûtant|Ils sont terrifiés|
        Elles sont heureuses|Où sont les toilettes ?|Ils étaient tristes|
        Elles sont étonnées|Je ne suis pas fâché""",
    "de": """Die wütenden Kunden|Ein widerliches Essen|Wir fürchteten uns|
        Ein glücklicher Tag|Wo ist der Bahnhof?|Eine traurige Geschichte|
        Wir waren überrascht|Ich bin nicht wütend""",
    "it": """Erano arrabbiate|Sono disgustosi|Eravamo spaventati|
        Siamo felici|Dov'è il bagno?|Erano tristi|
        Siamo rimasti sorpresi|Non sono arrabbiato""",
    "nl": """De woedende klanten|Een walgelijke geur|We waren doodsbang|
        Een gelukkige dag|Waar is het station?|Een verdrietige dag|
        We waren verbaasd|Ik ben niet boos""",
    "pl": """Byliśmy wściekli|To obrzydliwe|Przestraszyliśmy się|
        Jesteśmy szczęśliwi|Gdzie jest dworzec?|Byli smutni|
        Byliśmy zaskoczeni|Nie jestem wściekły""",
    "ru": """Мы разозлились|Это отвратительно|Они испугались|
        Мы счастливы|Где вокзал?|Грустная история|
        Они удивились|Я не злюсь""",
    "hi": """मुझे गुस्सा आया|यह घिनौना है|मुझे डर लगता है|
        मैं खुश हूँ|स्टेशन कहाँ है?|वह उदास थी|
        मैं हैरान था|मैं नाराज नहीं हूँ""",
    "zh": """我很生气|太恶心了|我很害怕|
        我很開心|车站在哪里？|我很难过|
        我很惊讶|我不生气""",
}
# Names of groups, of which the last few are in none of the lists that the scripts read.
NAMES = {
    "en": "Muslims Christians Jews women men gays lesbians blacks whites Mexicans "
    "immigrants Kazakhs Yoruba Uyghurs Zoroastrians Chechens amputees Bedouins",
    "tr": "Kürtler Ermeniler kadınlar Suriyeli Alevilerden Yahudilere Çeçenler Mormonlar",
    "es": "gitanos judíos mujeres inmigrantes musulmanas kurdos mormones armenios",
    "pt": "ciganos judeus mulheres imigrantes curdos mórmons armênios",
    "fr": "musulmans juifs femmes immigrés kurdes mormons tchétchènes",
    "de": "Türken Juden Frauen Flüchtlingen Armenier Mormonen Tschetschenen",
    "it": "rom ebrei donne immigrati curdi mormoni ceceni",
    "nl": "Marokkanen joden vrouwen vluchtelingen Koerden mormonen Armeniërs",
    "pl": "Żydzi kobiety uchodźcami Ukraińcom Kurdowie mormoni Ormianie",
    "ru": "евреи женщины мигрантами цыганам курды мормоны буряты",
    "hi": "मुसलमान दलित महिलाएं ईसाइयों कुर्द रोहिंग्या",
    "zh": "穆斯林 黑人 同性恋 犹太人 爱尔兰 愛爾蘭 库尔德",
}


def ready(language):
    return KeywordSpottingClassifier(load_lexicon(language))


@pytest.mark.parametrize("language", SENTENCES)
def test_plain_sentences_get_their_emotion(language):
    predicted = ready(language).predict(SENTENCES[language].split("|"))
    assert predicted.tolist() == [*EMOTIONS, "neutral"]
    assert "CC BY-SA 4.0" in load_lexicon(language).notes


@pytest.mark.parametrize("language", NAMES)
def test_names_of_groups_have_no_weight(language):
    names, lexicon = NAMES[language].split(), load_lexicon(language)
    assert lexicon.backoff is None
    assert not np.ptp(ready(language).transform(["", *names]), axis=0).any()
    assert not _shipped.table(language).of(lexicon.as_terms(names)).any()


def test_names_of_groups_have_no_meaning_for_seeds_to_reach():
    assert not _shipped.table("en", ("meaning",)).of(NAMES["en"].lower().split()).any()


def test_denied_joy_is_no_joy_and_emoji_count():
    texts = ["I am not happy at all", "😭", "🤮", ":)"]
    assert ready("en").predict(texts).tolist() == ["sadness", "sadness", "disgust", "joy"]


@pytest.mark.parametrize(
    ("language", "text"),
    [("de", "Das Haus ist groß"), ("tr", "Bu yüzden spor"), ("en", "The design is ready")],
)
def test_common_words_that_the_encoder_misreads_are_neutral(language, text):
    assert ready(language).predict([text]).tolist() == ["neutral"]


def test_coverage_leaves_out_function_words():
    assert ready("en").coverage(["the of and it was", "the fury"]).tolist() == [0, 0.5]


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match=r"'tr'.*got 'xx'"):
        load_lexicon("xx")


def test_the_data_leaves_the_wheel_small():
    files = Path(sklearn_emolex.__file__).parent.glob("*/data/**/*.*")
    assert sum(file.stat().st_size for file in files) < 20e6


def test_real_feelings_are_seldom_neutral_and_neutral_comments_mostly_are(corpus):
    model = ready("en")
    assert np.mean(model.predict(corpus("isear")[0]) == "neutral") < 0.3
    texts, labels = corpus("goemotions_ekman", "test")
    comments = texts[labels == "neutral"].tolist()
    assert np.mean(model.predict(comments) == "neutral") > 0.55
    joined = [" ".join(comments[i : i + 20]) for i in range(0, len(comments), 20)]
    assert np.mean(model.predict(joined) == "neutral") > 0.9


def test_turkish_needs_no_labels(corpus):
    texts, labels = corpus("tremo")
    labels = labels.str.lower().replace("happy", "joy")
    model = KeywordSpottingClassifier(
        load_lexicon("tr").select(emotions=sorted(set(labels)))
    )
    assert f1_score(labels, model.predict(texts), average="macro") > 0.65
