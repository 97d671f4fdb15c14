title: Nearest neighbours
brief: The **nearest neighbours** of a point are the rows of the data that lie closest to it.
code: {points: 6, functions: [nearest], forbid: [sklearn, scipy]}
