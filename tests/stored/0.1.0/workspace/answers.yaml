# Write each answer after its colon, with a space between, like this:   example: 0.123

surprise:
  # An event has probability 1. What is its surprise in bits?
  # Answer in bits, to 3 decimals.
  likely: 

  # An event has probability 0.5. What is its surprise in bits?
  # Answer in bits, to 3 decimals.
  middling: 

  # An event has probability 0.125. What is its surprise in bits?
  # Answer in bits, to 3 decimals.
  rare: 

  # Two events have these probabilities. Which one tells you more when it happens?
  #   A. 0.9
  #   B. 0.1
  # Answer with a letter.
  more_informative: 

extremes:
  # How far apart are the extremes of 4, 9, 2?
  # Answer as a whole number.
  width: 7

  # Does the order of the values matter?
  #   A. It does
  #   B. It does not
  # Answer with a letter.
  order: 
