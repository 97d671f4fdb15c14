title: From labels to proportions
brief: |
  Every measure of purity starts the same way: count the examples in each class, then turn the
  counts into proportions.

  ::: predict Is a 3/1 node purer than a 30/10 node?
  Neither is purer. Both are three quarters Yes. Proportions let us compare nodes of any size.
  :::

  If class $i$ has $n_i$ of a node's $n$ examples, its proportion is

  $$p_i = \frac{n_i}{n}$$

  The proportions of a node add up to 1. Read $p_i$ as a probability: the chance that an example
  picked at random from the node is in class $i$.
code: {points: 5, functions: [class_counts, proportions]}
questions:
  - id: share_of_yes
    points: 1
    ask: Cricket was played on {{ counts[0] }} days and not on {{ counts[1] }}. On what share of the days was it played?
    given: {counts: [9, 5]}
    vary: {counts: mixed_pair}
    answer: proportions(counts)[0]
    mistakes: [divides_by_the_rest]
hints:
  - For class_counts, start from an empty dict and add 1 to a label's entry each time you meet it.
  - For proportions, find the total first. If it is 0, raise ValueError.
  - A list comprehension can divide each count by the total.
