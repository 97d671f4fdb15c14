title: How a decision tree measures purity
packages: [numpy]
order:
  - purity
  - proportions
  - surprise
  - entropy
  - log_base
  - gini
  - weights
  - information_gain
  - first_split
  - gain_ratio
  - variance
  - threshold
  - tree
