"""Reimers and Gurevych (2015): window networks for nuggets, types and realis; trees for chains."""
