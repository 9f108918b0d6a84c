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
    least_bits = 15  # of significance, that a doubtful edge needs in order to stay
    # The ends of weaker edges meet each other, and this many others each, up to a limit of both.
    targets_per_query, most_searched = 8, 1000
    lopsided = 0.8  # the share of a group past which one pivot's members are halved


class Homology:
    """Local alignment, as a test of homology."""

    match, mismatch = 5, -4  # scores of bases; proteins have BLOSUM62
    gap_costs = {PROTEIN: (12, 1), NUCLEOTIDE: (16, 4)}
    # Karlin and Altschul's lambda and -log K for those, in bits, from random sequences.
    bits_per_score, offset = {PROTEIN: 0.385, NUCLEOTIDE: 0.235}, {PROTEIN: 3, NUCLEOTIDE: 3.5}
    beyond_doubt = 25  # bits of significance, which leaves room for repeats and biased composition
    # Below these, a quick distance is evidence enough. That of sketches levels off sooner.
    sure_divergence, sure_sketched = 0.8, 0.45
    longest = 3000  # residues; of a longer sequence only the middle is searched


class Overlaps:
    """Pieces of longer sequences, and contigs."""

    kmer_size = {PROTEIN: 6, NUCLEOTIDE: 14}  # residues in a seed, and so in the shortest piece
    seeds = 3  # at each end of a sequence, so that an error in one does not hide it
    tries = 6  # hosts that one seed is tried on, which keeps the time linear
    shortest = {PROTEIN: 12, NUCLEOTIDE: 24}  # residues that two sequences share end to end
    least_overhang = 0.1  # the share of a host that must lie beyond its piece
    most_errors = 0.06  # edits per shared residue
    least_skipped = 20  # residues of a longer sequence that its isoform or transcript lacks
    longest_gene = 3000  # residues; of a longer one it must lack least_overhang, as no genome does
    most_isoform_errors = 0.03  # the share of an isoform's residues that the longer one lacks
    margin = 4  # residues around its place, beside its edits, that a piece is aligned with
    checked_overhang = 1000  # residues beyond an overlap, which must be unlike the other sequence
    repeat_bits = 0.08  # for each of those residues, which a genome's own repeats may score
    contig = 1.2  # a scaffold this many times the longest sequence shows that the input is reads


class Clusters:
    """How many merges `auto` gives to posteriors, and which."""

    cells = 3e8  # of DP for one family: about a second
    usual_length = 400  # residues; longer sequences get more cells, in proportion
    cells_per_column = 250  # what a pair costs beside its DP, in cells for each of its columns
    fewest = 6  # clusters, however long the sequences
    always_accurate = 2000  # residues in a family, whose posteriors take a few milliseconds
    most_columns = 1_500_000  # of all clusters together, at a kilobyte each
    size_power = 0.4  # how much an edge's smaller side counts, beside its divergence
    # The share of a long nucleotide family's edges at chance, from which only neighbours can be
    # aligned. Its clusters are then too diverse to compare as wholes, and all merges are quick.
    saturated = 0.5
    # The divergence under which a merge is quick, by the number of proteins or of bases in all.
    # Deep profiles merge more surely, and long sequences have more anchors to gain from.
    easy_by_count = (150, 600, 2400, 9600), (0.35, 0.44, 0.51, 0.58)
    easy_by_bases = (20_000, 100_000, 400_000), (0.03, 0.12, 0.35)


class DeepClusters:
    """Embedding a residue takes as long as a million cells of DP, so `deep` has few clusters."""

    most = 32
    rounds = 2  # of consistency; beside the embedding, a second costs little
    easy = 0.7  # divergence; closer sequences gain nothing from the language model


class ClusterProfile:
    """A cluster as one sequence."""

    least_occupancy = 0.25  # the share of rows; sparser columns are left out, and packed later
    # Embedded for one cluster. Long sequences cluster only if they are close, so fewer serve.
    usual_residues, most_residues = 40_000, 500_000
    fewest = 12  # members, as far as most_residues allows; fewer miss the loops of HIV
    sharpening = 0.15  # the share by which a mean, being less noisy, may score more than a residue
    # Added to a match of two deep columns. Mean scores fall as clusters grow diverse.
    match_bits = {PROTEIN: 0.2, NUCLEOTIDE: 0}
    diverse = 0.15  # the share of residues unlike the consensus, from which those two count fully
    gap_attraction = 40  # the odds by which a gap is likelier where all rows start or end an indel


class ModelChoice:
    """Which model scores a pair."""

    # Models of letters alone: the least identity that each serves, its substitutions per site, and
    # the side of its tiles in residues. The closer a pair, the less it strays from a rough guide.
    levels = {
        PROTEIN: (
            (0.93, 0.02, 256),
            (0.75, 0.2, 512),
            (0.55, 0.55, 1024),
            (0.35, 1.3, 2500),
            (0, 2.5, 2500),
        ),
        NUCLEOTIDE: (
            (0.95, 0.015, 256),
            (0.85, 0.11, 256),
            (0.72, 0.3, 384),
            (0.58, 0.6, 512),
            (0, 1.0, 768),
        ),
    }
    context_below = {PROTEIN: 0.75, NUCLEOTIDE: 0.85}  # identity; context harms closer pairs
    context_tile = {PROTEIN: 2500, NUCLEOTIDE: 768}
    # The odds for each of four identical amino acids, since a context model alone may shift such a
    # motif; and the identity from which they count. In remoter pairs most are there by chance.
    kmer_odds, kmers_from = 3.5, 0.26
    most_with_kmers = 3  # sequences; with more, consistency holds a motif in place, and better
    largest_tile = 2500  # residues; a pair within twice this is whole, at 8 bytes a cell
    # Nats. Most families are natural, so letters alone need good odds against context.
    least_context_odds = {PROTEIN: -9, NUCLEOTIDE: -3.5}
    # The identity of simulated pairs at each divergence.
    identity_by_divergence = {
        PROTEIN: ((0, 0.4, 0.7, 0.9, 1), (1, 0.74, 0.52, 0.34, 0.22)),
        NUCLEOTIDE: ((0, 0.5, 0.8, 1), (1, 0.79, 0.63, 0.51)),
    }
    sampled = 40  # sequences, whose pairs give a family's mean identity
    sure = 0.8  # the posterior from which a match counts in a pair's measured identity
    doubted_matches = 1  # mismatches added to those, so that a few matches prove nothing
    least_measured = 0.75  # identity; below it, sure matches overstate that of the whole pair
    slack = 0.03  # identity by which a pair must pass a level's limit to be run again
    least_hole = 10  # unmatched residues on both sides of a close pair, which may be distant kin
    jump = 2**-6  # the summed weight of all jumps, beside 1 for a path without one


class Evolution:
    """The models of letters alone."""

    indel_rate = {PROTEIN: 0.02, NUCLEOTIDE: 0.06}  # per substitution, in each sequence
    least_indel_distance = 0.03  # substitutions per site; even identical sequences have indels
    long_share = 0.2  # of indels
    indel_lengths = 2, 12  # mean residues of a short and a long one
    transition_bias = 3
    flank_bits = 3, 0.7  # for an unaligned end, and for each doubling of its length


class Partners:
    """The pairs that `auto` compares."""

    # Of each cluster at any distance, by the mean residues. Short pairs say less, and cost less.
    by_length = {PROTEIN: ((200, 600), (20, 16)), NUCLEOTIDE: ((200, 500), (20, 8))}
    near_share = 0.375  # that count times this many of its nearest are all compared
    squarings = 4  # of a relative's similarity, as its weight in guessing that of another pair


class Scouts:
    """The pairs that `auto` compares whole, and what the others take from them."""

    fewest = 5  # sequences
    shortest = 150  # mean residues; the rows of a smaller matrix cost little more than a tile's
    sure = 0.95  # the posterior from which a match is passed on
    # Below this identity one pair may be sure of a wrong match, such as another copy of a repeat.
    trusted_identity = 0.35
    sure_in_two = 0.7  # the mean posterior from which two pairs pass a match on
    loose_end = 2  # matches at each end of a run of sure columns, where a gap may yet move
    shortest_run = 8  # matches between those; shorter runs are less often right


class Consistency:
    """Merges by posteriors."""

    threshold = 0.02  # probability; keeping weaker posteriors takes a third longer, for no gain
    weight_power = 0.5  # of Clustal W's sequence weights, which overrate outliers
    # Nucleotide sequences, whose pairs say little alone, or structures. It takes cubic time.
    most_with_second_round = 40
    gap = 0.15  # the cost of a gap, in matched columns; no residue then strays for a trifle
    near_identity = 0.9  # from here, two sequences that each have a stretch alone are isoforms
    cells_per_thread = 100_000  # of posteriors; fewer do not pay for a Python thread


class QuickMerge:
    """Merges of letter profiles. cpp/profile/profile_matching.cpp says how gaps are charged."""

    protein_matrix = "PFASUM43"
    match, transition, transversion = 5, -1, -3  # scores of bases
    gap_open, gap_extend = 16, {PROTEIN: 0.8, NUCLEOTIDE: 2}  # in the matrix's units
    end_open, end_extend = 0.2, 0.25  # an end gap's shares of an inner gap's costs
    jump = 60  # extensions, past which a gap costs no more, and may be in both profiles at once
    longest_charged_end = 100  # columns; a longer overhang costs no more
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
    loose_end = 12  # bits cut from each end of an anchor, which chance adds once in 2^this
    widest = 8000  # columns of the band between anchors, which keeps unrelated sequences linear


class Polishing:
    """Placing doubtful rows again."""

    near_identity = 0.85  # from here, mismatches between neighbours should be scattered
    match_credit, bad_stretch = 0.4, 3.5  # mismatches that a match makes up for, and that are a run
    lost = 0.4  # the share of the median row's agreement with the rest, below which one may be lost
    fewest_checked, share_checked = 32, 0.02  # the most rows of each kind, which bounds the time
    most_residues = 300_000  # of the rows whose profile they are placed on, and of long suspects
    # Gap openings by which a new place must be better: beside a near copy, and for a lost row.
    least_gain, lost_gain = 0.25, 3


class Known:
    """The user's constraints, and contacts. evidence/structure_parameters.py has more."""

    backbone_weight = 3  # of a sequence with a structure, as an intermediate in consistency
    tie_odds = 2**12  # of a match that a constraint asks for; the constraints are enforced later
    # The identity from which a row follows its nearest constrained row when that is moved.
    following = {PROTEIN: 0.25, NUCLEOTIDE: 0.6}
    contact_bits = 0.1, 12  # the least that is worth storing for a match, and the most it gains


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
    sure_share = 0.15  # of a sequence's k-mers, whose votes flip it by default with no alignment
    references_per_round = 8  # sequences whose k-mers become known
    longest_query = 1000  # bases of an unclear sequence that are aligned with the known ones
    searched_bases, most_references = 3000, 16  # of those, which bounds the time for each
    lead_bits = 2.4  # by which the reverse must align better, under --adjust-direction


class Circles:
    """Telling that a circular genome starts at another place."""

    kmer_size = 16  # bases in a probe, which a viral genome holds by chance once in 100,000
    most_probes, probes_in_all = 40, 20_000  # from each end of one record, and from all
    least_turn = 20  # bases; less is a ragged end
    slack = 0.1  # the share by which a whole circle's length may differ from the first record's
    head = 300  # bases of the first record that --rotate looks for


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
