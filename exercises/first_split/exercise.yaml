title: Choose the first split
needs: [information_gain]
brief: |
  For 14 days a cricket club noted the conditions, and whether it played. Each condition is a
  **feature**, and Play is the **target** that the tree must predict. Which feature should the
  tree ask about first?

  ::: predict The club played on all four overcast days. Does that alone make Weather the best feature?
  Not alone. It gives one pure child, but the other ten days count too, and another feature might
  sort them better. You have to work out every feature's gain.
  :::

  1. For one feature, group the rows by its value. The groups are the children.
  2. In each group, count the *target's* classes.
  3. Work out the information gain.
  4. Do that for every feature, and take the largest.

  The table is J. R. Quinlan's, from *Induction of Decision Trees* (1986).
code: {points: 10, functions: [best_split]}
given: {table: cricket.csv}
vary: {table: themed_table}
questions:
  - id: best_feature
    points: 3
    ask: To predict {{ table.target }}, which feature has the largest information gain?
    options: table["features"]
    answer: best_split(**table)
    scores: gains(**table)
    mistakes: [children_unweighted, worst_split]
  - id: best_gain
    points: 2
    ask: What is that feature's information gain in bits?
    answer: information_gain(*best_nodes(**table))
    unit: bits
    mistakes: [children_averaged, child_impurity_returned, natural_log]
hints:
  - Write a helper that returns the gain of one feature. Then the rest is finding a maximum.
  - In the helper, group the rows by row[feature], and count row[target] within each group.
  - "`max(features, key=...)` returns a name, and still works when every gain is 0."
