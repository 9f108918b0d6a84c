"""The tuned numbers of `auto`, `accurate`, `fast` and `deep`, each with its unit and its reason.

docs/methods.md says on which sets they were chosen. C++ reads the classes that it is handed by
their attributes' names. Divergence runs from 0 for identical sequences to 1 for unrelated ones.
"""

from colinea.data.alphabets import NUCLEOTIDE, PROTEIN


class Distance:
    """Quick distances. cpp/distance/distances.hpp has their formula."""

    # Mean residues. Past this, shared k-mers tell as much as a common subsequence, far sooner.
    shortest_sketched = {PROTEIN: 2000, NUCLEOTIDE: 800}
    kmer_rarity = 3  # bits: one k-mer in 2^this is in another sequence by chance
    # The share of unrelated letters that agree. Real ones are less varied than their alphabet.
    kmer_agreement = {PROTEIN: 0.08, NUCLEOTIDE: 0.3}
    # The same, as the longest common subsequences of unrelated sequences show it.
    lcs_agreement = {PROTEIN: 0.06, NUCLEOTIDE: 0.25}
    lcs_edge = 0.6  # letters per cube root of the length, which short sequences fall short by
    sketch_agreement = 0.4  # the share of unrelated letters that sketches seem to show agreeing
    # The share of chance matches that is taken off. All of it would leave far pairs only noise.
    chance_discount = 0.85


class Neighbours:
    """The search for the minimum spanning tree."""

    most_compared_whole = 1500  # sequences; up to here, comparing all pairs is as quick
    largest_group = 600  # sequences that are compared all against all
    divisions = 3  # each parts some neighbours, so there are several
    pivots = 16  # in one split of a group
    lopsided = 0.8  # the share of a group past which one pivot's members are halved


class Clusters:
    """How many merges `auto` gives to posteriors, and which."""

    cells = 3e8  # of DP for one family: about a second
    usual_length = 400  # residues; longer sequences get more cells, in proportion
    cells_per_column = 250  # what a pair costs beside its DP, in cells for each of its columns
    fewest = 6  # clusters, however long the sequences
    always_accurate = 2000  # residues in a family, whose posteriors take a few milliseconds
    most_cells = 25_000_000  # of one pair's DP, at 8 bytes each
    size_power = 0.4  # how much an edge's smaller side counts, beside its divergence
    # Proteins under this divergence merge quickly, by their count. Deep profiles merge more surely.
    easy_counts, easy_divergences = (150, 600), (0.35, 0.58)


class DeepClusters:
    """Embedding a residue takes as long as a million cells of DP, so `deep` has few clusters."""

    most = 32
    easy = 0.7  # divergence; closer sequences gain nothing from the language model


class ClusterProfile:
    """A cluster as one sequence."""

    least_occupancy = 0.35  # the share of rows; sparser columns are left out, and packed later
    most_residues = 500_000  # embedded for one cluster
    sharpening = 0.15  # the share by which a mean, being less noisy, may score more than a residue
    gap_attraction = 40  # the odds by which a gap is likelier where all rows start or end an indel


class ModelChoice:
    """Which trained model scores a family."""

    sampled = 24  # sequences, whose median divergence decides
    close = {PROTEIN: 0.4, NUCLEOTIDE: 0.5}  # divergence; both are about 80% identity


class Consistency:
    """Merges by posteriors."""

    threshold = 0.02  # probability; keeping weaker posteriors takes a third longer, for no gain
    weight_power = 0.5  # of Clustal W's sequence weights, which overrate outliers
    # Nucleotide sequences. Their pairs say little alone, but a second round takes cubic time.
    most_with_second_round = 40
    cells_per_thread = 100_000  # of posteriors; fewer do not pay for a Python thread


class QuickMerge:
    """Merges of letter profiles. cpp/profile/profile_matching.cpp says how gaps are charged."""

    protein_matrix = "PFASUM43"
    match, transition, transversion = 5, -1, -3  # scores of bases
    gap_open, gap_extend = 16, {PROTEIN: 0.8, NUCLEOTIDE: 2}  # in the matrix's units
    end_open, end_extend = 0.2, 0.25  # an end gap's shares of an inner gap's costs
    # Added to each match, in extensions. Mean scores fall as profiles grow diverse; costs do not.
    match_bonus = 0.75
    existing_open = 0.5  # the share of an old gap's opening that each later merge pays again
    least_occupancy = 0.03  # the share of rows; a sparser column is set aside from the DP
    least_coverage = 0.3  # occupancy is of the rows that cover a column, but at least this share
    weight_power = 2 / 3  # n leaves weigh n to this power, so that a crowd does not drown the rest
    # Log odds of each amino acid within two residues of a gap, in the order of PROTEIN.definite,
    # as counted in the training pairs. Gaps fall in loops.
    gap_propensity = (
        *(-0.16, -0.06, 0.21, 0.26, -0.26, 0.01, 0.05, 0.29, 0.04, -0.34),
        *(-0.23, 0.04, -0.14, -0.15, 0.45, 0.13, 0.01, -0.13, -0.13, -0.29),
    )
    gap_discount = 0.4  # the share of the opening cost, per unit of propensity


class Anchors:
    """The ungapped stretches that band a quick merge."""

    shortest_anchored = 96  # columns; a smaller matrix is filled sooner than anchors are found
    consensus = 0.4  # the share of a column's residues that a letter needs to stand for it
    kmer_rarity = 5  # bits: one k-mer in 2^this is in the other sequence by chance
    anchor_rarity = 14  # bits: one unrelated pair in 2^this has an anchor
    x_drop = 12  # bits lost since its best point, at which an extension stops
    margin = 6  # columns that the path may stray from an anchor
    loose_end = 8  # columns before an anchor's end, from which the path may leave it


class Adding:
    """Placing new sequences on an alignment."""

    relatives = 10  # old rows, whose profile is blended with that of the whole
    # The nearest weighs this beside the whole, and each next one this share of the one before.
    nearest_weight, weight_decay = 0.6, 0.8
    most_searched = 300_000  # residues of old rows, among which relatives are sought
    longest_searched = 3000  # residues; longer rows are genomes, which the whole profile serves
    least_occupancy = 0.005  # the share of rows; a sparser column takes only insertions
    effort = 0.25  # of the fresh alignment; the old one has settled most of the hard merges
    vote_power = 4  # a relative's vote falls with this power of its divergence
    least_divergence = 0.01  # keeps a copy's vote finite
    own_vote = 0.2  # of a sequence's lone placement, where its relatives' votes sum to 1
    shortest_insertion = 4  # residues; shorter ones hold no evidence, and are only packed


class Strands:
    """Telling which strand a nucleotide sequence is on."""

    shortest_kmer, longest_kmer = 8, 14  # bases
    fullest = 0.02  # the share of all k-mers that may be known, before chance fills the votes
    # A strand needs this many times the other's votes, and this many more: one chance match gives
    # a run of overlapping k-mers.
    lead_factor, lead_votes = 3, 12
    fewest_samples, most_samples = 32, 1024  # k-mers from a sequence; close relatives need few
    samples_by_round = (1 << 14, 1 << 22, 1 << 21, 1 << 21, 1 << 20, 1 << 20)  # from all together
    rounds_to_warn = 2  # every nucleotide alignment pays for these
    references_per_round = 8  # sequences whose k-mers become known
    longest_query, most_cells = 1500, 1 << 23  # bases and cells of local alignment, per sequence
    lead_score = 10  # by which the reverse must align better; a match scores 5


class Confidence:
    """Judging an alignment by the posteriors of its pairs of rows."""

    cells = 2e9  # of DP, which sets the size of the panels
    smallest_panel, largest_panel = 4, 24  # rows that are compared all against all
    longest_whole, window = 2500, 400  # residues; longer rows are judged in windows
    # Single pairs understate how often a multiple alignment is right, the more so as more rows
    # agree. Their odds are multiplied by this, and by the square root of the rows up to a limit.
    odds_factor, most_rows_counted = {PROTEIN: 4.2, NUCLEOTIDE: 0.55}, 48
    # Residues. The language model aligned few rows of a larger family, and would take minutes.
    most_embedded = 100_000
