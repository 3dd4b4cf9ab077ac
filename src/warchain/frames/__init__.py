"""Results as pandas DataFrames.

`rows` flattens a result by the types of its fields, so a new field or result needs no code here.
`tables` gives the rows of a result's inner tables, and `to_pandas` alone imports pandas.
"""
