meaning:
  answer: disagree
  why_not:
    agree: That chance is the sum of the squares, and it is 1 for a pure node. Impurity is 0 there.
    minority: That is the misclassification rate, 1 - max p. It looks at one draw and one class.
