title: Entropy is average surprise
needs: [proportions, surprise]
brief: |
  Pick an example from a node at random and look at its class. In a pure node you are never
  surprised. In a mixed node you often are. **Entropy** is the surprise that you can expect.

  ::: predict In a 9/1 node a No is a big surprise: 3.32 bits. Is the node's average surprise above or below 1 bit?
  Below. The big surprise comes one time in ten. The other nine times you get a Yes, worth
  0.15 bits. The average is $0.1 \times 3.32 + 0.9 \times 0.15 \approx 0.47$ bits.
  :::

  So weight each class's surprise by how often it happens, and add up:

  $$H = -\sum_i p_i \log_2 p_i$$

  A class with no examples never surprises anyone, so its term is 0, although $\log_2 0$ is
  undefined. With two classes, entropy runs from 0 bits (pure) to 1 bit (evenly mixed). With more
  classes it can go higher.

  Entropy is also the number of bits that you can expect to need to name a label. With counts
  2/1/1, call the first class `0` and the others `10` and `11`. Half the time you send one bit and
  half the time two: 1.5 bits on average, which is that node's entropy. No code does better.
code: {points: 8, functions: [entropy]}
questions:
  - id: cricket
    points: 2
    ask: Cricket was played on {{ counts[0] }} days and not on {{ counts[1] }}. What is the entropy in bits?
    given: {counts: [9, 5]}
    vary: {counts: mixed_pair}
    answer: entropy(counts)
    unit: bits
    mistakes: [natural_log, base_ten, unweighted_surprises, gini_instead]
  - id: another_node
    points: 1
    ask: A node's class counts are {{ counts | join("/") }}. What is its entropy in bits?
    given: {counts: [5, 5]}
    vary: {counts: mixed_triple}
    answer: entropy(counts)
    unit: bits
    mistakes: [natural_log]
  - id: trend
    points: 1
    ask: In a node with two classes, one class's share grows from 50% to 100%. What does the entropy do?
    options:
      rises: It rises from 0 to 1 bit
      falls: It falls from 1 bit to 0
      peaks: It rises, then falls
      level: It stays the same
hints:
  - Turn the counts into proportions first.
  - Each class adds its proportion times its surprise.
  - Skip a class whose proportion is 0. Its term is 0, but Python cannot take the log of 0.
