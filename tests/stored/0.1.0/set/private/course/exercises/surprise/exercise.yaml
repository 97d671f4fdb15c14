title: Rare events are surprising
brief: |
  How much do you learn when something happens? If you were sure of it, nothing. The less likely
  it was, the more you learn.

  ::: predict One coin landing heads is worth 1 unit of surprise. What should three heads in a row be worth?
  3 units: one for each coin. The probabilities *multiply*, to $\frac{1}{8}$, but the surprises
  should *add*. A logarithm is what turns multiplying into adding.
  :::

  The **surprise** of an event with probability $p$ is

  $$\text{surprise}(p) = \log_2 \frac{1}{p} = -\log_2 p$$

  It is measured in **bits**. One bit is one fair coin toss, and each halving of $p$ adds one more.
  The minus sign is there because the logarithm of a number below 1 is negative.
code: {points: 5, functions: [surprise]}
questions:
  - id: likely
    points: 1
    ask: An event has probability {{ p }}. What is its surprise in bits?
    given: {p: 1}
    vary: {p: likely}
    answer: surprise(p)
    unit: bits
    mistakes: [natural_log, no_minus_sign]
  - id: middling
    points: 1
    ask: An event has probability {{ p }}. What is its surprise in bits?
    given: {p: 0.5}
    vary: {p: middling}
    answer: surprise(p)
    unit: bits
    mistakes: [natural_log, multiplies_by_p]
  - id: rare
    points: 1
    ask: An event has probability {{ p }}. What is its surprise in bits?
    given: {p: 0.125}
    vary: {p: rare}
    answer: surprise(p)
    unit: bits
    mistakes: [natural_log, reciprocal]
  - id: more_informative
    points: 1
    ask: Two events have these probabilities. Which one tells you more when it happens?
    given: {chances: [0.9, 0.1]}
    vary: {chances: two_chances}
    options: chances
    answer: more_informative(chances)
    mistakes: [likely_is_informative]
hints:
  - Put `import math` at the top of the file. Its log2 is the logarithm to base 2.
  - log2(0.5) is -1, and the surprise of a coin toss is +1 bit.
  - Before you compute anything, test `0 < p <= 1` and raise ValueError if it fails.
