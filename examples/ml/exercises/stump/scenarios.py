def fit_and_predict(code, x, y, x_new):
    return code.Stump().fit(x, y).predict(x_new)
