title: Gini impurity
needs: [proportions]
brief: |
  Here is a second measure, with no logarithm in it. Draw an example from a node, put it back,
  and draw again.

  ::: predict In a 3/1 node, how often are the two draws of different classes?
  3 times in 8. They are both Yes with chance $\frac{9}{16}$ and both No with chance
  $\frac{1}{16}$. What is left is $\frac{6}{16}$.
  :::

  Both draws are of class $i$ with chance $p_i^2$. The **Gini impurity** is the chance that is left
  when every way of agreeing is taken away:

  $$G = 1 - \sum_i p_i^2$$

  Like entropy, it is 0 for a pure node and largest for an evenly mixed one. It is on another
  scale, though, so never compare a Gini value with an entropy.
code: {points: 8, functions: [gini]}
questions:
  - id: cricket
    points: 2
    ask: Cricket was played on {{ counts[0] }} days and not on {{ counts[1] }}. What is the Gini impurity?
    given: {counts: [9, 5]}
    vary: {counts: mixed_pair}
    answer: gini(counts)
    mistakes: [no_one_minus, half_value, entropy_instead, misclassification]
  - id: maximum
    points: 1
    ask: What is the largest Gini impurity that a node with {{ classes }} classes can have?
    given: {classes: 2}
    vary: {classes: some_classes}
    answer: gini([1] * classes)
  - id: meaning
    points: 1
    ask: Two examples are drawn from a node at random, with replacement. The Gini impurity is the chance of what?
    options:
      agree: That they are of the same class
      disagree: That they are of different classes
      minority: That the first is not of the majority class
hints:
  - Turn the counts into proportions first.
  - Square each proportion, and add up the squares. In Python a square is p ** 2.
  - Subtract from 1 once, after the sum, and not once for each class.
