title: When some examples count for more
needs: [gini]
brief: |
  Missing a fraud may cost far more than a false alarm. A tree can be told so by **weights**: an
  example of weight 3 counts as if it were there three times.

  ::: predict A node holds 9 honest payments and 1 fraud. Each fraud now gets weight 9. Does the node become purer or more mixed?
  More mixed: as mixed as it can be. The weighted counts are 9/9, so the tree now has every
  reason to split this node.
  :::

  A **sample weight** $s_j$ belongs to one example, and a **class weight** $c_i$ to every example
  of a class. Where both are given, they multiply:

  $$n_i = \sum_{j \text{ in class } i} s_j \, c_i$$

  Nothing else changes. Entropy and Gini take these counts as they are, whole or not.
code: {points: 5, functions: [weighted_counts]}
given: {counts: [9, 5], weight: 3}
vary: {counts: mostly_yes, weight: class_weight}
questions:
  - id: before
    points: 1
    ask: A node holds {{ counts[0] }} Yes and {{ counts[1] }} No. What is its Gini impurity with no weights?
    answer: gini(counts)
    mistakes: [no_one_minus]
  - id: after
    points: 2
    ask: The class No now has weight {{ weight }}, and Yes has weight 1. What is the node's Gini impurity?
    answer: "gini(list(weighted_counts(yes_no(counts), None, {'Yes': 1, 'No': weight}).values()))"
    mistakes: [class_weights_ignored, classes_evened_out]
hints:
  - Start from class_counts, and add an example's weight where you added 1.
  - A weight that is not given is 1. Test for that with `is None`.
  - An example's weight is its sample weight times its class's weight.
