comparing:
  answer: unknown
  why_not:
    first: Bits and Gini are different scales. One and the same split gets a different number on each.
    second: Both numbers are decreases in impurity, and they are on different scales.
criteria:
  answer: neither
  why_not:
    entropy: Entropy's numbers are larger, but that is its scale, not its quality.
    gini: Gini is quicker to compute, which says nothing about the tree that it grows.
    identical: Their curves have nearly the same shape, but close contests can go different ways.
