set: sc0b3cd180
surprise:
  likely: 0.168
  middling: 1.786
  rare: 4.059
  more_informative: 0.06
extremes:
  width: 181.0
  order: It does not
