"""The fits that statsmodels and scikit-learn do not offer in this form."""
