symmetry:
  answer: same
  why_not:
    negated: Entropy is an average of surprises, and no surprise is negative.
    complement: That is what happens to the first class's proportion. Write out both terms, before and after.
    bits_only: A change of base multiplies every entropy by one and the same number.
