# Write each answer after its colon, with a space between, like this:   example: 0.123

# Leave this line as it is. It says which problem set these answers are for.
set: sc0b3cd180

surprise:
  # An event has probability 0.89. What is its surprise in bits?
  # Answer in bits, to 3 decimals.
  likely: 

  # An event has probability 0.29. What is its surprise in bits?
  # Answer in bits, to 3 decimals.
  middling: 

  # An event has probability 0.06. What is its surprise in bits?
  # Answer in bits, to 3 decimals.
  rare: 

  # Two events have these probabilities. Which one tells you more when it happens?
  #   A. 0.88
  #   B. 0.06
  # Answer with a letter.
  more_informative: 

extremes:
  # How far apart are the extremes of 197, 16, 23?
  # Answer as a whole number.
  width: 

  # Does the order of the values matter?
  #   A. It does
  #   B. It does not
  # Answer with a letter.
  order: 
