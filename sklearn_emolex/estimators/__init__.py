"""The estimators: learners of lexicons, and the classifier over them."""
