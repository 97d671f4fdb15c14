title: The bootstrap
brief: A **bootstrap** sample draws $n$ of $n$ rows with replacement. The rest are **out of bag**.
code: {points: 4, functions: [bootstrap]}
