"""The transition matrix as a file that `scipy.sparse.load_npz` reads, with labels beside it."""

import zipfile
from typing import IO

from warchain.graphs.export_result import ExportResult, about


def write_npz(result: ExportResult, file: IO[bytes]) -> None:
    import numpy as np

    matrix = result.matrix()
    arrays = {
        "format": b"csr",
        "_is_array": True,
        "shape": matrix.shape,
        "data": matrix.data,
        "indices": matrix.indices,
        "indptr": matrix.indptr,
        "labels": result.labels,
        "start": [float(share) for share in result.start],
        **about(result),
    }
    # numpy's own writer compresses harder, which takes several times as long.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, np.asarray(array), allow_pickle=False)
