title: Bits, nats and other units
needs: [entropy]
brief: |
  One book says that two evenly mixed classes have entropy 1. Another says 0.693. Both are right:
  the second writes a bare "log" and means the natural logarithm, with base $e \approx 2.718$.
  Its unit is the **nat**.

  ::: predict Could a node be the purer of two in bits, and the more mixed in nats?
  No. Changing the base multiplies every entropy by the same number, as changing metres to feet
  does to lengths. A tree picks the same splits in any unit.
  :::

  $$H_b = -\sum_i p_i \log_b p_i = \frac{H_2}{\log_2 b}$$

  In any base the two-class curve is symmetric: entropy sees how the examples are shared out, and
  not which class has which share. Whenever you give an entropy, give its unit.
code: {points: 5, functions: [entropy_in_base]}
given: {counts: [1, 19]}
vary: {counts: lopsided_pair}
questions:
  - id: balanced
    points: 1
    ask: What is the entropy in nats of a node with counts {{ node | join("/") }}?
    given: {node: [10, 10]}
    vary: {node: mixed_pair}
    answer: entropy_in_base(node, e)
    unit: nats
    mistakes: [always_bits]
  - id: lopsided
    points: 1
    ask: What is the entropy in nats of a node with counts {{ counts | join("/") }}?
    answer: entropy_in_base(counts, e)
    unit: nats
    mistakes: [always_bits]
  - id: mirrored
    points: 1
    ask: What is the entropy in nats of a node with counts {{ counts | reverse | join("/") }}?
    answer: entropy_in_base(counts[::-1], e)
    unit: nats
  - id: symmetry
    points: 1
    ask: What happens to a node's entropy when its two classes swap counts?
    options:
      negated: It changes sign
      complement: It becomes 1 minus what it was
      same: It stays the same, in every base
      bits_only: It stays the same in bits, but not in nats
hints:
  - math.log(x, base) takes the logarithm to any base.
  - Or reuse your entropy in bits. How many bits is one unit of the new base worth?
