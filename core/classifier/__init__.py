"""The DCNN-LSTM violation detector."""
