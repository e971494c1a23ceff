"""Araki and Mitamura (2015): triggers and coreference decoded together by a structured perceptron."""
