"""Our PyTorch versions of each ktlab model. The first has exactly ktlab's equations."""

from concept_models import Dkt, Dkvmn, EmbeddedDkt, Ktm, Lfkt, Tcn
from embedding_models import Pebg, Qat
from irt_models import EvidenceIrt, GaktIrt, WholeGraphGaktIrt
from layers import Model

VERSIONS: dict[str, list[type[Model]]] = {
    "evidence-irt": [EvidenceIrt],
    "gakt-irt": [GaktIrt, WholeGraphGaktIrt],
    "qat": [Qat],
    "pebg": [Pebg],
    "dkt": [Dkt, EmbeddedDkt],
    "dkvmn": [Dkvmn],
    "lfkt": [Lfkt],
    "tcn": [Tcn],
    "ktm": [Ktm],
}
