format: 1
seed: 0
results: results
figures: null
runs_per_job: null
own_algorithms: {}
own_instances: {}
query_complexity:
  kerdock_dimensions: [16, 64, 256]
  tolerances: [0.5, 0.9, 1, 1.05, 1.1, 1.2, 1.3, 1.6, 2.2, 3.4]
  runs: 200
  error_dimensions: [4, 16, 36, 64, 144, 256]
  error_runs: 3
  beta: 1
lower_bounds:
  haystacks: [2, 3, 4, 6, 8, 12]
  runs: 2000
  dimensions: [16, 64, 256, 1024]
  arms: 2048
  draws: 5
  bch_terms: [2, 3, 4]
  needle_dimension: 64
  needle_runs: 200
estimation:
  dimensions: [4, 16, 64, 256]
  exact_dimensions: [2, 4, 8]
  small_arms: 7
  large_arms: 96
  runs: 3
regret:
  horizon: 100000000000000
  dimension: 32
  epsilons: [0, 0.0001, 0.001, 0.01]
  runs: 10
  slope_dimensions: [8, 16, 32, 64, 128]
  slope_epsilon: 0.001
  slope_runs: 3
linucb:
  trap_epsilons: [0.3, 0.1]
  trap_lengths: [300, 1000, 3000, 5000, 6000, 10000]
  dimension: 8
  epsilons: [0, 0.1]
  horizon: 100000
  runs: 5
planning:
  epsilon: 0.0005
  alpha: 0.05
  dimensions: [64, 128, 256]
  gamma: 0.8
  gammas: [0.5, 0.7, 0.8, 0.9]
  dimension: 256
  benign_dimension: 16
  states: 1024
  runs: 2
  benign_runs: 3
  proof_dimension: 64
  proof_gamma: 0.9
rollouts:
  states: [1024, 4096, 16384]
  rollouts: [100, 10000, 1000000, 100000000]
  gamma: 0.8
  runs: 4
  lake_rollouts: [2, 10, 50]
  lake_gamma: 0.9
  lake_runs: 4
timings:
  scales: [1, 2, 4, 8]
  runs: 3
identification:
  algorithms: [lingame, lingame-c, dkm, lingape, xy-static, g-static, xy-adaptive, uniform, fixed]
  angle: 0.5235987755982988
  deltas: [0.1, 0.01, 0.0001]
  table_angle: 0.1
  delta: 0.01
  runs: 1000
  sphere_dimensions: [6, 8, 10, 12]
  sphere_arms: 20
  sphere_draws: 3
  sphere_runs: 100
  max_samples: 1000000
complexities:
  angles: [0.05, 0.1, 0.2, 0.4, 0.8]
  sphere_dimensions: [3, 6, 12]
  saddle_steps: [100, 1000, 10000, 100000]
optimality:
  algorithms: [lingame, lingame-c, oracle, uniform]
  other_algorithms: [lingame, lingame-c]
  angle: 0.5235987755982988
  deltas: [0.1, 0.001, 1.0e-10, 1.0e-30, 1.0e-100]
  runs: 100
  stated_runs: 10
  max_samples: 1000000
error_rates:
  deltas: [0.3, 0.05]
  runs: 2000
  near_tie_runs: 500
  dimensions: [2, 3, 4, 6, 12]
  concentration_delta: 0.1
  max_samples: 1000000
misspecification:
  delta: 0.05
  epsilons: [0, 0.01, 0.02, 0.03, 0.04, 0.1, 0.15]
  runs: 100
  narrow_epsilons: [0, 0.001, 0.002, 0.0025, 0.005]
  narrow_runs: 20
  narrow_batch: 20000
  adversarial_runs: 2000
  price_runs: 400
  max_samples: 50000000
leaderboard:
  algorithms: null
  instances: 24
  delta: 0.01
  runs: 20
  max_samples: 100000
