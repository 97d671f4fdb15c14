pure_leaves:
  answer: nothing
  why_not:
    perfect: A split on Day makes every leaf pure too. What would that tree say about tomorrow?
    poor: Pure leaves may have learnt noise, but they may also have found the true rule.
