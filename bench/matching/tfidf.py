"""The usual baseline without labels: TF-IDF on letter trigrams, with each record's best partner.

Reads two lists of texts as JSON. Links them so many times as its argument says, and prints the linked positions and
the seconds of each run.
"""
import json
import sys
import time

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

MIN_SIMILARITY = 0.5
BLOCK = 500


def link(left, right):
    matrix = TfidfVectorizer(analyzer='char_wb', ngram_range=(3, 3), sublinear_tf=True, dtype=np.float32).fit_transform(left + right)
    rows, columns = matrix[: len(left)], matrix[len(left) :].T.tocsr()

    candidates = []
    for start in range(0, len(left), BLOCK):
        similarities = (rows[start : start + BLOCK] @ columns).toarray()
        for offset, best in enumerate(np.argpartition(similarities, -3)[:, -3:]):
            candidates += [(similarities[offset, j], start + offset, int(j)) for j in best]

    partners, taken = {}, set()
    for similarity, i, j in sorted(candidates, reverse=True):
        if similarity >= MIN_SIMILARITY and i not in partners and j not in taken:
            partners[i] = j
            taken.add(j)
    return list(partners.items())


left, right = json.load(sys.stdin)
runs = []
for _ in range(int(sys.argv[1])):
    wall, cpu = time.perf_counter(), time.process_time()
    pairs = link(left, right)
    runs.append({'seconds': time.perf_counter() - wall, 'cpuSeconds': time.process_time() - cpu})
print(json.dumps({'pairs': pairs, 'runs': runs}))
