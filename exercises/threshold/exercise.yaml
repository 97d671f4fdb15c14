title: Splitting on a number
needs: [information_gain]
brief: |
  A feature such as income has too many values to give each a branch. The tree asks a yes-or-no
  question instead: is the value at most some **threshold** $t$?

  ::: predict Two neighbouring incomes are 60 and 70. Which is the better threshold, 62 or 68?
  They are equally good: both put the same people on each side. So there is only one cut to try
  between each pair of neighbours. By custom it is the midpoint.
  :::

  1. Sort the distinct values.
  2. Between each two neighbours, try a cut. The left child takes the values $\le t$.
  3. Keep the cut whose children have the lowest weighted Gini impurity:

  $$\frac{n_\text{left}}{n} G(\text{left}) + \frac{n_\text{right}}{n} G(\text{right})$$

  Equal values can never be parted. The incomes below are from Tan, Steinbach and Kumar's
  *Introduction to Data Mining*.
code: {points: 10, functions: [best_threshold]}
questions:
  - id: best_cut
    points: 3
    ask: >-
      Borrowers have incomes of {{ incomes | join(", ") }} thousand. Those on
      {{ those(incomes, defaulted) | join(", ") }} defaulted, and the others did not.
      Which threshold gives the lowest weighted Gini impurity?
    given:
      incomes: [60, 70, 75, 85, 90, 95, 100, 120, 125, 220]
      defaulted: [No, No, No, Yes, Yes, Yes, No, No, No, No]
    vary: {incomes: eight_incomes, defaulted: some_defaults}
    options: midpoints(incomes)
    answer: best_threshold(incomes, defaulted)
    scores: cut_gains(incomes, defaulted)
hints:
  - "`sorted(set(values))` gives the distinct values in order. If there is only one, return None."
  - For a threshold t, the left child is the labels whose value is <= t. The rest go right.
  - The lowest weighted Gini impurity is the largest Gini gain, which you have already written.
