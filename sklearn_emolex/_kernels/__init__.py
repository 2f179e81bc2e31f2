"""The compiled loops, a file per concept.

Text passes through ``scan`` (bytes to tokens), ``strings`` (tokens to numbers), ``roles``
(concepts and negation), ``pairs`` (neighbours to numbers) and ``terms`` (columns of words
and phrases), then through ``counts`` to learn or ``sums`` to score. ``words`` looks at new
words, and ``fragments`` divides them. ``layout`` owns the bits that they share.

The loops check no bounds and allocate nothing: their callers make room first. A wrongly
guessed branch costs more than a whole token, so a loop often keeps an item by writing it
and then adding a condition to a count. A loop that asserts the width of its arrays lets the
compiler work with a constant; together these take a twentieth off a prediction.
"""
