title: The extremes of some values
brief: The **extremes** are the smallest value and the largest.
code: {points: 6, functions: [extremes, tally, scaled]}
questions:
  - id: width
    points: 2
    ask: How far apart are the extremes of {{ values | join(", ") }}?
    given: {values: [4, 9, 2]}
    vary: {values: three_values}
    answer: extremes(values)[1] - extremes(values)[0]
    decimals: 0
  - id: order
    points: 1
    ask: Does the order of the values matter?
    options: {matters: It does, no_matter: It does not}
hints: [Python has min and max built in.]
