trend:
  answer: falls
  why_not:
    rises: Entropy measures how mixed a node is, not how large its majority is.
    peaks: That is the whole curve, from 0% to 100%. Where on it does 50% lie?
    level: The proportions always add up to 1, but the average surprise depends on how they are shared.
