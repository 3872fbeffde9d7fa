"""The contracts between a kind of data and the rest of the app: Kind, Codec, Dataset and Metric."""
