# Where the bank covers the two lectures. A place is `problem`, `problem part` or `problem part mistake`.
# A-items are from the lecture on learning theory, MLE and MAP, and B-items from the lecture on MAP estimation.
# B15 is a poll that the slides skip, so there is nothing to cover.
items:
  A1 finite-class bound: [bounds/finite-gap gap, bounds/finite-agnostic m]
  A2 union bound and inclusion-exclusion: [bounds/union-bound, bounds/union-bound-example regions]
  A3 similar hypotheses overlap: [bounds/similar-hypotheses lesson]
  A4 the set of labellings: [vc/labellings-of-a-sample labellings]
  A5 counting labellings from a table: [vc/labellings-of-a-sample count]
  A6 the same class on another sample: [vc/labellings-of-a-sample other]
  A7 shattering: [vc/labellings-of-a-sample shattered, vc/finite-class lower]
  A8 VC dimension and its two-part proof: [vc/proof-logic, vc/convex-sets shatter]
  A9 lines on one and two points: [vc/line-labellings two]
  A10 lines on three points: [vc/line-labellings three]
  A11 lines on four points: [vc/line-labellings four, vc/halfspaces-plane upper]
  A12 VC dimension of lines: [vc/halfspaces-plane]
  A13 VC dimension of separators: [vc/halfspaces, vc/homogeneous-halfspaces]
  A14 intervals: [vc/intervals, vc/interval-labellings three]
  A15 realizable VC sample size: [bounds/vc-sample-size m, bounds/rates realizable]
  A16 realizable VC error bound: [bounds/vc-realizable-error error]
  A17 agnostic VC sample size: [bounds/vc-agnostic-sample-size m, bounds/rates agnostic]
  A18 agnostic VC gap: [bounds/vc-agnostic-gap, bounds/scaling smaller]
  A19 approximation against generalization: [bounds/trade-off]
  A20 target function or distribution: [estimation/target-distribution contrast]
  A21 MLE principle and the exponential: [estimation/principles mle, estimation/exponential-mle rate]
  A22 Bernoulli log-likelihood and derivative: [estimation/bernoulli-derivation, estimation/bernoulli-mle slope]
  A23 Bernoulli MLE: [estimation/bernoulli-mle mle, estimation/boundary-estimates mle]
  A24 the MLE from a few flips: [estimation/few-flips]
  A25 MAP objective: [estimation/map-objective, estimation/principles map]
  A26 Beta density and conjugacy: [estimation/beta-density, estimation/beta-conjugacy posterior]
  A27 Beta log-posterior and derivative: [estimation/beta-derivation objective, estimation/beta-derivation derivative]
  A28 Beta MAP and pseudocounts: [estimation/beta-map estimate, estimation/boundary-estimates stationary]
  A29 MLE from counts: [estimation/beta-map mle]
  A30 MAP under a weak prior: [estimation/beta-map map, estimation/prior-strength weak]
  A31 MAP under a strong prior: [estimation/prior-strength strong]
  A32 MAP under a flat prior: [estimation/prior-strength flat]
  B1 categorical-Gaussian model: [estimation/categorical-gaussian, estimation/seedling-classifier]
  B2 Bayes' rule and its terms: [estimation/bayes-terms]
  B3 picking the likelihood: [estimation/bayes-terms likelihood]
  B4 where the density goes: [estimation/iid-likelihood place, estimation/exponential-derivation likelihood]
  B5 MLE and MAP as products: [estimation/principles, estimation/map-objective objective]
  B6 the recipes: [estimation/iid-likelihood recipe, estimation/gradient-descent, estimation/uniform-mle]
  B7 trick-coin prior: [estimation/trick-coin prior]
  B8 the likelihood's peak: [estimation/likelihood-peak]
  B9 trick coin with no flips: [estimation/trick-coin prior, estimation/sequential-updating update]
  B10 trick coin after one flip: [estimation/sequential-updating first, estimation/trick-coin joint]
  B11 trick coin after two flips: [estimation/trick-coin-ties belief, estimation/trick-coin posterior]
  B12 the MLE and its domain: [estimation/trick-coin mle, estimation/few-flips mle]
  B13 flips overturn the prior: [estimation/trick-coin map, estimation/sequential-updating streak]
  B14 ties: [estimation/trick-coin-ties map]
  B16 more data: [estimation/more-data]
  B17 sequence likelihood times prior: [estimation/trick-coin joint, estimation/beta-derivation product]
  B18 uniform priors: [estimation/uniform-prior]
  B19 conjugate pairs: [estimation/conjugate-pairs, estimation/dirichlet-map]
  B20 the Beta posterior: [estimation/beta-conjugacy posterior, estimation/beta-conjugacy evidence]
  B21 a prior as imaginary flips: [estimation/pseudocounts, estimation/beta-conjugacy predict]
  B22 Gaussian mean with a Gaussian prior: [estimation/gaussian-prior map]
  B23 regression with Gaussian noise: [estimation/regression-mle]
  B24 Gaussian prior as weight decay: [estimation/ridge, estimation/ridge-code fit]
  B25 Laplace prior as an L1 penalty: [estimation/lasso]

objectives:
  recognise the setting and its assumptions: [bounds/which-setting]
  tell true, training and test error apart: [bounds/three-errors]
  explain PAC: [bounds/pac-meaning]
  apply sample-size bounds: [bounds/finite-realizable m, bounds/vc-sample-size m, bounds/bounds-in-code]
  probability basics: [bounds/probability-basics]
  state the MLE principle: [estimation/principles mle]
  state the MAP principle and its purpose: [estimation/principles map, estimation/principles purpose]
  derive a closed-form MLE or MAP: [estimation/geometric-derivation, estimation/gaussian-derivation, estimation/beta-derivation]

mistakes:
  1 wrong base of logarithm:
    - bounds/finite-realizable m base_two
    - bounds/finite-realizable m base_ten
    - bounds/vc-sample-size m natural_log
  2 wrong rounding:
    - bounds/conjunctions m rounds_down
    - bounds/finite-realizable m rounds_to_nearest
    - bounds/finite-realizable m does_not_round
  3 confidence as delta: [bounds/finite-realizable m confidence_as_delta]
  4 epsilon and delta swapped: [bounds/finite-realizable m swaps_epsilon_and_delta]
  5 wrong setting, or epsilon not squared:
    - bounds/finite-realizable m agnostic_bound
    - bounds/finite-agnostic m realizable_bound
    - bounds/finite-agnostic m epsilon_not_squared
  6 a 2 dropped from Hoeffding's bound:
    - bounds/finite-agnostic m one_tail
    - bounds/finite-agnostic m drops_the_two_in_the_exponent
  7 class size without its logarithm: [bounds/finite-realizable m size_without_its_log]
  8 conjunctions miscounted: [bounds/conjunctions m m_with_two_choices, bounds/conjunctions m m_with_four_choices]
  9 no square root, or no training error:
    - bounds/finite-gap gap no_square_root
    - bounds/finite-gap upper omits_the_training_error
  10 VC dimension off by one: [vc/halfspaces dimension forgets_the_bias, vc/halfspaces dimension gives_the_break_point]
  11 every set must be shattered: [vc/halfspaces dimension wants_every_set_shattered]
  12 parameters counted as VC dimension:
    - vc/triangles dimension counts_the_parameters
    - vc/parameters-and-dimension waves counts_one_parameter
  13 hypotheses or all labellings counted:
    - vc/labellings-of-a-sample count counts_the_hypotheses
    - vc/labellings-of-a-sample count counts_all_labellings
  14 terms missing from Sauer's sum: [vc/sauer bound misses_the_first_term, vc/sauer bound keeps_only_the_top_term]
  15 posterior mean for mode: [estimation/beta-map map posterior_mean, estimation/dirichlet-map map posterior_mean]
  16 prior or data ignored: [estimation/beta-map map ignores_the_prior, estimation/beta-map map ignores_the_data]
  17 parameters or counts swapped:
    - estimation/beta-map map swaps_the_prior
    - estimation/beta-map map swaps_the_counts
    - estimation/beta-map map swaps_both
  18 posterior not normalised: [estimation/trick-coin posterior does_not_normalise]
  19 mean for rate, or N - 1 in the variance:
    - estimation/exponential-mle rate mean_for_rate
    - estimation/gaussian-mle variance divides_by_n_minus_one
  20 standard deviation for variance:
    - estimation/ridge penalty standard_deviation_for_variance
    - estimation/ridge penalty inverts_the_ratio
    - estimation/gaussian-prior map standard_deviation_for_variance
