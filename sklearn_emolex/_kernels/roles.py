"""What tokens do to their neighbours: concepts, idioms and negation."""

from typing import Any

from sklearn_emolex._kernels.jit import (
    IntRows,
    Ints,
    IntsOut,
    Keys,
    Longs,
    LongsOut,
    helper,
    index,
    kernel,
    wide,
)
from sklearn_emolex._kernels.layout import (
    ABSORBED,
    DROPPED,
    ENDS_CLAUSE,
    LAST,
    NEGATED,
    NEGATES_NEXT,
    NEGATOR,
    OPENS_IDIOM,
    pair_key,
    phrase_node,
    word_node,
    word_of,
)
from sklearn_emolex._kernels.memory import ahead, prefetch
from sklearn_emolex._kernels.pairs import pair_slot
from sklearn_emolex._types import Array

# The words that a negator reaches. More catch "not at all happy", and negate bystanders.
REACH_AHEAD, REACH_BACK = 3, 2
NO_CONCEPT = NO_IDIOM = -1


@kernel
def look_up_codes(
    spellings: Ints, bounds: Longs, known: Longs, codes: LongsOut, places: IntsOut
) -> int:
    """Give each token the code of its spelling, and mark each document's last.

    ``places`` gets the tokens that are negators or may open an idiom. Return how many.
    """
    n = 0
    for t in range(len(spellings)):
        prefetch(known, ahead(spellings, t))
        code = known[index(spellings[t])]
        codes[t], places[index(n)] = code, t
        n += code & (NEGATOR | OPENS_IDIOM) != 0
    for d in range(len(bounds)):
        if bounds[d]:
            codes[bounds[d] - 1] |= LAST
    return n


@kernel
def replace_concepts(codes: LongsOut, slots: Ints, keys: Keys, meanings: Longs) -> None:
    """Give a phrase's first token the code in ``meanings``. The longest phrase wins."""
    for t in range(len(codes)):
        node, meaning, last = word_node(word_of(codes[t])), NO_CONCEPT, -1
        if node >= len(meanings) or codes[t] & ABSORBED:
            continue
        for j in range(t, len(codes)):
            if meanings[node] != NO_CONCEPT:
                meaning, last = meanings[node], j
            if codes[j] & LAST:
                break
            slot = pair_slot(slots, keys, pair_key(node, word_of(codes[j + 1])))
            if not slots[slot]:
                break
            node = phrase_node(slots[slot] - 1)
        for j in range(t, last + 1):
            codes[j] = codes[j] & LAST | (meaning if j == t else DROPPED | ABSORBED)


@kernel
def mark_negation(
    codes: LongsOut,
    spellings: Ints,
    places: Ints,
    idiom_words: Ints,
    steps: IntRows,
    outcomes: Ints,
) -> None:
    """Mark the tokens that the negators and idioms at ``places`` reach.

    Idioms are a tree: ``steps`` leads from a state and a spelling's entry in
    ``idiom_words`` to the next state, or to 0. Where one ends, its tokens stop being
    negators, and the last gets the roles in ``outcomes``.
    """
    for k in range(len(places)):
        prefetch(codes, ahead(places, k))
        prefetch(spellings, ahead(places, k))
        t = wide(places[k])
        state, last, outcome = 0, -1, 0
        for j in range(t, len(codes) if codes[t] & OPENS_IDIOM else t):
            state = steps[state, idiom_words[spellings[j]]]
            if outcomes[state] != NO_IDIOM:
                last, outcome = j, outcomes[state]
            if not state or codes[j] & LAST:
                break
        for j in range(t, last + 1):
            codes[j] = codes[j] & ~(NEGATOR | OPENS_IDIOM) | (outcome if j == last else 0)
        if codes[max(t, last)] & NEGATOR:
            _negate_from(codes, max(t, last))


@helper
def _negate_from(codes: Array, t: Any) -> None:
    forwards = codes[t] & NEGATES_NEXT > 0
    step, reach = (1, REACH_AHEAD) if forwards else (-1, REACH_BACK)
    j = t + step
    while reach and j >= 0 and not codes[j - 1 if forwards else j] & LAST:
        if codes[j] & (ENDS_CLAUSE | NEGATOR):
            break
        codes[j] |= NEGATED
        reach -= not codes[j] & ABSORBED
        j += step
