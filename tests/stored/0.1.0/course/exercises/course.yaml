title: A stored course
packages: [numpy]
order: [surprise, extremes]
