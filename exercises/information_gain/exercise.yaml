title: How much a split helps
needs: [entropy, gini]
brief: |
  A split sends a **parent** node's examples to its **children**. It helps if the children are
  purer than the parent.

  ::: predict A split peels one example off a 10/10 node, leaving 1/0 and 9/10. One child is perfectly pure. Is it a good split?
  No. Nineteen of the twenty examples are as mixed up as before. A plain average of the two
  entropies would say 0.5 bits and flatter the split. Each child should count by its size.
  :::

  **Information gain** is the parent's entropy minus the children's, where child $k$ holds $n_k$
  of the parent's $n$ examples:

  $$\text{gain} = H(\text{parent}) - \sum_k \frac{n_k}{n} H(\text{child}_k)$$

  Put $G$ for $H$ and you have the **Gini gain**. To choose a split, compare gains of the *same*
  kind. The two kinds usually choose alike, and neither is always the better.
code: {points: 10, functions: [information_gain, gini_gain]}
given: {children: [[6, 2], [3, 3]]}
vary: {children: two_children}
questions:
  - id: wind
    points: 2
    ask: >-
      Wind splits {{ merged(children) | join("/") }} days into Weak ({{ children[0] | join("/") }})
      and Strong ({{ children[1] | join("/") }}). What is the information gain in bits?
    answer: information_gain(merged(children), children)
    unit: bits
    mistakes: [children_averaged, children_summed, child_impurity_returned, natural_log]
  - id: wind_gini
    points: 1
    ask: What is the Gini gain of the same split?
    answer: gini_gain(merged(children), children)
    mistakes: [children_summed, child_impurity_returned]
  - id: comparing
    points: 1
    ask: One split has information gain 0.15 bits. Another has Gini gain 0.12. Which is the better split?
    options:
      first: The first, since 0.15 is larger
      second: The second, since less impurity is better
      unknown: These numbers cannot tell us
  - id: criteria
    points: 1
    ask: Which grows the better trees, entropy or Gini?
    options:
      entropy: Entropy, always
      gini: Gini, always
      identical: They always grow the same tree
      neither: They often choose alike, and neither is always better
hints:
  - A child's size is the sum of its counts, not the length of its list.
  - Weight each child's impurity by its size over the parent's size.
  - Skip a child whose size is 0. It counts for nothing, and entropy would refuse it.
  - The two functions differ in one word. Can a helper take the impurity function as an argument?
