order:
  answer: no_matter
  why_not: {matters: Shuffling changes no value.}
