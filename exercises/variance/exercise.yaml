title: Purity when the target is a number
brief: |
  A **regression** tree predicts a number, such as the runs that a team will score. There are no
  classes to count, so we need another idea of "pure".

  ::: predict One leaf holds the scores 99, 100 and 101. Another holds 20, 100 and 180. Both predict 100. Which would you trust?
  The first. Its prediction is never more than 1 away. A pure leaf is one whose values lie close
  together.
  :::

  A leaf predicts the mean $\bar{y}$ of its values. Its mean squared error is then their
  **variance**:

  $$\text{variance} = \frac{1}{n} \sum_j (y_j - \bar{y})^2$$

  Divide by $n$, not $n - 1$: this is the error on these very examples, and not an estimate for a
  population. A split is scored as before. Its **variance reduction** is the parent's variance
  minus the children's, each weighted by its size.
code: {points: 8, functions: [variance, variance_reduction]}
given: {values: [20, 30, 30, 50, 70]}
vary: {values: some_scores}
questions:
  - id: prediction
    points: 1
    ask: A regression leaf holds the values {{ values | join(", ") }}. What does it predict?
    answer: mean(values)
    mistakes: [median_predicted]
  - id: squared_error
    points: 2
    ask: What is the mean squared error of that prediction on those values?
    answer: variance(values)
    mistakes: [standard_deviation, n_minus_one, sum_of_squares]
hints:
  - Find the mean first. Then square each value's distance from it, and average the squares.
  - variance_reduction is not given the parent. Join the children's lists to get it.
  - A child's weight is its length over the parent's. Skip a child with no values.
