"""The tuned numbers of 3D structures and base pairs, each with its unit and reason."""


class Geometry:
    """What a C-alpha trace says. Lengths are in angstroms."""

    # The mean and standard deviation, in CATH's domains, of each local feature: the distance across
    # two steps, across three (on each side) and four; the handedness of three steps (on each side);
    # the neighbours on the side chain's side and on the other; and those close but far in sequence.
    means = 6.0, 7.4, 7.4, 9.0, 0.24, 0.24, 12.6, 18.8, 1.7
    deviations = 0.62, 2.0, 2.0, 2.8, 0.59, 0.59, 9.4, 6.7, 2.0
    bits = (0.06,) * 6 + (0.15,) * 3  # for the product of two standardised features
    shrinkage = 0.6  # the correlation of homologous features, by which their squares are charged
    widest = 2.5  # deviations, past which a feature says no more
    burial_radius, touching, far_in_sequence = 13, 6.5, 5

    radius, most_contacts = 15, 48  # of a residue's contacts
    least_separation = 4  # residues; nearer ones keep their distance in any alignment
    tolerance = 3.5  # the change of distance at which a contact is no longer kept
    contact_bits = 0.5  # for each contact that a match keeps
    rounds = 2  # of aligning again by the contacts


class BasePairs:
    """What the pairs of RNA say."""

    # Opening a pair, closing one, and neither: their usual shares, and bits for two that agree.
    usual, state_bits = (0.29, 0.29, 0.42), 0.8
    match_bits = -0.1  # offsets what chance pairs add
    pair_bits = 3  # for a match of two residues whose sure partners match
    # Those three count fully at this mean identity, and by this much more for each unit less.
    usual_identity, per_identity, strengths = 0.56, 4, (0.1, 2)
    # A pair's odds are multiplied by its probability in the other rows plus this, and those of
    # being unpaired by this alone.
    unsupported = 0.1
    least_probability = 0.01
    rounds = 2
    least_consensus = 0.35  # the mean probability of a pair in SS_cons


class Folding:
    """How much ViennaRNA folds, and how."""

    most_sequences, most_bases = 12, 30_000  # more sequences aligned no better
    most_candidates = 200  # among which those are chosen
    near = 0.02  # the divergence within which a folded sequence stands for another
    longest_whole, window, span = 500, 240, 160  # bases; `span` is the widest pair in a window
    temperature = 1.4  # times that of the Boltzmann factors, since the energies are overconfident
    partners = 6  # the likeliest of each base
    least_probability = 0.002
