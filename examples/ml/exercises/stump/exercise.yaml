title: A decision stump
brief: A **stump** is a tree with one split. Like any model, it is fitted and then predicts.
code: {points: 6, functions: [Stump]}
