title: Averages by group
brief: "`harvest.csv` is a synthetic record of fruit, with the columns fruit, orchard and grams."
code: {points: 4, functions: [summary], files: [harvest.csv]}
