title: Pure and mixed leaves
brief: |
  A decision tree sorts examples into groups by asking questions about them. Each group is a
  **node**, and a node that is not split any further is a **leaf**. A leaf predicts whichever
  class most of its examples belong to.

  We write a node as its class counts: 9/1 is nine Yes and one No.

  ::: predict You must bet on the next example that lands in a leaf. Would you rather it were an 8/2 leaf or a 12/8 leaf?
  The 8/2 leaf. Its majority is right 80% of the time, against 60%. The other leaf has more Yes
  examples, but what matters is their *share*.
  :::

  A node is **pure** when it holds one class only, and most **impure** when its classes are evenly
  mixed. A tree grows by picking the question that leaves the purest groups. The rest of this
  course turns "purest" into a number.
given: {leaves: [10/0, 9/1, 5/5]}
vary: {leaves: three_leaves}
questions:
  - id: safest
    points: 1
    ask: Each leaf is written as Yes/No counts. Which one predicts most safely?
    options: leaves
    answer: safest(leaves)
    scores: majority_shares(leaves)
    mistakes: [count_not_share]
  - id: most_mixed
    points: 1
    ask: Which leaf is the most mixed?
    options: leaves
    answer: most_mixed(leaves)
    scores: minority_shares(leaves)
hints:
  - For each leaf, work out how often its majority class would be right.
  - Divide the larger count by the leaf's total. Near 1 is pure; near 0.5 is mixed.
