title: First steps in machine learning
packages: [numpy, pandas]
order: [neighbours, stump, harvest, bootstrap]
