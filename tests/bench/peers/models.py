"""Our PyTorch versions of each ktlab model. The first has exactly ktlab's equations."""

from attention_models import Akt, FusedSakt, FusedSimpleKt, Sakt, SimpleKt
from concept_models import Dkt, Dkvmn, EmbeddedDkt, Ktm, Lfkt, Tcn
from embedding_models import Pebg, Qat
from irt_models import EvidenceIrt, GaktIrt, WholeGraphGaktIrt
from layers import Model

VERSIONS: dict[str, list[type[Model]]] = {
    "evidence-irt": [EvidenceIrt],
    "gakt-irt": [GaktIrt, WholeGraphGaktIrt],
    "qat": [Qat],
    "pebg": [Pebg],
    "akt": [Akt],
    "simplekt": [SimpleKt, FusedSimpleKt],
    "sakt": [Sakt, FusedSakt],
    "dkt": [Dkt, EmbeddedDkt],
    "dkvmn": [Dkvmn],
    "lfkt": [Lfkt],
    "tcn": [Tcn],
    "ktm": [Ktm],
}
