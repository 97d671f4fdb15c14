title: Grow the whole tree
needs: [first_split]
brief: |
  After the first split, each child is a smaller table with the same question to answer. So do
  the same again, inside each child. This is **recursive partitioning**.

  ::: predict Could splitting on Weather a second time, under Sunny, ever help?
  No. Every row there has the same Weather, so the gain is 0. Each branch goes on with the
  features that it has not used.
  :::

  To grow a tree from some rows:

  1. If the rows are pure, or no feature is left, make a leaf of the majority label.
  2. Otherwise split on the best feature, and grow a tree from each child's rows.
  3. Keep the majority label as a **default**, for values that these rows never showed.

  Given enough features, such a tree fits its training rows perfectly, noise and all. Only rows
  that it has not seen can tell you how well it predicts.
code: {points: 10, functions: [build_tree, predict]}
questions:
  - id: next_split
    points: 3
    ask: >-
      The tree for {{ table.target }} splits first on {{ busiest(**table)[0] }}. Which feature has the
      largest information gain among the rows where it is {{ busiest(**table)[1] }}?
    given: {table: ../first_split/cricket.csv}
    vary: {table: table_with_mixed_branch}
    options: below(**table)["features"]
    answer: best_split(**below(**table))
    scores: gains(**below(**table))
  - id: pure_leaves
    points: 1
    ask: Every leaf of a tree is pure on the training rows. What follows about its accuracy on new rows?
    options:
      perfect: It will be perfect
      poor: It will be poor
      nothing: Nothing certain follows
hints:
  - Write the two stopping cases first. Each returns a label.
  - For each value of the best feature, call build_tree on the rows that have that value.
  - Give each call a new list of the remaining features. Removing from a shared list affects its siblings.
  - In predict, keep stepping down while the tree is a dict. dict.get can fall back on the default.
