"""The tuned numbers of coding DNA, each with its unit and its reason."""


class Frames:
    """docs/methods.md says on which sets these were chosen."""

    # Finding genes.
    stop_odds = 1e-3  # of a stop inside a gene; a frame is left sooner than it is read through
    usage_power = 0.5  # tempers the usual frequencies of amino acids, from which families stray
    leave, shift = 1e-3, 2e-6  # probabilities for each base: of a gene's end, and of a new frame
    # The probability of entering one frame is this over a sequence's length, within these limits.
    # A short sequence says little alone, so it keeps several frames open for its relatives to pick.
    entries, entry_limits = 1.5, (1e-4, 4e-3)

    # Telling whether a family codes.
    most_sampled, longest_sampled = 6, 3000  # sequences, and bases of each
    sampled_changes = 2e-4, 5e-4, 2e-6  # enter, leave and shift, where genes are still in doubt
    shortest = 150  # mean bases; shorter RNAs lack stops by chance
    least_bits = 0.3  # for each sampled sequence
    # NCBI numbers, and the bits that each must gain over the standard code. With fewer stops, a
    # code fits any DNA a little better.
    code_costs = (1, 0), (2, 4), (5, 6), (6, 10)

    # Scoring genes.
    least_read = 0.05  # the probability of a codon, under which it is not worth embedding
    base_share = 0.15  # of the bases' own score that is left where they code
    phase_bits = 0.3  # for each base that is matched out of phase
    kind_bits = 0.1  # that a gene's base earns against another gene, and loses against other DNA
    split_codon_bits = 3  # for a gap that opens within a codon
    protein_distance = 1.3  # substitutions per amino acid, for each one per base

    # Aligning bases with a relative's codons, in BLOSUM62's units. Each base adds or takes 1.
    stop_scores = -8, 5  # against an amino acid, and against a stop
    gap_costs = 14, 2  # of a gap's first codon, and of each further one
    shift_cost, shift_cost_if_whole = 24, 32  # the second where nothing else suggests a shift
    part_mismatch = 4  # the cost of a differing base in a part of a codon
    margin = 200  # bases that the path may stray from a quick alignment

    # Reading genes against their relatives.
    voters, most_candidates = 3, 64  # relatives of one gene, and the genes that they come from
    least_length = 0.8  # of a relative's open frame, as a share of the family's upper quartile
    least_score = 70  # of an alignment that shows a frame
    start_slack = 45  # bases by which such an alignment may reach into an untranslated start
    # An open frame is checked if a quick alignment has this many identical bases out of phase,
    # less the second number for each mismatch among them.
    least_off_phase, off_phase_mismatch = 9, 1.5

    # Mending the frame around the indels of a quick alignment.
    farthest_cancelling = 90  # bases between two indels that are mended together
    mended_flank = 24  # bases on each side, which are aligned again with them
    longest_mended = 1500  # bases; time grows with the square
    least_mended = 0.2  # the mean probability of a stretch's frame; it is low where genes overlap
    most_in_consensus = 32  # rows
