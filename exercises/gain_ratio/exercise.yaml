title: When a large gain misleads
needs: [information_gain]
brief: |
  The cricket table has one more column: Day, from D1 to D14.

  ::: predict What is the information gain of splitting on Day?
  All of the parent's 0.940 bits, since each child holds one day and so is pure. Yet tomorrow is
  D15, and the tree has no branch for it.
  :::

  Gain favours features with many values. The **split information** measures how finely a split
  cuts. It is the entropy of the children's *sizes*, whatever their classes:

  $$\text{split information} = -\sum_k \frac{n_k}{n} \log_2 \frac{n_k}{n}$$

  $$\text{gain ratio} = \frac{\text{gain}}{\text{split information}}$$

  If one child takes every example, nothing was split, and we call the ratio 0.

  The ratio is a brake and not a cure. Day falls from 0.940 to 0.247, which still beats every
  other feature. Leave identifiers out of the features.
code: {points: 5, functions: [gain_ratio]}
questions:
  - id: weather
    points: 2
    ask: >-
      Weather splits {{ merged(children) | join("/") }} days into {{ children[0] | join("/") }},
      {{ children[1] | join("/") }} and {{ children[2] | join("/") }}. What is the gain ratio?
    given: {children: [[2, 3], [4, 0], [3, 2]]}
    vary: {children: three_children}
    answer: gain_ratio(merged(children), children)
    mistakes: [plain_gain, divides_by_parent_entropy]
  - id: day
    points: 1
    ask: Why does Day have the largest information gain, and why is it useless?
    options:
      order: It captures a trend over time, which may not last
      unique: Each value occurs once, so every child is pure, and no new day matches any of them
      impure: It has so many values that its children are very mixed
hints:
  - Make a list of the children's sizes. It looks just like a list of class counts.
  - The split information is the entropy of that list.
  - Test for a split information of 0 before you divide.
