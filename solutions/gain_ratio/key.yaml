day:
  answer: unique
  why_not:
    order: The split treats D1 to D14 as unrelated names. Shuffle the days and the gain is the same.
    impure: Mixed children would mean a small gain. How many days does each child hold?
