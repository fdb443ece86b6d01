import numpy as np

from conceptatlas_ml.retrieval.postings import Postings


def postings_of(matrix):
    """For each row, the columns that are not 0."""
    matrix = matrix.toarray() if hasattr(matrix, "toarray") else np.asarray(matrix)
    return Postings.of_entries(len(matrix), *np.nonzero(matrix), matrix[matrix != 0])
