from .api import align as align
from .api import distances as distances
from .api import k_best_pairwise as k_best_pairwise
from .api import pairwise as pairwise
from .api import pairwise_scores as pairwise_scores
from .api import read_alignment as read_alignment
from .api import write_alignment as write_alignment
from .api import write_confidence as write_confidence
from .api import write_tree as write_tree
from .batch.explore import Exploration as Exploration
from .batch.explore import explore as explore
from .batch.many import align_files as align_files
from .batch.many import align_many as align_many
from .data.alignment import Alignment as Alignment
from .data.errors import ColineaError as ColineaError
from .data.errors import ColineaWarning as ColineaWarning
from .data.errors import InputError as InputError
from .data.errors import OptionError as OptionError
from .data.errors import TooLargeError as TooLargeError
from .evaluation.reference import score as score
from .methods.pipeline import with_confidence as with_confidence
from .stages.pairwise import PairwiseAlignment as PairwiseAlignment

__version__: str
